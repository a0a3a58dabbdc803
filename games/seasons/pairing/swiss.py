"""One Swiss round: players near each other in the table meet, unless they have met before."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from importlib import import_module
from itertools import combinations
from typing import TypeVar

from games.seasons.pairing.tables import Met, seat

P = TypeVar("P", bound=Hashable)
Pair = tuple[int, int]


def swiss_round(
    points: Mapping[P, float], earlier: Sequence[Iterable[Sequence[P]]], table_size: int = 2, last: bool = False
) -> list[list[P]]:
    """`points` has the players in the table's order, and `earlier` each earlier round's tables.

    The best table comes first. A table of one is the bye.
    """
    players = list(points)
    met, played = _meetings(players, earlier)
    # A late entrant has sat out already, so is the last to be asked to again.
    rested = [max(played) - games for games in played]
    tables = _pairs(list(points.values()), met, rested, last) if table_size == 2 else seat(met, rested, table_size)
    return [[players[index] for index in table] for table in sorted(tables, key=lambda one: (len(one) == 1, one))]


def casual_pairs(players: Sequence[P], met: Mapping[frozenset[P], int], again: bool = False) -> list[list[P]]:
    """As many pairs as can be made of players who have not met or, with `again`, who have met least.

    Those who have played least come first, and are the last to be left out.
    """
    played = [sum(times for pair, times in met.items() if player in pair) for player in players]
    repeat, costs = 2 * len(players) * max(played, default=0) + 1, {}
    for one, other in combinations(range(len(players)), 2):
        if not (times := met.get(frozenset((players[one], players[other])), 0)) or again:
            costs[one, other] = repeat * times + played[one] + played[other]
    pairs = sorted(_cheapest(costs), key=costs.__getitem__) if costs else []
    return [[players[one] for one in pair] for pair in pairs]


def _meetings(players: list[P], earlier: Sequence[Iterable[Sequence[P]]]) -> tuple[Met, list[int]]:
    index = {player: at for at, player in enumerate(players)}
    met, played = [[0] * len(players) for _ in players], [0] * len(players)
    for table in (table for tables in earlier for table in tables if len(table) > 1):
        here = [index[player] for player in table if player in index]
        for one in here:
            played[one] += 1
        for one, other in combinations(here, 2):
            met[one][other] += 1
            met[other][one] += 1
    return met, played


def _pairs(points: list[float], met: Met, rested: list[int], last: bool) -> list[list[int]]:
    costs = _costs(points, met, rested)
    pairs = _cheapest(costs)
    if not last:
        pairs = _leaving_a_way_on(pairs, costs, met, rested)
    return [[one for one in pair if one < len(points)] for pair in pairs]


def _costs(points: list[float], met: Met, rested: list[int]) -> dict[Pair, int]:
    """Each concern outweighs all the later ones together: repeats, second byes, gaps in points, then the fold."""
    count, tenths = len(points), [round(10 * each) for each in points]
    level = Counter(tenths)
    gap = count**3
    bye = gap * count * ((max(tenths) - min(tenths)) ** 2 + 1)
    repeat = bye * (max(rested) + 2)

    def fold(one: int, other: int) -> int:
        # Among equals the top half meets the bottom half; between groups, the nearest two meet.
        ideal = level[tenths[one]] // 2 if tenths[one] == tenths[other] else 1
        return (other - one - ideal) ** 2

    costs = {
        (one, other): repeat * met[one][other] ** 2 + gap * (tenths[one] - tenths[other]) ** 2 + fold(one, other)
        for one, other in combinations(range(count), 2)
    }
    if count % 2:
        for one in range(count):
            costs[one, count] = bye * rested[one] + gap * (tenths[one] - min(tenths)) ** 2 + (count - one) ** 2 * 2
    return costs


def _cheapest(costs: Mapping[Pair, int]) -> list[Pair]:
    """A largest matching, of least cost."""
    # Loaded by the first draw, since importing it would add a large share to every process's start.
    networkx = import_module("networkx")
    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))


def _leaving_a_way_on(pairs: list[Pair], costs: dict[Pair, int], met: Met, rested: list[int]) -> list[Pair]:
    """Small fields can paint themselves into a corner: six players may be left as two trios of strangers."""
    fresh = {(one, other) for one, other in costs if not (met[one][other] if other < len(met) else rested[one])}
    strangers = Counter(one for pair in fresh - set(pairs) for one in pair)

    def leaves_a_round(chosen: list[Pair]) -> bool:
        return len(_cheapest(dict.fromkeys(fresh - set(chosen), 1))) == len(pairs)

    # With half the field still to meet, each can always be paired (Dirac's theorem).
    fewest = min(strangers[one] for pair in pairs for one in pair)
    if not 0 < fewest < len(pairs) or not set(pairs) <= fresh or leaves_a_round(pairs):
        return pairs
    for dropped in reversed(pairs):
        other = _cheapest({pair: costs[pair] for pair in fresh - {dropped}})
        if len(other) == len(pairs) and leaves_a_round(other):
            return other
    return pairs
