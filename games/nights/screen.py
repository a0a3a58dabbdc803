"""What the big screen adds on a match night: the draw, every table and the standings. Live scores are the venue's."""

from functools import lru_cache
from time import time

from msgspec import Struct

from games.leagues.readers import short_names
from games.nights import attendance, board, hall
from games.nights.board import NightTable
from games.nights.models import Night
from games.seasons.standings import standings
from games.venue.clocks import ClockFace


class ScreenPlace(Struct):
    rank: int
    name: str
    points: float


class Screen(Struct):
    """With no night on, it has only a `version`. `here` is filled in until there is a draw to show."""

    version: str
    season: str | None = None
    heading: str = ""
    clock: ClockFace | None = None
    begun: bool = False
    here: list[str] = []
    tables: list[NightTable] = []
    standings: list[ScreenPlace] = []
    kings: list[str] = []


def tag(night: Night | None) -> str:
    """Differs whenever `state` would, but for a change of name."""
    return night.stamp.hex[:16] + "s" * short_names() if night else "none"


def state(night: Night | None) -> Screen:
    return _state(night, tag(night), int(time())) if night else Screen(tag(night))


@lru_cache(16)
def _state(night: Night, version: str, second: int) -> Screen:
    """Made once for all who ask within the same second, which keeps its clocks right."""
    tables, table = hall.tables(night), standings(night.chosen)
    called = [each.match for each in tables]
    if night.season.is_casual:
        tables = [each for each in tables if not each.match.settled]
    here = [row.player.person.name for row in attendance.by_person(night).values() if row.here] if not tables else []
    return Screen(
        *(version, night.season.name, board.heading(called), hall.round_clock(night)),
        begun=night.clock_started or any(match.game for match in called) or not night.minutes,
        here=sorted(here, key=str.casefold),
        tables=[board.table_shown(each) for each in tables],
        standings=[ScreenPlace(row.place.rank, row.name, row.place.points) for row in table.rows if table.has_results],
        kings=[row.name for row in table.kings],
    )
