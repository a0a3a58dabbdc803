"""What `slamopolis stats` prints, and the API gives for a league."""

from uuid import UUID

from msgspec import UNSET, Struct, UnsetType

from analytics.facts.tally import Tally, box_score
from analytics.ratings.ladder import Rating
from analytics.reading import history, totals
from analytics.reading.league import Scope
from games.engine.rules.table import Box


class PlayerTotals(Struct):
    """`chances` is by name: the probability of finishing ahead of that player, as of the last day chosen."""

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
    chances: dict[str, float] | UnsetType = UNSET


class LeagueTotals(Struct):
    """`behind` is true while some change to the log has yet to reach these figures."""

    players: list[PlayerTotals]
    behind: bool
    games_left_out: int


def player_totals(scope: Scope, player: str, tally: Tally, rating: Rating) -> PlayerTotals:
    counts = tally.of("result")
    return PlayerTotals(
        UUID(player),
        scope.stats.name(player),
        games=counts["games"],
        wins=counts["wins"],
        draws=counts["draws"],
        losses=counts["losses"],
        circle=counts["circle"],
        rating=round(rating.value, 4),
        deviation=round(rating.deviation, 4),
        provisional=rating.provisional,
        box=Box(**box_score(tally)),
    )


def league_totals(scope: Scope, with_chances: bool = False) -> LeagueTotals:
    """The players who have finished a game, the highest rated first."""
    stats, ratings = scope.stats, history.ratings_at_end(scope)
    players = [
        player_totals(scope, player, tally, ratings[player]) for player, tally in totals.by_player(scope).items()
    ]
    players.sort(key=lambda player: (-player.rating, player.name))
    for player in players if with_chances else ():
        player.chances = {
            other.name: round(scope.ladder.chance(player.id.hex, other.id.hex), 9)
            for other in players
            if other is not player
        }
    return LeagueTotals(players, stats.backlog.behind, stats.backlog.failed)
