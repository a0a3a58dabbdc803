"""What the replay draws: a frame for each move, an outline of the whole game, and one Kap's journey."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from games.catalogue.naming import later_names
from games.engine.corrections.changes import places
from games.engine.display.narrator import NarratedMove, narrate
from games.engine.display.scene import Face, Scene, faces, scene
from games.engine.log.entries import first_entry_of
from games.engine.rules import events as e
from games.engine.rules.narration import Arithmetic
from games.engine.rules.table import Table
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import reading, tables

WINDOW = 64
_KINDS = {e.AttackDeclared: "battle", e.Confronted: "confrontation"} | dict.fromkeys(
    (e.Penalised, e.Forfeited, e.TableSet), "ruling"
)


class Pace(Struct):
    """When a move was entered at the table, and how many `seconds` after the one before it, if that is known."""

    at: datetime
    seconds: int | None
    offline: bool


class ReplayFrame(Struct):
    """The table after `move` moves. `step` is that move's lasting id, and null for the start.

    `pace` is null for a move that came from a record or a ruling.
    """

    move: int
    step: str | None
    words: str
    changed: list[str]
    sums: Arithmetic | None
    scene: Scene
    pace: Pace | None = None


class OutlinedMove(Struct, gc=False):
    """`seat` is whose turn it was. `kind` is battle, confrontation, ruling or move. `circles` are after the move."""

    step: str
    turn: int
    seat: int
    kind: str
    words: str
    circles: list[int]


class ReplayOutline(Struct):
    """The first `kept` moves are as they were at `since`; `moves` follow them, and bring in `kaps`."""

    version: int
    status: str
    ruled: bool  # whether a ruling has been made since
    kept: int
    moves: list[OutlinedMove]
    kaps: list[Face]


def narrated(game: Game, start: int, stop: int) -> tuple[Table, Iterator[NarratedMove]]:
    """The table after `start` moves, from the nearest snapshot, and the moves that take it on to `stop`."""
    table, steps = tables.stretch(game, start, stop)
    return table, narrate(table, steps, reading.names(game), later_names(game), start)


def _paces(game: Game, first: int, last: int) -> dict[str, Pace]:
    """By step id."""
    steps = tables.stretch(game, max(first - 2, 0), last)[1]
    entries = {entry.number: entry for entry in repository.entries_numbered(game, map(first_entry_of, steps))}
    paces, before = {}, None
    for step in steps:
        entry = entries[first_entry_of(step)]
        at = None if entry.actor.kind == "import" or entry.correction else entry.entered_at
        if at:
            paces[step.id] = Pace(
                at, max(round((at - before).total_seconds()), 0) if before else None, entry.waited is not None
            )
        before = at
    return paces


def frames(game: Game, first: int, count: int) -> Iterator[ReplayFrame]:
    names, (table, moves) = reading.names(game), narrated(game, max(first - 1, 0), first + count - 1)
    paces = _paces(game, first, first + count - 1)
    if first == 0:
        yield ReplayFrame(0, None, f"The tubes are full, and {names[0]} plays first.", [], None, scene(table, names))
    for move in moves:
        words, sums = move.sentence, move.sums
        move.apply()
        # An attack moves whole stacks, so its event names no Kaps.
        changed = table.contested if isinstance(move.events[0], e.AttackDeclared) else move.changed
        yield ReplayFrame(move.number, move.id, words, changed, sums, scene(table, names), paces.get(move.id))


def outline(game: Game, since: int = 0) -> ReplayOutline:
    """`since` is a version that the reader has already, so that following a game costs only its new moves."""
    missed = repository.changes(game, since + 1) if 0 < since < game.version else []
    kept = min((change.after for change in missed), default=game.moves if since == game.version else 0)
    table, new_moves = narrated(game, kept, game.moves)
    known, moves = set(table.kaps), []
    for move in new_moves:
        turn, words, kind = table.turn, move.sentence, _KINDS.get(type(move.events[0]), "move")
        if isinstance(lead := move.events[0], e.ScoreGiven) and lead.awarded:
            kind = "ruling"
        circles = move.apply().circles
        moves.append(OutlinedMove(move.id, turn.number, turn.seat, kind, words, circles))
    ruled = any(change.correction and change.correction.is_ruling for change in missed)
    kaps = faces(table, (kap for kap in table.kaps if kap not in known))
    return ReplayOutline(game.version, game.status, ruled, kept, moves, kaps)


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
