"""The days on which a league finished games, by its own clock. Each has a recap."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet

from games.leagues.models import League
from games.seasons.models import FIRST_DAY, LAST_DAY
from games.store.log.models import Game, Status


def start_of(day: date, league: League) -> datetime:
    return datetime.combine(day, time.min, league.zone)


def end_of(day: date, league: League) -> datetime:
    return start_of(day + timedelta(1), league)


def _finished(league: League, first: date, last: date) -> QuerySet[Game]:
    first, last = max(first, FIRST_DAY), min(last, LAST_DAY)
    if first > last:
        return Game.objects.none()
    span = {"played_at__gte": start_of(first, league), "played_at__lt": end_of(last, league)}
    return league.games.filter(status=Status.FINISHED, **span)


def games_on(league: League, day: date) -> QuerySet[Game]:
    return _finished(league, day, day).order_by("played_at", "pk")


def _day_of_first(games: QuerySet[Game], league: League) -> date | None:
    moment = games.values_list("played_at", flat=True).first()
    return moment.astimezone(league.zone).date() if moment else None


def day_before(league: League, day: date = date.max) -> date | None:
    """The last day of play before this one or, with none given, the latest."""
    earlier = _finished(league, FIRST_DAY, max(day, FIRST_DAY) - timedelta(1))
    return _day_of_first(earlier.order_by("-played_at"), league)


def day_after(league: League, day: date) -> date | None:
    return _day_of_first(_finished(league, min(day, LAST_DAY) + timedelta(1), LAST_DAY).order_by("played_at"), league)


def days_before(league: League, day: date = date.max) -> Iterator[date]:
    """The latest first. Each is one step down an index, where grouping by day would read every game."""
    while found := day_before(league, day):
        yield (day := found)


def in_words(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"
