"""A season's table as people read it: the kept count, with today's names and today's disputes."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from games.seasons.counting import Count, games_of, results_of
from games.seasons.keeping import count_of
from games.seasons.models import Season
from games.seasons.ranking.places import Place
from games.seasons.ranking.reasons import explain, in_doubt
from games.seasons.ranking.tally import Tally
from games.seasons.schedule import PERSON, entrants_of
from games.store.log.models import Game, Status
from games.store.projector.models import Seat


@dataclass
class Row:
    place: Place
    name: str
    reason: str
    provisional: bool
    withdrawn: bool

    def _times(self, *kinds: str) -> int:
        return sum(self.place.outcomes.get(kind, 0) for kind in kinds)

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def wins(self) -> int:
        return self._times("win")

    @property
    def draws(self) -> int:
        return self._times("draw")

    @property
    def losses(self) -> int:
        return self._times("second", "third", "loss")

    @property
    def byes(self) -> int:
        return self._times("bye", "walkover")


@dataclass
class Standings:
    season: Season
    count: Count
    rows: list[Row]
    disputed: list[Game]

    @property
    def has_results(self) -> bool:
        return bool(self.count.games) or (not self.season.old_ranking and any(row.byes for row in self.rows))

    @property
    def kings(self) -> list[Row]:
        """More than one where nothing parts them. Like the rest of the table, it follows later corrections."""
        if not self.season.over or not self.has_results:
            return []
        final = len(self.count.rounds) if self.season.is_knockout else -1
        return [row for row in self.rows if row.place.rank == 1 and row.place.reached > final]


def standings(season: Season) -> Standings:
    count = count_of(season)
    players = season.league.players.filter(pk__in=[place.player for place in count.places])
    names = dict(players.values_list("pk", "name"))
    reasons = explain(count.places, names, len(count.rounds) if season.is_knockout else 0)
    disputed = _disputed(season)
    doubtful = _doubtful(season, count, disputed) if disputed else set()
    entrants = entrants_of(season)
    gone = {each.person.pk for each in entrants} - {each.person.pk for each in entrants if not each.withdrawn}
    rows = [
        Row(place, names[place.player], reason, place.player in doubtful, place.player in gone)
        for place, reason in zip(count.places, reasons, strict=True)
    ]
    return Standings(season, count, rows, disputed)


def _disputed(season: Season) -> list[Game]:
    """A void game is among them, since the ruling may be overturned."""
    # Asked in two steps, so that the database starts from the league's few disputed games.
    games = list(season.league.games.filter(disputed=True).values_list("pk", flat=True))
    return list(games_of(season).filter(pk__in=games).exclude(status=Status.PLAYING).order_by("pk")) if games else []


def _doubtful(season: Season, count: Count, disputed: list[Game]) -> set[UUID]:
    games = Game.objects.filter(pk__in=[game.pk for game in disputed])
    stakes = Counter(Seat.objects.filter(game__in=games).values_list(PERSON, flat=True))
    if season.is_knockout:
        earliest = min((place.reached for place in count.places if place.player in stakes), default=0)
        return {place.player for place in count.places if place.reached >= earliest}
    tally = Tally(season.points)
    for _, finishes in results_of(games):
        tally.add_game(finishes)
    return in_doubt(count.places, tally, stakes, season.parted_by)
