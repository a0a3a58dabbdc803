"""What every page of a league's statistics needs: its ratings and its players' names.

They grow with the players, so a process unpacks them once for each edition of the statistics, and pages share them.
"""

from functools import cached_property, lru_cache

from django.db.models import TextField
from django.db.models.functions import Cast

from analytics.models import StatsState
from analytics.ratings.ladder import Ratings
from analytics.ratings.progress import Progress, read_progress
from games.leagues.models import Player
from games.leagues.readers import as_member, short_names


class Edition:
    """Players are known by the hex of their id. Each part is read when it is first wanted, and nobody may change it."""

    def __init__(self, league: int, readable: bool, short: bool) -> None:
        self._league, self._readable, self._short = league, readable, short

    @cached_property
    def progress(self) -> Progress:
        stored = StatsState.objects.filter(pk=self._league).values_list("progress", flat=True)
        return read_progress(found) if self._readable and (found := stored.first()) else Progress()

    @cached_property
    def ratings(self) -> Ratings:
        return Ratings(self.progress.ladder)

    @cached_property
    def names(self) -> dict[str, str]:
        return self.names_now()

    def names_now(self) -> dict[str, str]:
        """For the reader that it was made for, whoever is reading by now."""
        # Ids are read as text, since parsing each would be most of the cost.
        columns = Cast("id", TextField()), "short_name" if self._short else "name"
        with as_member():
            players = Player.objects.filter(league=self._league).values_list(*columns)
            return {player.replace("-", ""): name for player, name in players}


def edition_of(league: int, state: StatsState | None, readable: bool) -> Edition:
    if state and state.edition:
        return _kept(league, readable, state.edition, short_names())
    return Edition(league, readable, short_names())


@lru_cache(8)
def _kept(league: int, readable: bool, edition: str, short: bool) -> Edition:
    return Edition(league, readable, short)
