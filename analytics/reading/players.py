"""How players stand: their totals, their ratings over time, and who finishes ahead of whom."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from operator import neg
from typing import NamedTuple
from uuid import UUID

from msgspec import UNSET, Struct, UnsetType

from analytics.facts.tally import Tally, box_score
from analytics.models import RatedDay
from analytics.ratings.ladder import Rating
from analytics.reading import ladders, totals
from analytics.reading.league import Scope
from analytics.reading.measures import FEWEST_MEETINGS, Figure, rate
from games.engine.rules.table import Box


class PlayerTotals(Struct):
    """`chances` is by name: the probability of finishing ahead of that player, as of the last day chosen.

    `box` covers `recorded_games` in full, and the recorded part of `partial_games`, which ended with the score alone.
    """

    id: UUID
    name: str
    games: int
    wins: int
    draws: int
    losses: int
    circle: int
    rating: float
    deviation: float
    provisional: bool
    box: Box
    recorded_games: int
    partial_games: int
    chances: dict[str, float] | UnsetType = UNSET


class LeagueTotals(Struct):
    """`behind` is true while some change to the log has yet to reach these figures."""

    players: list[PlayerTotals]
    behind: bool
    games_left_out: int


def player_totals(scope: Scope, player: str, tally: Tally, rating: Rating) -> PlayerTotals:
    counts = tally.of("result")
    games, wins, draws, losses, circle = (counts[name] for name in ("games", "wins", "draws", "losses", "circle"))
    rated = round(rating.value, 4), round(rating.deviation, 4), rating.provisional
    box = box_score(tally), tally.of("played")["games"], tally.of("partial")["games"]
    return PlayerTotals(UUID(player), scope.stats.name(player), games, wins, draws, losses, circle, *rated, *box)


MOST_AT_ONCE = 200


def _by_rating(scope: Scope, players: set[str], most: int | None) -> list[str]:
    """At least the first `most`, by name where their rounded ratings are equal. Only their names are read."""
    ratings = scope.ratings
    values = dict(zip(ratings.ranking.players, ratings.ranking.values, strict=True))
    values |= {player: ratings[player].value for player in players.difference(values)}  # counted, and not yet rated
    order = sorted(filter(players.__contains__, values), key=values.__getitem__, reverse=True)
    end = len(order[:most])
    while end < len(order) and round(values[order[end]], 4) == round(values[order[end - 1]], 4):
        end += 1
    names = scope.stats.names.read(order[:end])
    return sorted(order[:end], key=lambda player: (-round(values[player], 4), names[player]))


def league_totals(scope: Scope, with_chances: bool = False, page: slice = slice(None)) -> LeagueTotals:
    """The players who have finished a game, the highest rated first. Chances are against those on every page."""
    stats, ratings = scope.stats, scope.ratings
    order = _by_rating(scope, totals.players_in(scope, scope.opponent), None if with_chances else page.stop)
    shown = order[page]
    tallies = totals.by_player(scope, among=shown if len(shown) <= MOST_AT_ONCE else totals.EACH)
    players = [player_totals(scope, who, tallies[who], ratings[who]) for who in shown]
    for who, player in zip(shown, players, strict=True) if with_chances else ():
        player.chances = {
            stats.name(other): round(scope.ladder.chance(who, other), 9) for other in order if other != who
        }
    return LeagueTotals(players, stats.backlog.stale, stats.backlog.failed)


MOST_POINTS = 60


def place_of(scope: Scope, player: str) -> tuple[int, int] | None:
    """Their place by rating, and of how many. Provisional ratings have none."""
    rating = scope.ratings[player]
    if rating.provisional:
        return None
    ranking = scope.ratings.ranking
    return 1 + bisect_left(ranking.values, -rating.value, hi=ranking.settled, key=neg), ranking.settled


def rating_history(scope: Scope, players: Sequence[str]) -> list[tuple[date, dict[str, Rating]]]:
    """Their ratings on evenly spaced days of play up to the last, from when any of them has one."""
    days = RatedDay.objects.filter(league=scope.stats.league)
    numbers = days.filter(scope.on_days()).values_list("number", flat=True)
    first, last = numbers.order_by("day").first(), numbers.order_by("-day").first()
    if first is None or last is None or not scope.stats.progress.games:
        return []
    picked = {first + (last - first) * step // (MOST_POINTS - 1) for step in range(MOST_POINTS)}
    found = ladders.of_some(scope.stats.league.pk, picked, players)
    return [(day, ladder.ratings()) for day, ladder in found if ladder.skills]


class Meetings(NamedTuple):
    pairs: int = 0
    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def figure(self) -> Figure:
        return rate(self.ahead, self.pairs)

    @property
    def reversed(self) -> "Meetings":
        return self._replace(ahead=self.behind, behind=self.ahead)

    def __str__(self) -> str:
        return f"{self.ahead}–{self.level}–{self.behind}"


def meetings(tally: Tally) -> dict[str, Meetings]:
    """By opponent, the most often met first."""
    rows = sorted(tally.rivals.items(), key=lambda row: (-row[1][0], row[0]))
    return {opponent: Meetings(*counts) for opponent, counts in rows}


def favourite(met: dict[str, Meetings]) -> str | None:
    beaten = [other for other, each in met.items() if each.pairs >= FEWEST_MEETINGS and each.ahead > each.behind]
    return max(beaten, key=lambda other: met[other].figure.low or 0, default=None)


def nemesis(met: dict[str, Meetings]) -> str | None:
    return favourite({other: each.reversed for other, each in met.items()})
