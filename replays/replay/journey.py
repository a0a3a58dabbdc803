"""One Kap's way through a game: each move at which it changed place."""

from collections.abc import Iterator

from msgspec import Struct

from games.engine.display.scene import Face, faces
from games.engine.rules.table import Table
from games.store.log.models import Game
from games.store.projector import reading
from replays.replay.frames import narrated


class JourneyStop(Struct):
    move: int
    step: str
    place: str


class Journey(Struct):
    version: int
    kap: Face
    stops: list[JourneyStop]


def journey(game: Game, kap: str) -> Journey | None:
    names, (table, moves) = reading.names(game), narrated(game, 0, game.moves)
    face, stops = None, list[JourneyStop]()
    for move in moves:
        move.apply()
        if kap in table.kaps:
            face, place = faces(table, [kap])[0], next(label for label, kaps in _places(table, names) if kap in kaps)
        elif stops:
            place = "Back in its tube"
        else:
            continue
        if not stops or stops[-1].place != place:
            stops.append(JourneyStop(move.number, move.id, place))
    return Journey(game.version, face, stops) if face else None


def _places(table: Table, names: list[str]) -> Iterator[tuple[str, list[str]]]:
    for name, seat in zip(names, table.seats, strict=True):
        yield f"In {name}’s Winner’s Circle", seat.circle
    yield "In the trash", table.trash
    for side in table.battle.sides if table.battle else ():
        yield "In the Battlestack", side.unflipped
        yield "Flipped, and waiting to fight", side.waiting
        yield "Tied", side.tied
        yield f"Conquered by {names[side.seat]}", side.conquered
    if table.series:
        yield "Left over", table.series.leftovers
    for name, seat in zip(names, table.seats, strict=True):
        yield f"Flipped from {name}’s Basestack", seat.unplaced
        yield f"In {name}’s Enforcement Line", seat.line
        for number, stack in seat.armory.items():
            yield f"On {name}’s Armorystack {number}", stack
