from uuid import UUID

from msgspec import Struct

from analytics.facts.chances import CERTAIN
from analytics.facts.tally import box_score
from analytics.reading.game import game_chances, game_stats, rating_changes
from games.api.endpoints import Endpoint, operation
from games.engine.chances.model import LABEL
from games.engine.rules.table import Box
from games.store.projector import reading


class TurningPoint(Struct):
    move: int
    seat: int
    before: float
    after: float


class GameChances(Struct):
    """`chances[n][seat]` is that seat's chance of winning after `n` moves. It is empty if only the result is known.

    A chance is 0 or 1 only when no play could change it.
    """

    version: int
    label: str
    chances: list[list[float]]
    turning_points: list[TurningPoint]


class SeatStatistics(Struct):
    player: UUID
    name: str
    box: Box
    rating_before: float | None = None
    rating_after: float | None = None


class GameStatistics(Struct):
    """`counted` says whether this version of the game is in the league's figures.

    With `partial`, it was finished with the score alone, and each `box` covers only the moves that were recorded.
    """

    version: int
    counted: bool
    seats: list[SeatStatistics]
    partial: bool


class Chances(Endpoint):
    @operation(answer=GameChances, name="game_chances")
    def get(self) -> GameChances:
        """Each player's chance of winning at the start and after every move, and the turning points."""
        rows, turning_points = game_chances(self.game)
        curve = [[each / CERTAIN for each in row] for row in rows]
        swings = [TurningPoint(move, seat, a / CERTAIN, b / CERTAIN) for move, seat, a, b in turning_points]
        return GameChances(self.game.version, LABEL, curve, swings)


class Statistics(Endpoint):
    @operation(answer=GameStatistics, name="game_statistics")
    def get(self) -> GameStatistics:
        """Each player's box score, and what the game did to their rating."""
        stats, people = game_stats(self.game), [player.person for player in reading.players(self.game)]
        tallies = stats.tallies(len(people))
        seats = [
            SeatStatistics(person.pk, person.name, box_score(tally))
            for person, tally in zip(people, tallies, strict=True)
        ]
        for seat, change in zip(seats, rating_changes(self.game, stats, self.caller), strict=False):
            seat.rating_before, seat.rating_after = change
        return GameStatistics(self.game.version, stats.counted, seats, stats.facts.partial)
