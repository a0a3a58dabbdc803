"""Everyone plays everyone, by the circle method."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

P = TypeVar("P", bound=Hashable)


def round_robin(
    players: Sequence[P], legs: int = 1, settled: Iterable[Iterable[P]] = (), rounds_gone: int = 0
) -> list[list[tuple[P, P]]]:
    """The rounds that give each pair `legs` games, less the tables that are `settled` already.

    The circle takes up after `rounds_gone`. A late entrant to an odd field is last in `players`, which is where the
    empty seat was, so everyone else's fixtures stay in their rounds.
    """
    met = Counter(frozenset(table) for table in settled)
    circle = _circle(players)
    turns = circle * legs
    start = rounds_gone if rounds_gone < len(turns) else 0
    rounds = []
    for pairs in turns[start:] + turns[:start]:
        if owed := [pair for pair in pairs if met[frozenset(pair)] < legs]:
            met.update(map(frozenset, owed))
            rounds.append(owed)
    return rounds


def _circle(players: Sequence[P]) -> list[list[tuple[P, P]]]:
    """Two players meet in the round that their numbers add up to. Whoever would meet themselves meets the pivot."""
    size = len(players) - 1 + len(players) % 2
    rounds = []
    for turn in range(size):
        seats = [(one, (size - 1 - turn - one) % size) for one in range(size)]
        seats = [(one, size if one == other else other) for one, other in seats if one <= other]
        rounds.append([(players[one], players[other]) for one, other in seats if other < len(players)])
    return rounds
