"""A game's chances of winning, move by move. They are worked out when they are asked for, and never stored."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from operator import sub
from typing import NamedTuple

from games.engine.chances.model import chances
from games.engine.log.line import Line, new_table
from games.engine.rules.events import GameEnded
from games.engine.rules.evolve import fold
from games.engine.rules.table import Table

CERTAIN = 1000  # chances are given in thousandths
TURNING_POINTS = 5
SMALLEST_SWING = 50


class Swing(NamedTuple):
    move: int
    seat: int
    before: int
    after: int


class Curve(NamedTuple):
    """`chances` has a row for the start and one for each move, or none if only the result is known."""

    chances: Sequence[Sequence[int]]
    turning_points: Sequence[Swing]


def thousandths(table: Table) -> list[int]:
    """By seat. Only a certainty is 0 or `CERTAIN`."""
    rounded = ((chance, round(chance * CERTAIN)) for chance in chances(table))
    return [min(max(parts, 1), CERTAIN - 1) if 0 < chance < 1 else parts for chance, parts in rounded]


def curve_of(line: Line) -> Curve:
    if line.result:
        return Curve([], [])
    table, given = new_table(line.setup), None
    rows = [thousandths(table)]
    for step in line.steps:
        if not table.finished and isinstance(last := step.events[-1], GameEnded) and last.ending == "score":
            given = len(rows)  # a bare score is no move of play
        fold(table, step.events)
        rows.append(thousandths(table))
    return Curve(rows, turning_points(rows[:given]))


def turning_points(rows: Sequence[Sequence[int]]) -> list[Swing]:
    """The moves that raised someone's chance the most, in playing order."""
    gains = [max(map(sub, after, before)) for before, after in pairwise(rows)]
    swings = []
    for index in sorted(nlargest(TURNING_POINTS, range(len(gains)), key=gains.__getitem__)):
        if gains[index] >= SMALLEST_SWING:
            before, after = rows[index : index + 2]
            seat = list(map(sub, after, before)).index(gains[index])
            swings.append(Swing(index + 1, seat, before[seat], after[seat]))
    return swings
