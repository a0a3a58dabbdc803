"""What a player or a league most wants to know, picked from the statistics."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from operator import mul
from typing import NamedTuple

from django.db.models import F, QuerySet

from analytics.facts.chances import CERTAIN
from analytics.facts.tally import Tally
from analytics.models import Appearance, Counted, RatedDay, RatedGame
from analytics.ratings.ladder import POINTS
from analytics.reading.games import at_tables, latest
from analytics.reading.league import Scope
from analytics.reading.measures import FEWEST_TO_IMPROVE, MEASURES, RECENT_NIGHTS, Figure, Measure
from analytics.reading.players import Meetings
from games.store.log.models import Game, Status

SKILLS = ("flip_rate", "battle_flip_rate", "attack_success", "defense_success", "confrontations_won")
DEEPEST_SHARE = 0.7  # a comeback is from no more than this much of an even chance
GAMES_SEARCHED = 200


class Skill(NamedTuple):
    """`edge` is how far they are above the league, as a share of the way to the end of their own interval."""

    measure: Measure
    own: Figure
    league: Figure
    edge: float


def skills(own: Tally, league: Tally) -> list[Skill]:
    """Those that they have a large enough sample of, the best first. Without moves there is only the score."""
    found = [skill for key in SKILLS if (skill := _skill(MEASURES[key], own, league))]
    return sorted(found or filter(None, [_skill(MEASURES["circle"], own, league)]), key=lambda skill: -skill.edge)


def _skill(measure: Measure, own: Tally, league: Tally) -> Skill | None:
    figure, usual = measure.of(own), measure.of(league)
    if figure.sample < measure.minimum or figure.low is None or figure.high is None:
        return None
    reach = (figure.high - figure.low) / 2 or 1
    return Skill(measure, figure, usual, ((figure.value or 0) - (usual.value or 0)) / reach)


def rival(met: dict[str, Meetings]) -> str | None:
    """Whom they have traded the most wins with, and then met most often. One meeting makes no rival."""
    again = [other for other, each in met.items() if each.pairs > 1]
    return max(again, key=lambda other: (min(met[other].ahead, met[other].behind), met[other].pairs), default=None)


class Climb(NamedTuple):
    player: str
    gain: float
    games: int
    since: date  # the day of play that it is measured from the end of


def climbers(scope: Scope, among: Collection[str]) -> list[Climb]:
    """Those who gained a point or more, the most first. Both ends are weighted as now, so a new fit moves nobody."""
    days = RatedDay.objects.filter(scope.on_days(), league=scope.stats.league).order_by("-day")
    numbers = list(days.values_list("number", flat=True)[: RECENT_NIGHTS + 1])
    if len(numbers) < 2 or not (start := days.filter(number=numbers[-1]).values_list("day").first()):
        return []
    then, now = scope.stats.ratings_on(numbers[-1]).ladder.skills, scope.ladder.skills
    weights, ranking, found = scope.ladder.weights(), scope.ratings.ranking, []
    for player, games in zip(ranking.players, ranking.games, strict=True):
        if (was := then.get(player)) and games - was.games >= FEWEST_TO_IMPROVE and player in among:
            gain = POINTS * (sum(map(mul, weights, now[player].mu)) - sum(map(mul, weights, was.mu)))
            if gain >= 1:
                found.append(Climb(player, gain, games - was.games, start[0]))
    joined = {player: at for at, player in enumerate(now)}
    return sorted(found, key=lambda climb: (-climb.gain, joined[climb.player]))


class BestGame(NamedTuple):
    """`why` is "comeback", "close", "upset" or "latest". `value` is the lowest chance, the margin or the rating gap."""

    game: Game
    day: date
    places: list[tuple[str, int]]
    why: str
    value: int


def best_game(scope: Scope) -> BestGame | None:
    """Of the latest day of play within the filters."""
    day = latest(scope, "").values_list("day", flat=True).first()
    if not day:
        return None
    that_day = replace(scope, since=day, until=day)
    games = at_tables(Counted.objects.filter(that_day.at_times(), league=scope.stats.league), scope)
    for game, why, value in _candidates(games):
        # A game that has just been reopened may be hidden from the reader.
        if row := Counted.objects.filter(pk=game, game__status=Status.FINISHED).select_related("game").first():
            return BestGame(row.game, day, [(player, rank) for player, rank in row.places], why, value)
    return None


def _candidates(games: QuerySet[Counted]) -> Iterator[tuple[int, str, int]]:
    seats = Appearance.objects.filter(game__in=games.values("game"))
    # Against an even chance, or a table of four would nearly always have it.
    deep = seats.annotate(share=(CERTAIN - F("comeback")) * F("size")).filter(share__lte=DEEPEST_SHARE * CERTAIN)
    for game, comeback in deep.order_by("share", "game_id").values_list("game", "comeback")[:1]:
        yield game, "comeback", CERTAIN - comeback
    won = seats.filter(margin__gt=0).order_by("margin", "-circle", "game_id")
    for game, margin in won.values_list("game", "margin")[:1]:
        yield game, "close", margin
    places = dict(games.order_by("-played_at", "-game_id").values_list("game", "places")[:GAMES_SEARCHED])
    upsets = []
    for game, ratings in RatedGame.objects.filter(pk__in=places).values_list("game", "ratings"):
        winners = [before for (_, rank), (before, _) in zip(places[game], ratings, strict=False) if rank == 1]
        if len(winners) == 1 and (gap := round(max(before for before, _ in ratings) - winners[0])):
            upsets.append((gap, game))
    for gap, game in sorted(upsets)[-1:]:
        yield game, "upset", gap
    for game in places:
        yield game, "latest", 0
