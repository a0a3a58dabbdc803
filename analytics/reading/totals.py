"""Sums rollups. What a query costs depends on the players and periods that it spans, never on the number of games."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import Literal, NamedTuple

from msgspec import Raw, msgpack

from analytics.facts.tally import K, Keyed, Tally, add_keyed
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
SELECT period, opponent, player, size, {columns} FROM analytics_rollup
WHERE league_id = %s AND generation = (SELECT shown FROM analytics_statsstate WHERE league_id = %s) AND {conditions}
"""


def read(
    scope: Scope,
    group: Callable[[Key], K],
    player: str,
    columns: Sequence[Column] = ("counts",),
    *,
    opponent: str | None = None,
    within: Sequence[str] | None = None,
    only: Collection[str] | None = None,
) -> dict[K, Tally]:
    """`player` and `opponent` may be `EVERYONE` for the sum, or `EACH`. A group with no games is an empty tally.

    With `only`, just those keys of the Kaps are unpacked.
    """
    opponent = scope.opponent if opponent is None else opponent
    within = scope.periods() if within is None else within
    conditions: list[str] = [f"period IN {marks(len(within))}"]
    params: list[object] = [*within]
    for column, wanted in (("opponent", opponent), ("player", player), ("size", scope.size)):
        if wanted is not None:
            conditions.append(f"{column} <> %s" if wanted == EACH else f"{column} = %s")
            params.append(EVERYONE if wanted == EACH else wanted)
    groups: dict[K, list[Sequence[bytes]]] = defaultdict(list)
    if within and scope.stats.readable:
        sql = _ROLLUPS.format(columns=", ".join(columns), conditions=" AND ".join(conditions))
        league = scope.stats.league.pk
        for row in fetch(sql, [league, league, *params]):
            groups[group(Key(*row[:4]))].append(row[4:])
    return defaultdict(Tally, {name: _sum(columns, rows, only) for name, rows in groups.items()})


def _sum(columns: Sequence[Column], rows: list[Sequence[bytes]], only: Collection[str] | None) -> Tally:
    tally = Tally()
    for column, blobs in zip(columns, zip(*rows, strict=True), strict=True):
        if column == "counts":
            tally.counts = list(map(sum, zip(*map(read_counts, blobs), strict=True)))
        else:
            for blob in blobs:
                add_keyed(getattr(tally, column), read_keyed(blob) if only is None else _some(blob, only))
    return tally


def _some(blob: bytes, keys: Collection[str]) -> Keyed:
    packed = _read_packed(blob)
    return {key: read_counts(packed[key]) for key in keys if key in packed}


def total(scope: Scope, player: str = EVERYONE, *columns: Column) -> Tally:
    return read(scope, lambda key: None, player, ("counts", *columns))[None]


def by_player(scope: Scope, *columns: Column, only: Collection[str] | None = None) -> dict[str, Tally]:
    return read(scope, lambda key: key.player, EACH, ("counts", *columns), only=only)


def by_opponent(scope: Scope, player: str) -> dict[str, Tally]:
    return read(scope, lambda key: key.opponent, player, opponent=scope.opponent or EACH)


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
