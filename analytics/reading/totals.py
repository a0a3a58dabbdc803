"""Sums rollups. What a query costs depends on the players and periods that it spans, never on the number of games."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import date
from heapq import nlargest
from operator import add, itemgetter
from typing import Any, Literal, NamedTuple

from msgspec import Raw, msgpack

from analytics.facts.tally import KINDS, K, Keyed, Tally, add_keyed, offset
from analytics.models import RatedDay
from analytics.pipeline.rollups import EVERYONE, Key, read_counts, read_keyed
from analytics.pipeline.writes import marks
from analytics.reading import periods
from analytics.reading.league import Scope
from games.store.log.sql import fetch

Column = Literal["counts", "kaps", "rivals"]

EACH = "*"
MOST_DAYS, MOST_MONTHS = 20, 24

_read_packed = msgpack.Decoder(dict[str, Raw]).decode

# The generation is read in the same statement, so that it cannot be dropped in between.
_ROLLUPS = """
SELECT {columns} FROM analytics_rollup
WHERE league_id = %s AND generation = (SELECT shown FROM analytics_statsstate WHERE league_id = %s) AND {conditions}
"""


Who = str | Collection[str]  # one player, `EVERYONE` for the sum, `EACH`, or each of some


def _rows(scope: Scope, columns: str, player: Who, opponent: Who | None, within: Sequence[str] | None) -> list[Any]:
    opponent = scope.opponent if opponent is None else opponent
    within = scope.periods() if within is None else within
    conditions: list[str] = [f"period IN {marks(len(within))}"]
    params: list[object] = [*within]
    for column, wanted in (("opponent", opponent), ("player", player), ("size", scope.size)):
        if isinstance(wanted, str | int):
            conditions.append(f"{column} <> %s" if wanted == EACH else f"{column} = %s")
            params.append(EVERYONE if wanted == EACH else wanted)
        elif wanted is not None:
            conditions.append(f"{column} IN {marks(len(wanted))}" if wanted else "1 = 0")
            params += wanted
    if not within or not scope.stats.readable:
        return []
    league = scope.stats.league.pk
    return fetch(_ROLLUPS.format(columns=columns, conditions=" AND ".join(conditions)), [league, league, *params])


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
    groups: dict[K, list[Sequence[bytes]]] = defaultdict(list)
    for row in _rows(scope, ", ".join([*Key._fields, *columns]), player, opponent, within):
        groups[group(Key(*row[:4]))].append(row[4:])
    return defaultdict(Tally, {name: _sum(columns, rows, only) for name, rows in groups.items()})


def counters(scope: Scope, wanted: Sequence[tuple[str, str]]) -> dict[str, Sequence[int]]:
    """Just some of each player's counters, each named by its kind and field. It is enough to rank them all by."""
    pick = itemgetter(*(offset(kind) + KINDS[kind].fields.index(field) for kind, field in wanted))
    sums: dict[str, Sequence[int]] = {}
    for player, counts in _rows(scope, "player, counts", EACH, None, None):
        picked = pick(read_counts(counts))
        sums[player] = [*map(add, sums[player], picked)] if player in sums else picked
    return sums


def regulars(scope: Scope, most: int | None, against: str | None = None) -> tuple[Who, int]:
    """The players within the filters, or the opponents of `against`: `most` of those with the most games in all.

    With them comes how many more there are.
    """
    if most is None or len(scope.ladder.skills) <= most:
        return EACH, 0
    if against is None:
        found = _rows(scope, "DISTINCT player", EACH, None, None)
    else:
        found = _rows(scope, "DISTINCT opponent", against, EACH, None)
    skills = scope.ladder.skills
    chosen = nlargest(most, ((skills[player].games if player in skills else 0, player) for (player,) in found))
    return [player for _, player in chosen], len(found) - len(chosen)


def _sum(columns: Sequence[Column], rows: list[Sequence[bytes]], only: Collection[str] | None) -> Tally:
    tally = Tally()
    for column, blobs in zip(columns, zip(*rows, strict=True), strict=True):
        if column == "counts":
            first, *rest = map(read_counts, blobs)
            tally.counts = list(map(sum, zip(first, *rest, strict=True))) if rest else first
        else:
            for blob in blobs:
                add_keyed(getattr(tally, column), read_keyed(blob) if only is None else _some(blob, only))
    return tally


def _some(blob: bytes, keys: Collection[str]) -> Keyed:
    packed = _read_packed(blob)
    return {key: read_counts(packed[key]) for key in keys if key in packed}


def total(scope: Scope, player: str = EVERYONE, *columns: Column) -> Tally:
    return read(scope, lambda key: None, player, ("counts", *columns))[None]


def by_player(
    scope: Scope, *columns: Column, among: Who = EACH, only: Collection[str] | None = None
) -> dict[str, Tally]:
    return read(scope, lambda key: key.player, among, ("counts", *columns), only=only)


def by_opponent(scope: Scope, player: str, among: Who = EACH) -> dict[str, Tally]:
    return read(scope, lambda key: key.opponent, player, opponent=scope.opponent or among)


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
