"""Seats a Swiss round at tables of three and four. Players are their places in the table, from 0.

This is the social golfer problem, for which no matching algorithm exists. Swaps find a good seating quickly. If that
has a repeat, a tabu search looks for one with fewer, then branch and bound: through every seating for up to 12 players.
"""

from collections.abc import Iterator
from itertools import accumulate, combinations
from random import Random

Met = list[list[int]]
Seating = list[list[int]]

LOOKS_A_PAIR, MOST_LOOKS = 2000, 5_000_000  # swaps that the tabu search may weigh
BARRED_FOR = (2, 10)  # steps
SEARCH_STEPS = 150_000


def table_sizes(count: int, preferred: int) -> list[int]:
    """As many tables of the preferred size as leave nobody out. Only five players need a bye."""
    if count <= 5:
        return [count] if count < 5 else [4, 1]
    if preferred == 4:
        threes = -count % 4
        return [4] * ((count - 3 * threes) // 4) + [3] * threes
    fours = count % 3
    return [3] * ((count - 4 * fours) // 3) + [4] * fours


def repeats(seating: Seating, met: Met) -> int:
    return sum(met[one][other] for table in seating for one, other in combinations(table, 2))


def seat(met: Met, rested: list[int], preferred: int) -> Seating:
    order = list(range(len(met)))
    sizes = table_sizes(len(order), preferred)
    if 1 in sizes:
        bye = min(reversed(order), key=rested.__getitem__)
        return [[one for one in order if one != bye], [bye]]
    seating = [order[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]
    # One repeat outweighs any distance between places.
    costs = [[met[one][other] * len(met) ** 4 + (one - other) ** 2 for other in order] for one in order]
    seating = _swapped(_wandered(_swapped(seating, costs), met, costs), costs)
    if repeats(seating, met):
        seating = _swapped(_Search(met, seating).best, costs)
    return [sorted(table) for table in seating]


def _swapped(seating: Seating, costs: Met) -> Seating:
    """Swaps players between tables until no swap helps."""
    seating, improved = [list(table) for table in seating], True
    while improved:
        improved = False
        for here, there in combinations(seating, 2):
            improved |= _swap_one(here, there, costs)
    return seating


def _swap_one(here: list[int], there: list[int], costs: Met) -> bool:
    def gain(one: int, source: list[int], target: list[int]) -> int:
        cost = costs[one].__getitem__
        return sum(map(cost, source)) - sum(map(cost, target))

    coming = [gain(other, there, here) for other in there]
    for at, one in enumerate(here):
        going = gain(one, here, there)
        for to, other in enumerate(there):
            if going + coming[to] + 2 * costs[one][other] > 0:
                here[at], there[to] = other, one
                return True
    return False


def _wandered(seating: Seating, met: Met, costs: Met) -> Seating:
    """A tabu search: makes the best swap of a player who has a repeat, even for the worse, and bars the way back.

    Seeded, so a draw repeats.
    """
    chance, players, tables = Random(0), range(len(met)), range(len(seating))
    table_of = [next(at for at in tables if one in seating[at]) for one in players]
    cost_at = [[sum(costs[one][other] for other in table) for table in seating] for one in players]
    barred_until = [[0] * len(seating) for _ in players]
    repeat, cost, least, step = len(met) ** 4, 0, 0, 0
    looks = min(LOOKS_A_PAIR * len(met) ** 2, MOST_LOOKS)
    while looks > 0 and (faulty := [one for one in players if cost_at[one][table_of[one]] >= repeat]):
        step, looks = step + 1, looks - len(faulty) * len(met)
        swaps = [
            (mine[there] - mine[here] + theirs[here] - theirs[there] - 2 * costs[one][other], one, other)
            for one in faulty
            for here, mine, barred in [(table_of[one], cost_at[one], barred_until[one])]
            for other, there, theirs in zip(players, table_of, cost_at, strict=True)
            if there != here and barred[there] < step and barred_until[other][here] < step
        ]
        if not swaps:
            continue
        change, one, other = min(swaps)
        here, there = table_of[one], table_of[other]
        table_of[one], table_of[other] = there, here
        barred_until[one][here] = barred_until[other][there] = step + chance.randint(*BARRED_FOR)
        for row, with_one, with_other in zip(cost_at, costs[one], costs[other], strict=True):
            row[here] += with_other - with_one
            row[there] += with_one - with_other
        if (cost := cost + change) < least:
            least, seating = cost, [[each for each in players if table_of[each] == at] for at in tables]
    return seating


class _Search:
    """The best player not yet seated opens a table, and the nearest in the standings are tried first."""

    def __init__(self, met: Met, known: Seating) -> None:
        self.met, self.best, self.fewest, self.steps = met, known, repeats(known, met), SEARCH_STEPS
        self._open([], list(range(len(met))), [len(table) for table in known], 0)

    def _open(self, seating: Seating, free: list[int], sizes: list[int], cost: int) -> None:
        if not free:
            self.best, self.fewest = seating, cost
        for size in dict.fromkeys(sizes):
            rest = list(sizes)
            rest.remove(size)
            for table, total in self._tables([free[0]], free[1:], size, cost):
                self._open([*seating, table], [one for one in free if one not in table], rest, total)

    def _tables(self, table: list[int], free: list[int], size: int, cost: int) -> Iterator[tuple[list[int], int]]:
        if len(table) == size:
            yield table, cost
            return
        for at, one in enumerate(free):
            self.steps -= 1
            if self.steps < 0:
                return
            total = cost + sum(map(self.met[one].__getitem__, table))
            if total < self.fewest:
                yield from self._tables([*table, one], free[at + 1 :], size, total)
