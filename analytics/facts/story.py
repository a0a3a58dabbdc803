"""One pass over a game's moves: what was observed, and each player's chance of winning after each."""

from collections.abc import Mapping
from heapq import nlargest
from itertools import pairwise
from operator import sub
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack

from analytics.chances.model import chances
from analytics.facts.observing import Observer, observe_ending, observe_result
from analytics.facts.tally import Observation
from games.engine.log.entries import Placed
from games.engine.log.line import Line, new_table
from games.engine.rules.evolve import evolve
from games.store.projector.projection import result_of

CERTAIN = 1000  # chances are kept in thousandths
TURNING_POINTS = 5
SMALLEST_SWING = 50


class Story(Struct, array_like=True):
    """`chances` has a row for the start and one for each move, or none if only the result is known."""

    result: list[Placed] | None
    seen: list[Observation]
    chances: list[list[int]]


class _Observed(Struct, array_like=True):
    """The start of a story, for readers that need not unpack its chances."""

    result: Raw
    seen: list[Observation]


read_story = msgpack.Decoder(Story).decode
_read_observed = msgpack.Decoder(_Observed).decode


def read_observations(story: bytes | memoryview) -> list[Observation]:
    return _read_observed(story).seen


class Swing(NamedTuple):
    move: int
    seat: int
    before: int
    after: int


def story_of(line: Line, later_names: Mapping[str, str]) -> Story:
    if line.result:
        return Story(line.result, observe_result(line.result, 0), [])
    table, moves = new_table(line.setup), len(line.steps)
    observer, curve = Observer(table, moves, later_names), [chances(table)]
    for move, step in enumerate(line.steps, 1):
        for event in step.events:
            observer.see(move, event)
            evolve(table, event)
        curve.append(chances(table))
    if result := result_of(table):
        observer.seen += observe_result(result, moves) + observe_ending(table, moves)
    return Story(result, observer.seen, [[round(chance * CERTAIN) for chance in row] for row in curve])


def turning_points(story: Story) -> list[Swing]:
    """The moves that raised someone's chance the most, in playing order."""
    gains = [max(map(sub, after, before)) for before, after in pairwise(story.chances)]
    swings = []
    for index in sorted(nlargest(TURNING_POINTS, range(len(gains)), key=gains.__getitem__)):
        if gains[index] >= SMALLEST_SWING:
            before, after = story.chances[index : index + 2]
            seat = list(map(sub, after, before)).index(gains[index])
            swings.append(Swing(index + 1, seat, before[seat], after[seat]))
    return swings


def low_point(story: Story, seat: int) -> tuple[int, int] | None:
    """The seat's lowest chance and the move that left it there, if that was below where they started."""
    lowest = min(((row[seat], move) for move, row in enumerate(story.chances)), default=None)
    return lowest if lowest and lowest[1] else None
