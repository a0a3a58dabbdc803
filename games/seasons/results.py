"""Games that nobody scored live: only the result is entered."""

from collections.abc import Sequence
from datetime import date, datetime, time
from hashlib import sha256
from typing import NamedTuple

from django.utils import timezone
from msgspec import json

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.seasons.models import FIRST_DAY
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.store.service.results import placings
from games.store.service.starting import once, store_result


class Result(NamedTuple):
    """`day` is by the league's clock, and today if none. Sent again with the same `key`, a result is stored once."""

    names: Sequence[str]
    scores: Sequence[int | None]
    ranks: Sequence[int | None]
    day: date | None = None
    key: str | None = None

    def stored_in(self, league: League) -> Game | None:
        return league.games.filter(origin=self.origin).first() if self.key else None

    @property
    def origin(self) -> str | None:
        return sha256(json.encode(("result", self))).hexdigest() if self.key else None


def enter_result(league: League, caller: Caller, result: Result) -> Game:
    placed, played_at = placings(result.names, result.scores, result.ranks), _moment(league, result.day)

    def store() -> Game:
        return store_result(league, caller, result.names, placed, played_at, result.origin)

    return once(league, result.origin, store)


def _moment(league: League, day: date | None) -> datetime:
    """An earlier day's game is put at noon, which is on that day whatever the clocks did."""
    now = timezone.localtime(timezone=league.zone)
    if day is None or day == now.date():
        return now
    if not FIRST_DAY <= day < now.date():
        raise Rejected("bad_date", f"A result’s date must be from {FIRST_DAY.year} to today.")
    return datetime.combine(day, time(12), league.zone)
