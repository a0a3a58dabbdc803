"""The ratings' model as it stood on earlier days. Each player is as their latest day of play left them."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import lru_cache

from msgspec import msgpack

from analytics.models import RatedDay
from analytics.pipeline.writes import chunks, marks
from analytics.ratings.ladder import Ladder, Ratings, read_skill
from analytics.ratings.published import digest_in, digest_of
from games.store.log.sql import fetch

PLAYERS_AT_ONCE = 512

_read_ladder = msgpack.Decoder(Ladder).decode

_SKILLS = """
SELECT day.number, column1, (
    SELECT skill FROM analytics_ratedskill AS rated
    WHERE rated.league_id = day.league_id AND player = column1 AND rated.number <= day.number
    ORDER BY rated.number DESC LIMIT 1
) FROM analytics_ratedday AS day CROSS JOIN (VALUES {}) AS wanted WHERE day.league_id = %s AND day.number IN {}
"""


def of_some(league: int, days: Collection[int], players: Sequence[str]) -> list[tuple[date, Ladder]]:
    """On the days of play with these numbers, in order, and with only these players."""
    stored = RatedDay.objects.filter(league=league, number__in=days).order_by("number")
    found = {number: (day, _read_ladder(fit)) for number, day, fit in stored.values_list("number", "day", "ladder")}
    for some in chunks(players, PLAYERS_AT_ONCE) if found else ():
        sql = _SKILLS.format(", ".join(["(%s)"] * len(some)), marks(len(found)))
        for number, player, skill in fetch(sql, [*map(bytes.fromhex, some), league, *found]):
            if skill:
                found[number][1].skills[player.hex()] = read_skill(skill)
    return list(found.values())


@lru_cache(16)
def _kept(digest: bytes) -> dict[str, Ratings]:
    return {}


def whole(league: int, day: int, players: Iterable[str]) -> Ratings:
    """A new game changes no earlier day, so they are kept by the day's digest. `players` are in order of joining."""
    stored = RatedDay.objects.filter(league=league, number=day).values_list("ladder", flat=True).first()
    kept = _kept(digest := digest_in(stored) if stored else b"")
    if "ratings" in kept:
        return kept["ratings"]
    ratings = Ratings(next((ladder for _, ladder in of_some(league, [day], list(players))), Ladder()))
    if digest_of(ratings.ladder) == digest:  # or the league is being rated again
        kept["ratings"] = ratings
    return ratings
