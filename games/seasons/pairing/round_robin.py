"""Everyone plays everyone, by the circle method."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

P = TypeVar("P", bound=Hashable)


def round_robin(
    players: Sequence[P], legs: int = 1, settled: Iterable[Sequence[P]] = (), rounds_gone: int = 0
) -> list[list[tuple[P, P]]]:
    """The rounds that give each pair `legs` games, less the tables that are `settled` already.

    The circle takes up after `rounds_gone`. A late entrant to an odd field is last in `players`, which is where the
    empty seat was, so everyone else's fixtures stay in their rounds.
    """
    met = defaultdict[frozenset[P], list[P]](list)  # who had the first seat, each time that they have met
    for table in settled:
        met[frozenset(table)].append(table[0])
    circle = _circle(players)
    turns = circle * legs
    start = rounds_gone if rounds_gone < len(turns) else 0
    rounds = []
    for pairs in turns[start:] + turns[:start]:
        owed = []
        for one, other in pairs:
            if len(firsts := met[frozenset((one, other))]) < legs:
                owed.append((other, one) if one in firsts else (one, other))
                firsts.append(owed[-1][0])
        if owed:
            rounds.append(owed)
    return rounds


def _circle(players: Sequence[P]) -> list[list[tuple[P, P]]]:
    """Two players meet in the round that their numbers add up to. Whoever would meet themselves meets the pivot."""
    size = len(players) - 1 + len(players) % 2
    rounds = []
    for turn in range(size):
        seats = [(one, (size - 1 - turn - one) % size) for one in range(size)]
        # Each player is an even way round the circle from half of the others, and has the first seat against those.
        pivot = next((size, one) if turn % 2 else (one, size) for one, other in seats if one == other)
        seats = [(other, one) if (other - one) % 2 else (one, other) for one, other in seats if one < other] + [pivot]
        rounds.append([(players[one], players[other]) for one, other in seats if max(one, other) < len(players)])
    return rounds
