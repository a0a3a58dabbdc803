"""What a ruling is made of. Edits apply in order, and name moves by step id.

A move that an edit inserts has no step id yet: later edits call the first `new-1`, the second `new-2`, and so on.
"""

from typing import Annotated

from msgspec import Meta, Struct

from games.engine.rules.kaps import Id
from games.engine.rules.moves import Move
from games.engine.rules.options import TubeSize
from games.engine.rules.record import MAX_MOVES
from games.leagues.names import MAX_NAME

MAX_EDITS = 500

StepKey = Annotated[str, Meta(max_length=32)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*$")]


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


class SeatedPlayer(Struct, frozen=True, forbid_unknown_fields=True):
    """`id` is what the moves call this player, so it decides whose the recorded moves are."""

    id: Id
    name: Name


class CorrectSetup(BaseEdit, frozen=True, tag="set_up"):
    players: Annotated[list[SeatedPlayer], Meta(min_length=2, max_length=4)]
    tube_size: TubeSize


class Finisher(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    score: Annotated[int, Meta(ge=0, le=2000)] | None = None
    rank: Annotated[int, Meta(ge=1, le=4)] | None = None


class CorrectResult(BaseEdit, frozen=True, tag="result"):
    """For a game of which only the result is known."""

    players: Annotated[list[Finisher], Meta(min_length=2, max_length=4)]


class VoidGame(BaseEdit, frozen=True, tag="void"):
    pass


class Overturn(BaseEdit, frozen=True, tag="overturn"):
    """Takes back the ruling in this entry of the log. It has to be the first edit."""

    entry: Annotated[int, Meta(ge=1, le=2**31 - 1)]


Edit = ChangeMove | InsertMove | RemoveMoves | DropFrom | CorrectSetup | CorrectResult | VoidGame | Overturn
