from msgspec import Struct

from analytics.chances.model import LABEL
from analytics.facts.story import CERTAIN, turning_points
from analytics.reading.game import game_story
from games.api.endpoints import Endpoint, operation


class TurningPoint(Struct):
    move: int
    seat: int
    before: float
    after: float


class GameChances(Struct):
    """`chances[n][seat]` is that seat's chance of winning after `n` moves. It is empty if only the result is known."""

    version: int
    label: str
    chances: list[list[float]]
    turning_points: list[TurningPoint]


class Chances(Endpoint):
    @operation(answer=GameChances, name="game_chances")
    def get(self) -> GameChances:
        """Each player's chance of winning at the start and after every move, and the turning points."""
        story = game_story(self.game).story
        swings = [TurningPoint(move, seat, a / CERTAIN, b / CERTAIN) for move, seat, a, b in turning_points(story)]
        return GameChances(
            self.game.version, LABEL, [[each / CERTAIN for each in row] for row in story.chances], swings
        )
