"""Ratings as they stood at the end of past days."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from analytics.models import RatedDay
from analytics.ratings.ladder import Rating
from analytics.reading.league import Scope, read_ladder

MOST_POINTS = 60


def ratings_at_end(scope: Scope) -> dict[str, Rating]:
    """Whoever had not played by then has a newcomer's rating."""
    newcomer = scope.ladder.ratings([""])[""]
    return defaultdict(lambda: newcomer, scope.ladder.ratings())


def history(scope: Scope, players: Sequence[str]) -> list[tuple[date, dict[str, Rating]]]:
    """Their ratings on evenly spaced days of play up to the last, from when any of them has one."""
    days = RatedDay.objects.filter(league=scope.stats.league)
    numbers = days.filter(scope.on_days()).values_list("number", flat=True)
    first, last = numbers.order_by("day").first(), numbers.order_by("-day").first()
    if first is None or last is None or not scope.stats.progress.games:
        return []
    picked = {first + (last - first) * step // (MOST_POINTS - 1) for step in range(MOST_POINTS)}
    rows = days.filter(number__in=picked).order_by("number").values_list("day", "ladder")
    ladders = ((day, read_ladder(ladder)) for day, ladder in rows)
    return [(day, each.ratings(rated)) for day, each in ladders if (rated := [*filter(each.skills.get, players)])]
