"""A season's settings as JSON, for the API and for a whole league's export."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from games.leagues.names import MAX_NAME
from games.seasons.models import MAX_SWISS_ROUNDS, Season
from games.seasons.ranking import TIE_BREAKS, TieBreak

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
FormatName = Literal["open", "round_robin", "double_round_robin", "swiss", "knockout", "casual"]
PointsGiven = Annotated[float, Meta(ge=0, le=99, description="To one decimal place.")]


class SeasonSettings(Struct, kw_only=True, forbid_unknown_fields=True):
    """What is left out stays as it is, or for a new season takes its default."""

    name: Name | UnsetType = UNSET
    format: FormatName | UnsetType = UNSET
    starts_on: date | UnsetType = UNSET
    ends_on: date | UnsetType | None = UNSET
    table_size: Annotated[int, Meta(ge=2, le=4)] | UnsetType = UNSET
    swiss_rounds: Annotated[int, Meta(ge=1, le=MAX_SWISS_ROUNDS)] | UnsetType | None = UNSET
    on_tie: Literal["replay", "seed"] | UnsetType = UNSET
    rounds_per_night: Annotated[int, Meta(ge=1, le=20)] | UnsetType = UNSET
    days_between_nights: Annotated[int, Meta(ge=1, le=366)] | UnsetType = UNSET
    tube_size: Annotated[int, Meta(ge=10, le=500)] | UnsetType = UNSET
    win_points: PointsGiven | UnsetType = UNSET
    draw_points: PointsGiven | UnsetType = UNSET
    second_points: PointsGiven | UnsetType = UNSET
    third_points: PointsGiven | UnsetType = UNSET
    loss_points: PointsGiven | UnsetType = UNSET
    bye_points: PointsGiven | UnsetType = UNSET
    tie_breaks: Annotated[list[TieBreak], Meta(max_length=len(TIE_BREAKS))] | UnsetType = UNSET


def fields_from(settings: SeasonSettings) -> dict[str, Any]:
    given = {name: getattr(settings, name) for name in SeasonSettings.__struct_fields__}
    given = {name: value for name, value in given.items() if value is not UNSET}
    return {name: Decimal(str(value)) if name.endswith("_points") else value for name, value in given.items()}


def settings_of(season: Season) -> dict[str, Any]:
    values = {name: getattr(season, name) for name in SeasonSettings.__struct_fields__}
    return {name: float(value) if isinstance(value, Decimal) else value for name, value in values.items()}
