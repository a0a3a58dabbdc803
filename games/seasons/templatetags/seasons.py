from decimal import Decimal

from django import template

from games.leagues.models import League
from games.seasons.models import Round
from games.seasons.standings import Standings, as_figure, standings
from games.store.log.models import Game

register = template.Library()


@register.filter
def figure(value: float | Decimal) -> str:
    return as_figure(float(value))


@register.filter
def signed(value: float | None) -> str:
    return "–" if value is None else as_figure(value, signed=True)


@register.simple_tag
def round_of(game: Game) -> Round | None:
    return Round.objects.select_related("season").filter(fixtures__game=game).first()


@register.simple_tag
def running_seasons(league: League) -> list[Standings]:
    return [standings(season) for season in league.seasons.filter(ended=False, playoff_of=None)[:3] if not season.over]
