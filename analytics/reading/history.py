"""Ratings as they stood at the end of past days."""

from collections import defaultdict
from datetime import date

from msgspec import msgpack

from analytics.models import RatedDay
from analytics.ratings.ladder import Ladder, Rating
from analytics.reading.league import Scope

MOST_POINTS = 60

_read = msgpack.Decoder(dict[str, Rating]).decode


def ratings_at_end(scope: Scope) -> dict[str, Rating]:
    """Whoever had not played by then has a newcomer's rating."""
    stats, ratings = scope.stats, scope.stats.ratings
    if scope.until and stats.progress.last_day and scope.until < stats.progress.last_day:
        days = RatedDay.objects.filter(league=stats.league, day__lte=scope.until).order_by("-day")
        ratings = next(map(_read, days.values_list("ratings", flat=True)[:1]), {})
    newcomer = Ladder(losses=stats.progress.ladder.losses).ratings([""])[""]
    return defaultdict(lambda: newcomer, ratings)


def history(scope: Scope) -> list[tuple[date, dict[str, Rating]]]:
    """Evenly spaced days of play, always with the first and the last."""
    days = RatedDay.objects.filter(league=scope.stats.league)
    numbers = days.filter(scope.on_days()).values_list("number", flat=True)
    first, last = numbers.order_by("day").first(), numbers.order_by("-day").first()
    if first is None or last is None or not scope.stats.readable:
        return []
    picked = {first + (last - first) * step // (MOST_POINTS - 1) for step in range(MOST_POINTS)}
    rows = days.filter(number__in=picked).order_by("number").values_list("day", "ratings")
    return [(day, _read(ratings)) for day, ratings in rows]
