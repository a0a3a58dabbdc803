"""The points on which leagues differ, and versions of the rules. A game keeps both as they were when it started.

Never change a default here: it is what games were played by before the field existed. See docs/architecture.md.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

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

    def stated(self) -> dict[str, bool | int | str]:
        """Leaves out a later option that is at its default, so that adding one changes no digest of an old game."""
        chosen, usual = structs.asdict(self), structs.asdict(Options())
        return {name: value for name, value in chosen.items() if name in FIRST_OPTIONS or value != usual[name]}


FIRST_OPTIONS = frozenset(Options.__struct_fields__[:8])  # every log states these


class Rules(Struct, frozen=True):
    """One version of the rules. Whatever differs between versions is a field, whose default is version 1's."""

    version: int


VERSIONS = {1: Rules(1)}
LATEST = VERSIONS[max(VERSIONS)]
