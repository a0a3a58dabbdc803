"""The points on which leagues differ. A game keeps the options that it started with."""

from typing import Annotated, Literal

from msgspec import Meta

from games.engine.rules.kaps import Shape

TubeSize = Annotated[int, Meta(ge=10, le=500)]


class Options(Shape, frozen=True):
    chill_chain: bool = False
    counter_attacks: bool = True
    battle_slams: Literal["alternate", "until_miss"] = "alternate"
    confrontations: Literal["groups", "single"] = "groups"
    ties: Literal["standoff", "defender"] = "standoff"
    spoils: Literal["all", "enemy"] = "all"
    grand_slammer: Literal["battle", "confrontation"] = "battle"
    mercenary_stacks: Annotated[int, Meta(ge=1, le=8)] = 8
