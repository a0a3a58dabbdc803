"""A Kap, and the numbers that the rules fix."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

BASESTACK = 10
LINE_LIMIT = 10
FILLED = 6
UNFILLED_LIMIT = 4
BOARD_LIMIT = 2
BOARD_COST = 10

Id = Annotated[str, Meta(max_length=200)]
Points = Annotated[int, Meta(ge=0, le=99)]
Role = Literal["attacker", "defender"]


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a record. Optional fields default to UNSET, so that it is written back just as it came."""


class Kap(Shape, frozen=True, gc=False):
    id: Id
    name: Annotated[str, Meta(max_length=200)]
    attack: Points
    defense: Points
    kind: Literal["character", "action"] | UnsetType = UNSET
    statement: Annotated[str, Meta(max_length=2000)] | UnsetType = UNSET

    @property
    def is_action(self) -> bool:
        return self.kind == "action"

    @property
    def label(self) -> str:
        return self.name or f"the {self.attack}/{self.defense} Kap"

    def points(self, role: Role) -> int:
        return self.attack if role == "attacker" else self.defense

    def check_shape(self) -> None:
        """Called by the moves that bring a Kap in, so that reading stored events stays free of Python calls."""
        if self.statement and not self.is_action:
            raise ValueError(f"Kap {self.id!r} has a statement, which only an Action Kap can have")
        if "\0" in f"{self.id}{self.name}{self.statement or ''}":
            raise ValueError(f"Kap {self.id!r} has a NUL character in its text")
