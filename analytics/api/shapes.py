from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from analytics.reading.insights import DIMENSIONS
from analytics.reading.measures import MEASURES, PLAYER_MEASURES, Figure
from analytics.reading.players import PlayerTotals

if TYPE_CHECKING:
    AnyMeasure = str
    PlayerMeasure = str
    Dimension = str
else:
    AnyMeasure, PlayerMeasure, Dimension = (Literal[tuple(keys)] for keys in (MEASURES, PLAYER_MEASURES, DIMENSIONS))


class StatisticsFilters(Struct, kw_only=True):
    season: UUID | None = None
    opponent: UUID | None = None
    size: Annotated[int, Meta(ge=2, le=4)] | None = None
    since: date | None = None
    until: date | None = None


class TotalsQuery(StatisticsFilters, kw_only=True):
    chances: bool = False


class KapsQuery(StatisticsFilters, kw_only=True):
    player: UUID | None = None
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=200)] = 50


class InsightQuery(StatisticsFilters, kw_only=True):
    measure: PlayerMeasure = "flip_rate"
    by: Dimension = "stack"
    player: UUID | None = None


class DrilldownQuery(StatisticsFilters, kw_only=True):
    measure: AnyMeasure = "win_rate"
    player: UUID | None = None
    part: str = ""
    kap: str = ""
    before: UUID | None = None


class Definition(Struct):
    """Only a measure has `dimensions`, by which an insight can split it."""

    key: str
    name: str
    definition: str
    dimensions: list[str]


class RatingOnDay(Struct):
    day: date
    rating: float
    deviation: float


class RivalMeetings(Struct):
    player: UUID
    name: str
    ahead: int
    level: int
    behind: int
    chance: float


class LeagueRecord(Struct):
    """A comeback's value is in thousandths: how far the winner's lowest chance was short of certain.

    `player` is null where several share the record in that game.
    """

    record: str
    value: int
    player: UUID | None
    game: UUID
    day: date
    move: int | None


class PlayerStatistics(Struct):
    """`streak` counts wins, or losses if it is negative. `form` has the latest game last."""

    totals: PlayerTotals
    measures: dict[str, Figure]
    ratings: list[RatingOnDay]
    form: list[str]
    streak: int
    longest_streak: int
    rivals: list[RivalMeetings]
    nemesis: UUID | None
    comeback: LeagueRecord | None
    behind: bool


class KapStatistics(Struct):
    id: str
    name: str
    attack: int
    defense: int
    flipped: int
    measures: dict[str, Figure]
    expected_attacking: float | None
    expected_defending: float | None


class KapsStatistics(Struct):
    count: int
    results: list[KapStatistics]
    behind: bool


class InsightSlice(Struct):
    """`filters` pick the slice's games, when sent to the list of the games behind a figure."""

    label: str
    figure: Figure
    filters: dict[str, str]


class Insight(Struct):
    slices: list[InsightSlice]
    behind: bool


class CountedMove(Struct):
    move: int
    player: UUID
    total: int
    sample: int


class GameBehind(Struct):
    game: UUID
    moves: list[CountedMove]


class GamesBehind(Struct):
    """Send `more` as `before` for earlier games. A page may be empty and still have more."""

    results: list[GameBehind]
    more: UUID | None
