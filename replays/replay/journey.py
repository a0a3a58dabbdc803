"""One Kap's way through a game: each move at which it changed place."""

from msgspec import Struct

from games.engine.display.scene import Face, faces
from games.store.log.models import Game
from games.store.projector import reading
from replays.replay.frames import narrated
from replays.rulings.changes import places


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
            face, place = faces(table, [kap])[0], next(label for label, kaps in places(table, names) if kap in kaps)
        elif stops:
            place = "Back in its tube"
        else:
            continue
        if not stops or stops[-1].place != place:
            stops.append(JourneyStop(move.number, move.id, place))
    return Journey(game.version, face, stops) if face else None
