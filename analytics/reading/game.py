"""One game's statistics."""

from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists

from analytics.facts.chances import Curve, curve_of
from analytics.facts.game import GameFacts, facts_of, read_facts
from analytics.facts.tally import Tally, tally_of
from analytics.models import NOTHING, Counted, RatedGame, StatsState
from analytics.pipeline.method import METHOD
from games.access.lookup import sees_league
from games.catalogue.naming import later_names
from games.store.log.models import Game
from games.store.projector import tables
from games.store.service.callers import Caller


class GameStats(NamedTuple):
    facts: GameFacts
    counted: bool  # whether this version of the game is in the league's figures

    def tallies(self, seats: int) -> list[Tally]:
        return [tally_of(seen for seen in self.facts.observations if seen.seat == seat) for seat in range(seats)]


def game_stats(game: Game) -> GameStats:
    """A game that is in play, void or not yet counted has nothing stored, so it is read from its log."""
    current = Counted.objects.filter(pk=game.pk, version=game.version)
    state = StatsState.objects.filter(pk=game.league_id, method=METHOD).exclude(shown=NOTHING)
    if stored := current.filter(Exists(state)).values_list("facts", flat=True).first():
        return GameStats(read_facts(stored), True)
    return GameStats(facts_of(tables.line(game, game.version), later_names(game)), False)


def game_chances(game: Game) -> Curve:
    return _curve(game, game.head)


@lru_cache(32)
def _curve(game: Game, head: str) -> Curve:
    return curve_of(tables.line(game, game.version))


def rating_changes(game: Game, stats: GameStats, caller: Caller) -> list[tuple[float, float]]:
    """Each seat's rating before the game and after it. Ratings are the league's, which a link does not open."""
    if not stats.counted or not sees_league(caller, game.league):
        return []
    return [(before, after) for rated in RatedGame.objects.filter(pk=game.pk) for before, after in rated.ratings]
