"""What a ruling is made of: edits to the moves, and these, which only a referee makes."""

from typing import Annotated

from msgspec import Meta, Struct

from games.engine.corrections.edits import MAX_EDITS as MAX_EDITS
from games.engine.corrections.edits import BaseEdit, MoveEdit
from games.engine.corrections.edits import ChangeKap as ChangeKap
from games.engine.corrections.edits import ChangeMove as ChangeMove
from games.engine.corrections.edits import DropFrom as DropFrom
from games.engine.corrections.edits import InsertMove as InsertMove
from games.engine.corrections.edits import RemoveMoves as RemoveMoves
from games.engine.corrections.edits import SwapKaps as SwapKaps
from games.engine.rules.kaps import Id
from games.engine.rules.options import TubeSize
from games.leagues.names import MAX_NAME

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*$")]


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


Edit = MoveEdit | CorrectSetup | CorrectResult | VoidGame | Overturn
