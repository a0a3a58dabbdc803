"""What every page of a league's statistics needs: its ratings and its players' names.

They grow with the players, so a process reads what is asked for once in each edition, and pages share it.
"""

from collections.abc import Collection
from functools import cached_property, lru_cache

from analytics.models import StatsState
from analytics.pipeline.writes import marks
from analytics.ratings.ladder import Ladder, Ratings
from analytics.ratings.progress import Progress
from analytics.ratings.published import read_published
from games.leagues.readers import short_names
from games.store.log.sql import fetch

FEW_NAMES, MANY_NAMES = 8, 500

# Ids are read as text, since parsing each would be most of the cost.
_NAMES = "SELECT replace(CAST(id AS text), '-', ''), {} FROM leagues_player WHERE "


class Names(dict[str, str]):
    """Those read so far, for the reader that it was made for, whoever is reading by now.

    A page that asks for more than a few, one by one, gets them all.
    """

    def __init__(self, league: int, short: bool) -> None:
        self._league, self._sql, self._missed = league, _NAMES.format("short_name" if short else "name"), 0

    def read(self, players: Collection[str] | None = None) -> "Names":
        """These players' names, or everyone's, in one query."""
        wanted = [player for player in players or () if player not in self]
        if players is None or len(wanted) > MANY_NAMES:
            self.update(fetch(f"{self._sql}league_id = %s", [self._league]))
        elif wanted:  # `+ 0`, or SQLite goes through all of the league's players
            self.update(fetch(f"{self._sql}league_id + 0 = %s AND id IN {marks(len(wanted))}", [self._league, *wanted]))
        return self

    def __missing__(self, player: str) -> str:
        self._missed += 1
        return self.read([player] if self._missed <= FEW_NAMES else None).setdefault(player, "A former player")


class Edition:
    """Players are known by the hex of their id. Each part is read when it is first wanted, and nobody may change it."""

    def __init__(self, league: int, readable: bool, short: bool) -> None:
        self._league, self._readable, self.names = league, readable, Names(league, short)

    @cached_property
    def rated(self) -> tuple[Progress, Ratings]:
        stored = StatsState.objects.filter(pk=self._league).values_list("progress", flat=True)
        if self._readable and (found := stored.first()):
            return read_published(found)
        return Progress(), Ratings(Ladder())


def edition_of(league: int, state: StatsState | None, readable: bool) -> Edition:
    if state and state.edition:
        return _kept(league, readable, state.edition, short_names())
    return Edition(league, readable, short_names())


@lru_cache(8)
def _kept(league: int, readable: bool, edition: str, short: bool) -> Edition:
    return Edition(league, readable, short)
