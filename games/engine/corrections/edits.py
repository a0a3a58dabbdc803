"""Edits to a game's moves. They apply in order, and name moves by step id.

A move that an edit inserts has no step id yet: later edits call the first `new-1`, the second `new-2`, and so on.
`#12` names what was move 12 before any edit. A phone uses that, as its unsent moves have no lasting ids yet.
"""

from typing import Annotated

from msgspec import Meta, Struct

from games.engine.rules.kaps import Id, Kap
from games.engine.rules.moves import Move
from games.engine.rules.record import MAX_MOVES

MAX_EDITS = 500

StepKey = Annotated[str, Meta(max_length=32)]


class BaseEdit(Struct, frozen=True, tag_field="edit", forbid_unknown_fields=True):
    pass


class ChangeMove(BaseEdit, frozen=True, tag="change"):
    step: StepKey
    move: Move


class InsertMove(BaseEdit, frozen=True, tag="insert"):
    """Without `before`, the move goes at the end. Penalties, forfeits and `set_table` are moves too."""

    move: Move
    before: StepKey | None = None


class RemoveMoves(BaseEdit, frozen=True, tag="remove"):
    steps: Annotated[list[StepKey], Meta(min_length=1, max_length=MAX_MOVES)]


class DropFrom(BaseEdit, frozen=True, tag="drop_from"):
    """Removes this move and every later one, so that play goes on from before it."""

    step: StepKey


class ChangeKap(BaseEdit, frozen=True, tag="kap"):
    """The Kap with this id was really this one, from the move that brought it in."""

    kap: Kap

    def __post_init__(self) -> None:
        self.kap.check_shape()


class SwapKaps(BaseEdit, frozen=True, tag="swap"):
    """The move named `kap` where `other` was meant.

    Two Kaps of one owner also change parts in later moves, until they lie in the same place again.
    """

    step: StepKey
    kap: Id
    other: Id


MoveEdit = ChangeMove | InsertMove | RemoveMoves | DropFrom | ChangeKap | SwapKaps
MoveEdits = Annotated[list[MoveEdit], Meta(min_length=1, max_length=MAX_EDITS)]
