"""Two phones may tap the Kaps of one slam, and place them, in any order. That is no disagreement."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from games.engine.corrections.kinds import with_ids
from games.engine.log.entries import Entry, Step, first_entry_of
from games.engine.log.line import Line, line_of
from games.engine.rules.decide import play
from games.engine.rules.moves import BattleSlam, CallTime, Move, Slam, ToArmory, ToLine
from games.engine.rules.readback import move_of
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import SEAT_IDS


class Played(NamedTuple):
    """A move of a line, and the entry that first recorded it. `move` calls the players p1 to p4."""

    move: Move
    step: Step
    entry: Entry


def played(log: Sequence[Entry]) -> list[Played]:
    steps = line_of(log).steps
    return [Played(move_of(step.events, SEAT_IDS), step, log[first_entry_of(step) - 1]) for step in steps]


def in_their_order(line: Line, ours: list[Played], theirs: list[Played], start: int) -> list[Played]:
    """`ours`, which are the moves of `line`, as they would be had we tapped in their order from move `start` on."""
    moves = list(_reordered([each.move for each in ours[start:]], [each.move for each in theirs[start:]]))
    if moves == [each.move for each in ours[start:]]:
        return ours
    table = line.table(start)
    try:
        pairs = zip(moves, chain(ours[start:], repeat(ours[-1])), strict=False)
        return ours[:start] + [Played(move, Step(was.step.id, play(table, move)), was.entry) for move, was in pairs]
    except Refusal:
        return ours


def _reordered(ours: list[Move], theirs: list[Move]) -> Iterator[Move]:
    """A slam numbers its Kaps as they were tapped, so our later moves take on their numbers."""
    theirs = [move for move in theirs if move != CallTime()]
    while ours and theirs:
        if ours[0] == CallTime():
            yield ours.pop(0)
            continue
        if isinstance(ours[0], Slam) and isinstance(theirs[0], Slam) and (ids := _same_kaps(ours[0], theirs[0])):
            ours = [theirs[0], *(with_ids(move, ids) for move in ours[1:])]
        movable, wanted = _placings(ours) or [_sorted(ours[0])], _sorted(theirs[0])
        if wanted in movable:
            del ours[movable.index(wanted)]
        elif not all(_sorted(move) in _placings(theirs) for move in ours):  # unless they have only placed more
            break
        yield theirs.pop(0)
    yield from ours


def _placings(moves: list[Move]) -> list[Move]:
    """Those that the moves start with."""
    return [_sorted(move) for move in takewhile(lambda move: isinstance(move, ToLine | ToArmory), moves)]


def _same_kaps(ours: Slam, theirs: Slam) -> dict[str, str] | None:
    """Their id for each of our Kaps, if the slams differ in nothing else."""
    if ours.player != theirs.player or {kap.id for kap in ours.flipped} != {kap.id for kap in theirs.flipped}:
        return None
    left, ids = list(theirs.flipped), {}
    for kap in ours.flipped:
        twin = next((each for each in left if replace(kap, id=each.id) == each), None)
        if not twin:
            return None
        left.remove(twin)
        ids[kap.id] = twin.id
    return ids


def _sorted(move: Move) -> Move:
    if isinstance(move, BattleSlam):
        return replace(move, flipped=sorted(move.flipped))
    return replace(move, kaps=sorted(move.kaps)) if isinstance(move, ToLine | ToArmory) else move
