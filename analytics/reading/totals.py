"""Sums rollups. What a query costs depends on the players and periods that it spans, never on the number of games."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from heapq import nlargest
from itertools import zip_longest
from operator import add, itemgetter
from typing import Any, Literal, NamedTuple

from analytics.facts.tally import KINDS, RESULTS, K, Tally, add_keyed, offset
from analytics.models import RatedDay
from analytics.pipeline.rollups import ALL_TIME, EVERYONE, Key, read_counts, read_keyed, read_packed, read_rivals
from analytics.pipeline.writes import marks
from analytics.reading import periods
from analytics.reading.league import Scope
from games.store.log.sql import fetch

Column = Literal["counts", "kaps", "rivals"]

EACH = "*"
MOST_DAYS, MOST_MONTHS = 20, 24

_PAIR = offset("pair")

# The generation is read in the same statement, so that it cannot be dropped in between.
_ROLLUPS = """
SELECT {columns} FROM analytics_rollup
WHERE league_id = %s AND generation = (SELECT shown FROM analytics_statsstate WHERE league_id = %s) AND {conditions}
"""


Who = str | Collection[str]  # one player, `EVERYONE` for the sum, `EACH`, or each of some


def _rows(scope: Scope, columns: str, player: Who, opponent: Who, within: Sequence[str] | None) -> list[Any]:
    within = scope.periods() if within is None else within
    conditions: list[str] = [f"period IN {marks(len(within))}"]
    params: list[object] = [*within]
    if params == [ALL_TIME]:  # spelt out, so that SQLite may use the index `all_time_counts`
        conditions, params = ["period = ''"], []
    for column, wanted in (("opponent", opponent), ("player", player)):
        if isinstance(wanted, str):
            conditions.append(f"{column} > %s" if wanted == EACH else f"{column} = %s")
            params.append(bytes.fromhex(EVERYONE if wanted == EACH else wanted))
        else:
            conditions.append(f"{column} IN {marks(len(wanted))}" if wanted else "1 = 0")
            params += map(bytes.fromhex, wanted)
    if scope.size is not None:
        conditions.append("size = %s")
        params.append(scope.size)
    if not within or not scope.stats.readable:
        return []
    league = scope.stats.league.pk
    return fetch(_ROLLUPS.format(columns=columns, conditions=" AND ".join(conditions)), [league, league, *params])


def players_in(scope: Scope, against: str) -> set[str]:
    """Those who have a game within the periods and table size, against that player if one is given."""
    if against == EVERYONE:
        if scope.stats.state and scope.stats.state.rated and not (scope.size or scope.since or scope.until):
            return set(scope.ratings.ranking.players)
        return {player.hex() for (player,) in _rows(scope, "DISTINCT player", EACH, EVERYONE, None)}
    return {rival.hex() for (blob,) in _rows(scope, "rivals", against, EVERYONE, None) for rival in read_packed(blob)}


def _results(scope: Scope, player: Who, opponent: Who, within: Sequence[str] | None) -> Iterator[tuple[Key, list[int]]]:
    """Results against an opponent are among that opponent's rivals."""
    some = (
        None if player in (EACH, EVERYONE) else [*map(bytes.fromhex, [player] if isinstance(player, str) else player)]
    )
    for period, other, size, blob in _rows(scope, "period, player, size, rivals", opponent, EVERYONE, within):
        rivals = read_rivals(blob) if some is None else _some(blob, some)
        if player != EVERYONE:
            yield from ((Key(period, other.hex(), each.hex(), size), row) for each, row in rivals.items())
        elif rivals:
            yield Key(period, other.hex(), EVERYONE, size), list(map(sum, zip(*rivals.values(), strict=True)))


def read(
    scope: Scope,
    group: Callable[[Key], K],
    player: Who,
    columns: Sequence[Column] = ("counts",),
    *,
    opponent: Who | None = None,
    within: Sequence[str] | None = None,
    only: Collection[str] | None = None,
) -> dict[K, Tally]:
    """A group with no games is an empty tally. With `only`, just those Kaps or rivals are unpacked."""
    opponent = scope.opponent if opponent is None else opponent
    groups: dict[K, list[Sequence[bytes]]] = defaultdict(list)
    for period, other, own, size, *row in _rows(scope, ", ".join([*Key._fields, *columns]), player, opponent, within):
        groups[group(Key(period, other.hex(), own.hex(), size))].append(row)
    tallies = defaultdict(Tally, {name: _sum(columns, rows, only) for name, rows in groups.items()})
    if opponent != EVERYONE:
        for tally in tallies.values():
            tally.counts[:RESULTS] = [0] * RESULTS
        for key, counts in _results(scope, player, opponent, within):
            tally = tallies[group(key)]
            tally.counts[:RESULTS] = map(add, tally.counts, counts)
            if "rivals" in columns and key.player and (only is None or key.opponent in only):
                add_keyed(tally.rivals, {key.opponent: counts[_PAIR:]})
    return tallies


