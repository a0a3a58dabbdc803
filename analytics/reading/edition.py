"""What every page of a league's statistics needs: its ratings and its players' names.

They grow with the players, so a process unpacks them once for each edition of the statistics, and pages share them.
"""

from functools import cached_property, lru_cache
from html import escape

from django.db.models import TextField
from django.db.models.functions import Cast

from analytics.models import StatsState
from analytics.ratings.ladder import Ratings
from analytics.ratings.progress import Progress, read_progress
from games.leagues.models import Player
from games.leagues.readers import short_names


class Edition:
    """Players are known by the hex of their id. Nobody may change what it holds."""

    def __init__(self, league: int, readable: bool) -> None:
        stored = StatsState.objects.filter(pk=league).values_list("progress", flat=True).first() if readable else None
        self.progress = read_progress(stored) if stored else Progress()
        self.names, self.ratings = names_of(league), Ratings(self.progress.ladder)

    @cached_property
    def options(self) -> str:
        """Those who have a rating, for a <select>. A template would take a tenth of a millisecond over each."""
        named = sorted(
            ((self.names.get(player, ""), player) for player in self.ratings), key=lambda each: each[0].casefold()
        )
        return "".join(f'<option value="{_dashed(player)}">{escape(name)}</option>' for name, player in named)


def _dashed(id: str) -> str:
    return f"{id[:8]}-{id[8:12]}-{id[12:16]}-{id[16:20]}-{id[20:]}"


def names_of(league: int) -> dict[str, str]:
    # As text, since parsing each id would be most of the cost.
    players = Player.objects.filter(league=league).values_list(Cast("id", TextField()), "name")
    return {player.replace("-", ""): name for player, name in players}


def edition_of(league: int, state: StatsState | None, readable: bool) -> Edition:
    if state and state.edition:
        return _kept(league, readable, state.edition, short_names())
    return Edition(league, readable)


@lru_cache(8)
def _kept(league: int, readable: bool, edition: str, short: bool) -> Edition:
    return Edition(league, readable)
