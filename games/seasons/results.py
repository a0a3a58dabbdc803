"""Games that nobody scored live: only the result is entered."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from django.utils import timezone

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.seasons.models import FIRST_DAY
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.store.service.results import placings
from games.store.service.starting import store_result


class Result(NamedTuple):
    """`day` is by the league's clock, and today if none."""

    names: Sequence[str]
    scores: Sequence[int | None]
    ranks: Sequence[int | None]
    day: date | None = None


def enter_result(league: League, caller: Caller, result: Result) -> Game:
    placed, played_at = placings(result.names, result.scores, result.ranks), _moment(league, result.day)
    return store_result(league, caller, result.names, placed, played_at)


def _moment(league: League, day: date | None) -> datetime:
    """An earlier day's game is put at noon, which is on that day whatever the clocks did."""
    now = timezone.localtime(timezone=league.zone)
    if day is None or day == now.date():
        return now
    if not FIRST_DAY <= day < now.date():
        raise Rejected("bad_date", f"A result’s date must be from {FIRST_DAY.year} to today.")
    return datetime.combine(day, time(12), league.zone)