def counters(scope: Scope, wanted: Sequence[tuple[str, str]]) -> dict[str, Sequence[int]]:
    """Just some of each player's counters, each named by its kind and field. It is enough to rank them all by."""
    places = [offset(kind) + KINDS[kind].fields.index(field) for kind, field in wanted]
    pick, pick_results = itemgetter(*places), itemgetter(*(min(place, RESULTS) for place in places))
    if scope.opponent:
        return {player: pick(tally.counts) for player, tally in by_player(scope).items()}
    found, sums = defaultdict(list), {}
    for player, blob in _rows(scope, "player, counts", EACH, EVERYONE, None):
        found[player].append(blob)
    for player, blobs in found.items():
        rows = [*map(read_counts, blobs)]
        if max(map(len, rows)) == RESULTS:  # all that follows them is zero
            sums[player.hex()] = pick_results([*map(sum, zip(*rows, strict=True)), 0])
        else:
            picked = (pick(row) if len(row) > RESULTS else pick_results([*row, 0]) for row in rows)
            sums[player.hex()] = [*map(sum, zip(*picked, strict=True))]
    return sums


def regulars(scope: Scope, most: int | None, against: str | None = None) -> tuple[Who, int]:
    """The players within the filters, or the opponents of `against`: `most` of those with the most games in all.

    With them comes how many more there are.
    """
    if most is None or len(scope.ratings) <= most:
        return EACH, 0
    found, ranking = players_in(scope, scope.opponent if against is None else against), scope.ratings.ranking
    games = dict(zip(ranking.players, ranking.games, strict=True))
    chosen = nlargest(most, ((games.get(player, 0), player) for player in found))
    return [player for _, player in chosen], len(found) - len(chosen)


def _sum(columns: Sequence[Column], rows: list[Sequence[bytes]], only: Collection[str] | None) -> Tally:
    tally = Tally()
    for column, blobs in zip(columns, zip(*rows, strict=True), strict=True):
        if column == "counts":
            first, *rest = map(read_counts, blobs)
            counts = list(map(sum, zip_longest(first, *rest, fillvalue=0))) if rest else first
            tally.counts[: len(counts)] = counts
        elif column == "kaps":
            for blob in blobs:
                add_keyed(tally.kaps, read_keyed(blob) if only is None else _some(blob, only))
        else:
            for blob in blobs:
                theirs = read_rivals(blob) if only is None else _some(blob, list(map(bytes.fromhex, only)))
                add_keyed(tally.rivals, {rival.hex(): _turned(*row[_PAIR:]) for rival, row in theirs.items()})
    return tally


def _turned(pairs: int, ahead: int, level: int, behind: int) -> list[int]:
    return [pairs, behind, level, ahead]


def _some(blob: bytes, keys: Collection[K]) -> dict[K, list[int]]:
    packed = read_packed(blob)
    return {key: read_counts(packed[key]) for key in keys if key in packed}


def total(scope: Scope, player: str = EVERYONE, *columns: Column) -> Tally:
    return read(scope, lambda key: None, player, ("counts", *columns))[None]


def by_player(
    scope: Scope, *columns: Column, among: Who = EACH, only: Collection[str] | None = None
) -> dict[str, Tally]:
    return read(scope, lambda key: key.player, among, ("counts", *columns), only=only)


def by_opponent(scope: Scope, player: str, among: Who = EACH) -> dict[str, Tally]:
    opponents = scope.opponent or (players_in(scope, player) if among == EACH else among)
    return read(scope, lambda key: key.opponent, player, opponent=opponents)


def timeline(scope: Scope) -> tuple[list[str], int]:
    """The periods to read for a chart over time, and how many of their first characters name a point on it."""
    played = RatedDay.objects.filter(scope.on_days(), league=scope.stats.league).order_by("day")
    days: list[date] = list(played.values_list("day", flat=True)[: MOST_DAYS + 1])
    if len(days) <= MOST_DAYS:
        return [day.isoformat() for day in days], len("2026-01-31")
    last = min(scope.until or date.max, scope.stats.progress.last_day or days[-1])
    if (last.year - days[0].year) * 12 + last.month - days[0].month < MOST_MONTHS:
        return scope.periods(periods.MONTH), len("2026-01")
    return scope.periods(periods.YEAR), len("2026")


def games_of(appearances: int, size: int, scope: Scope) -> int:
    """The games behind a sum over all players at tables of one size."""
    return appearances // (size - bool(scope.opponent))


class Coverage(NamedTuple):
    """Of `games`, those recorded to their end, and those recorded in part. The rest have only a result."""

    games: int
    whole: int
    partial: int


def coverage(scope: Scope, player: str = EVERYONE) -> Coverage:
    sizes = read(scope, lambda key: key.size, player)

    def games(kind: str) -> int:
        counts = {size: tally.of(kind)["games"] for size, tally in sizes.items()}
        return sum(games_of(count, size, scope) if player == EVERYONE else count for size, count in counts.items())

    return Coverage(games("result"), games("played"), games("partial"))
