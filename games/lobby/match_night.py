"""A game counts for a scheduled season only through its fixture, so on match night the lobby leads there."""

from django.db.models import QuerySet
from django.utils import timezone

from games.leagues.models import League
from games.seasons.models import Season


def seasons_tonight(league: League) -> QuerySet[Season]:
    return league.seasons.filter(ended=False, rounds__night=timezone.localdate(timezone=league.zone)).distinct()
