"""A game as it stands after its corrections: one straight line of moves."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter

from msgspec import Struct

from games.engine.log.entries import Change, Placed, Setup, Step
from games.engine.rules.events import GameEnded
from games.engine.rules.evolve import fold
from games.engine.rules.moves import Move
from games.engine.rules.options import VERSIONS
from games.engine.rules.readback import move_of
from games.engine.rules.table import SEAT_IDS, Table

_EVENTS = attrgetter("events")


class Line(Struct):
    setup: Setup
    steps: list[Step] = []
    result: list[Placed] | None = None
    void: bool = False

    def extend(self, change: Change) -> None:
        self.steps[change.after :] = change.steps
        if change.setup or change.correction:
            self.setup = change.setup or self.setup
            self.result = change.result or self.result
            self.void = self.void if change.void is None else change.void

    @property
    def finished(self) -> bool:
        return bool(self.result or (self.steps and isinstance(self.steps[-1].events[-1], GameEnded)))

    def table(self, moves: int | None = None, ids: Sequence[str] = SEAT_IDS) -> Table:
        return folded(new_table(self.setup, ids), self.steps[:moves])

    def moves(self, ids: Sequence[str] = SEAT_IDS) -> list[Move]:
        return [move_of(step.events, ids) for step in self.steps]


class Walk:
    """Folds a line from its start, a stretch at a time. A subclass may take notes on the way."""

    def __init__(self, line: Line) -> None:
        self.line, self.table, self.moves = line, new_table(line.setup), 0

    def to(self, moves: int) -> Table:
        stretch, self.moves = self.line.steps[self.moves : moves], moves
        return folded(self.table, stretch)


def line_of(changes: Sequence[Change]) -> Line:
    assert changes[0].setup, "a log starts with its set-up"
    line = Line(changes[0].setup)
    for change in changes:
        line.extend(change)
    return line


def new_table(setup: Setup, ids: Sequence[str] = SEAT_IDS) -> Table:
    return Table.new(ids[: len(setup.players)], setup.tube_size or 0, setup.rule_options, VERSIONS[setup.rules])


def folded(table: Table, steps: Iterable[Step]) -> Table:
    fold(table, chain.from_iterable(map(_EVENTS, steps)))
    return table
