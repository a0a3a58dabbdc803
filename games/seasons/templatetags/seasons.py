from decimal import Decimal

from django import template

from games.leagues.models import League
from games.seasons.ranking import reasons
from games.seasons.standings import Standings, standings

register = template.Library()


@register.filter
def figure(value: float | Decimal) -> str:
    return reasons.figure(float(value))


@register.filter
def signed(value: float | None) -> str:
    return "–" if value is None else reasons.figure(value, signed=True)


@register.simple_tag
def running_seasons(league: League) -> list[Standings]:
    return [standings(season) for season in league.seasons.filter(ended=False)[:3] if not season.over]
