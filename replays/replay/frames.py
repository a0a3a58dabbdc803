"""What the replay draws: a frame for each move, and an outline of the whole game."""

from collections.abc import Iterator

from msgspec import Struct, structs

from games.catalogue.naming import later_names, with_names
from games.engine.display.scene import Face, Scene, changed_kaps, faces, scene
from games.engine.log.entries import Step
from games.engine.rules import events as e
from games.engine.rules.evolve import fold
from games.engine.rules.kaps import Kap
from games.engine.rules.narration import Arithmetic, arithmetic, sentence
from games.engine.rules.table import Table
from games.store.log import store
from games.store.log.models import Game
from games.store.projector import reading, tables

WINDOW = 64
_KINDS = {e.AttackDeclared: "battle", e.Confronted: "confrontation"} | dict.fromkeys(
    (e.Penalised, e.Forfeited, e.TableSet), "ruling"
)


class ReplayFrame(Struct):
    """The table after `move` moves. `step` is that move's lasting id, and null for the start."""

    move: int
    step: str | None
    words: str
    changed: list[str]
    sums: Arithmetic | None
    scene: Scene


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


def stretch(game: Game, start: int, stop: int) -> tuple[Table, list[Step]]:
    """As `tables.stretch`, with the names that Kaps were given later."""
    table, steps = tables.stretch(game, start, stop)
    if names := later_names(game):
        return with_names(table, names), [_named(step, names) for step in steps]
    return table, steps


def _named(step: Step, names: dict[str, str]) -> Step:
    def named(part: e.BasestackSlammed | e.SeatRepaired) -> list[Kap]:
        kaps = part.flipped if isinstance(part, e.BasestackSlammed) else part.found
        return [structs.replace(kap, name=names.get(kap.id, kap.name)) for kap in kaps]

    lead = step.events[0]
    if isinstance(lead, e.BasestackSlammed):
        lead = structs.replace(lead, flipped=named(lead))
    elif isinstance(lead, e.TableSet):
        lead = structs.replace(lead, seats=[structs.replace(each, found=named(each)) for each in lead.seats])
    return Step(step.id, [lead, *step.events[1:]])


def frames(game: Game, first: int, count: int) -> Iterator[ReplayFrame]:
    """From the nearest snapshot, so a late move costs what an early one does."""
    names = reading.names(game)
    table, steps = stretch(game, max(first - 1, 0), first + count - 1)
    if first == 0:
        yield ReplayFrame(0, None, f"The tubes are full, and {names[0]} plays first.", [], None, scene(table, names))
    for move, step in enumerate(steps, max(first, 1)):
        lead, words = step.events[0], sentence(table, step.events, names)
        sums = arithmetic(table, lead) if isinstance(lead, e.Confronted) else None
        fold(table, step.events)
        yield ReplayFrame(move, step.id, words, _changed(table, step), sums, scene(table, names))


def _changed(table: Table, step: Step) -> list[str]:
    """An attack moves whole stacks, so its event names no Kaps."""
    return table.contested if isinstance(step.events[0], e.AttackDeclared) else changed_kaps(step.events)


def outline(game: Game, since: int = 0) -> ReplayOutline:
    """`since` is a version that the reader has already, so that following a game costs only its new moves."""
    missed = store.changes(game, since + 1) if 0 < since < game.version else []
    kept = min((change.after for change in missed), default=game.moves if since == game.version else 0)
    names, (table, steps) = reading.names(game), stretch(game, kept, game.moves)
    known, moves = set(table.kaps), []
    for step in steps:
        turn, words = table.turn, sentence(table, step.events, names)
        fold(table, step.events)
        kind, circles = _KINDS.get(type(step.events[0]), "move"), [len(seat.circle) for seat in table.seats]
        moves.append(OutlinedMove(step.id, turn.number, turn.seat, kind, words, circles))
    ruled = any(change.correction and change.correction.is_ruling for change in missed)
    kaps = faces(table, (kap for kap in table.kaps if kap not in known))
    return ReplayOutline(game.version, game.status, ruled, kept, moves, kaps)
