"""A recap as every form of it gets it: the page, the text, the picture and the API."""

from datetime import date
from typing import Literal
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import ordinal
from django.urls import reverse
from msgspec import Struct

from slamopolis.recaps.days import in_words

HighlightKind = Literal["upset", "comeback", "best_slam", "best_score", "biggest_win", "biggest_haul"]
TITLES = {"upset": "The upset", "comeback": "The comeback", "best_slam": "The best slam"}


class RecapSeat(Struct):
    """`circle` is null where only the places are known."""

    player: UUID
    name: str
    position: int
    rank: int
    circle: int | None

    @property
    def score(self) -> str:
        return str(ordinal(self.rank) if self.circle is None else self.circle)


class RecapResult(Struct):
    """`seats` are in order of finish. `round` names the season and round, and is empty for a game with no fixture.

    With `agreed`, what `ruled_on` stands for is a correction that the players agreed.
    """

    game: UUID
    round: str
    seats: list[RecapSeat]
    result_only: bool
    disputed: bool
    ruled_on: bool
    agreed: bool = False


class RecapHighlight(Struct):
    """`words` go on from `name`, and state `value`. `step` is the move to open the replay at, or null for its end."""

    kind: HighlightKind
    player: UUID
    name: str
    words: str
    value: int
    game: UUID
    step: str | None

    @property
    def title(self) -> str:
        return TITLES.get(self.kind, "Personal best")

    @property
    def path(self) -> str:
        return reverse("game", args=[self.game]) + (f"?step={self.step}" if self.step else "")


class RecapPlace(Struct):
    """`rank_before` is null where the table had no results before."""

    player: UUID
    name: str
    rank: int
    rank_before: int | None
    points: float
    points_gained: float

    @property
    def climb(self) -> int:
        return self.rank_before - self.rank if self.rank_before else 0

    @property
    def movement(self) -> str:
        return f"{'up' if self.climb > 0 else 'down'} {abs(self.climb)}" if self.climb else ""


class RecapTable(Struct):
    """The table at the end of the day: its top, and whoever played, moved or gained points.

    Moves are since the day began, unless `since` names an earlier day.
    """

    season: UUID
    name: str
    places: list[RecapPlace]
    since: date | None = None

    @property
    def has_moves(self) -> bool:
        return any(each.climb for each in self.places)


class RecapCrown(Struct):
    """A season that this day's games decided. Several `kings` share the crown."""

    season: UUID
    name: str
    kings: list[str]


class Recap(Struct):
    """`counting` says that the statistics have not caught up, so the highlights may change in a moment.

    `cut_short` says that the day had more games than a recap holds, and that it tells of the first ones.
    """

    day: date
    league: str
    simulated: bool
    results: list[RecapResult]
    crowns: list[RecapCrown]
    tables: list[RecapTable]
    highlights: list[RecapHighlight]
    personal_bests: list[RecapHighlight]
    counting: bool
    cut_short: bool

    @property
    def title(self) -> str:
        return f"Recap of {in_words(self.day)}"

    @property
    def summary(self) -> str:
        games, players = len(self.results), {seat.player for result in self.results for seat in result.seats}
        count = f"{'The first ' if self.cut_short else ''}{counted(games, 'game')}"
        return f"{count}, {counted(len(players), 'player')}{', simulated' if self.simulated else ''}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
