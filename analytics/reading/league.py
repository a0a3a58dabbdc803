"""A league's statistics as they stand, and the part of them that the filters pick."""

from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q
from django.http import Http404

from analytics.models import NOTHING, RatedDay, StatsState
from analytics.pipeline import work
from analytics.pipeline.counting import EARLIEST, LATEST
from analytics.pipeline.method import METHOD
from analytics.pipeline.rollups import ALL_TIME, EVERYONE
from analytics.ratings.ladder import Ladder, Ratings
from analytics.ratings.progress import Progress
from analytics.reading import ladders, periods
from analytics.reading.edition import edition_of
from games.leagues.models import League
from games.seasons.models import Season
from games.store.log.models import Game


class Backlog(NamedTuple):
    stale: bool
    afresh: bool
    waiting: int
    failed: int


class LeagueStats:
    """Players are known by the hex of their id."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.state = StatsState.objects.defer("progress").filter(pk=league.pk).first()
        self.readable = bool(self.state and self.state.method == METHOD and self.state.shown != NOTHING)
        self.edition = edition_of(league.pk, self.state, self.readable)
        self.names = self.edition.names
        self._people: dict[UUID, str] = {}

    @property
    def progress(self) -> Progress:
        return self.edition.rated[0]

    @cached_property
    def seasons(self) -> dict[UUID, Season]:
        return {season.pk: season for season in self.league.seasons.all()}

    def person(self, player: UUID | None) -> str:
        """The player that this one is merged into, or else themselves. With no player, everyone."""
        if player is None:
            return EVERYONE
        if player not in self._people:
            if not (found := self.league.players.filter(pk=player).values_list("merged_into")):
                raise Http404("This league has no such player.")
            self._people[player] = (found[0][0] or player).hex
        return self._people[player]

    def scope(
        self,
        season: UUID | None = None,
        opponent: UUID | None = None,
        size: int | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> "Scope":
        """A season is its dates. Other dates narrow it further."""
        chosen = self.seasons.get(season) if season else None
        if season and not chosen:
            raise Http404("This league has no such season.")
        if chosen:
            since = max(since or date.min, chosen.starts_on)
            until = min(filter(None, (until, chosen.ends_on)), default=None)
        return Scope(self, self.person(opponent), size, since, until, chosen)

    @property
    def ratings(self) -> Ratings:
        return self.edition.rated[1]

    def ratings_on(self, day: int) -> Ratings:
        """At the end of the day of play with that number. Nobody may change them."""
        return ladders.whole(self.league.pk, day, self.ratings)

    def name(self, player: str) -> str:
        return self.names[player]

    @cached_property
    def backlog(self) -> Backlog:
        jobs, state = work.count_games.jobs.filter(group=self.league.pk), self.state
        games = jobs.aggregate(
            waiting=Count("key", distinct=True, filter=Q(error="")), failed=Count("pk", filter=~Q(error=""))
        )
        afresh = bool(state and (state.wanted != state.shown or not self.readable))
        return Backlog(afresh or games["waiting"] > 0 or bool(state and not state.rated), afresh, **games)

    def failures(self) -> list[tuple[Game, str]]:
        return work.failures(work.failed(self.league.pk)[:10])


@dataclass(frozen=True)
class Scope:
    """Days are the league's own, and both ends count."""

    stats: LeagueStats
    opponent: str = EVERYONE
    size: int | None = None
    since: date | None = None
    until: date | None = None
    season: Season | None = None

    @cached_property
    def ratings(self) -> Ratings:
        """As they stood at the end of the last day chosen."""
        if not self.until or self.until >= (self.stats.progress.last_day or date.min):
            return self.stats.ratings
        days = RatedDay.objects.filter(league=self.stats.league, day__lte=self.until).order_by("-day")
        day = days.values_list("number", flat=True).first()
        return Ratings(Ladder()) if day is None else self.stats.ratings_on(day)

    @property
    def ladder(self) -> Ladder:
        return self.ratings.ladder

    def periods(self, coarsest: int | None = None) -> list[str]:
        first, last = self.stats.progress.first_day, self.stats.progress.last_day
        since, until = self.since or date.min, self.until or date.max
        if coarsest is None and since <= (first or date.min) and until >= (last or date.max):
            return [ALL_TIME]
        if not first or not last:
            return []
        return periods.cover(since, until, first, last, periods.YEAR if coarsest is None else coarsest)

    def on_days(self) -> Q:
        return Q(day__range=(self.since or date.min, self.until or date.max))

    def at_times(self) -> Q:
        """The same days, as a range that an index on `played_at` serves."""
        within, zone = Q(), self.stats.league.zone
        if self.since and self.since > EARLIEST.date():
            within &= Q(played_at__gte=datetime.combine(min(self.since, LATEST.date()), time.min, zone))
        if self.until and self.until < LATEST.date():
            last = time.max.replace(fold=1)  # where clocks go back at midnight, the day's last hour comes twice
            within &= Q(played_at__lte=datetime.combine(max(self.until, EARLIEST.date()), last, zone))
        return within
