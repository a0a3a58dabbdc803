"""Two versions of a game side by side, with each move beside itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from replays.disputes.moments import drawing
from replays.rulings.script import Script, Told


@dataclass
class Pair:
    """`played` is how many moves of each version have been made by the end of this row."""

    recorded: Told | None
    ruled: Told | None
    played: tuple[int, int]
    changes: Sequence[str] = ()

    @property
    def key(self) -> str:
        told = self.recorded or self.ruled
        assert told
        return told.key

    @property
    def how(self) -> str:
        if not self.recorded or not self.ruled:
            return "Removed" if self.recorded else "Inserted"
        if self.recorded.move != self.ruled.move:
            return "Changed"
        return "Turns out differently" if self.recorded.events != self.ruled.events else ""


def aligned(recorded: Script, ruled: Script) -> list[Pair]:
    """Two stored versions by step id, without words. No ruling reorders moves, so one pass down both does it."""
    left, right = _unworded(recorded), _unworded(ruled)
    pairs, was, now = [], 0, 0
    while was < len(left) or now < len(right):
        if was < len(left) and (left[was].key not in ruled.positions or now == len(right)):
            one, other = left[was], None
        elif was == len(left) or right[now].key not in recorded.positions:
            one, other = None, right[now]
        else:
            one, other = left[was], right[now]
        was, now = was + bool(one), now + bool(other)
        pairs.append(Pair(one, other, (was, now)))
    return pairs


def _unworded(script: Script) -> list[Told]:
    steps = zip(script.stored, script.line.steps, strict=True)
    return [Told(key, number, move, step.events) for number, ((key, move), step) in enumerate(steps, 1)]


def shown_side(script: Script, played: list[int]) -> tuple[dict[str, Told], list[dict[str, Any]]]:
    """The moves in words, and the table after each of these numbers of moves, which rise by one at most."""
    start, worded = max(played[0] - 1, 0), {}
    tables = {} if played[0] else {0: drawing(script.table_before(0), script.names)}
    for told, table in islice(script.tell(start), played[-1] - start):
        worded[told.key], tables[told.number] = told, drawing(table, script.names, told.events)
    return worded, [tables[number] for number in played]
