"""Recording moves, and taking them back."""

from typing import Annotated

from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.engine.rules.moves import Move, Override
from games.engine.rules.summary import Summary, summary
from games.leagues.roles import Role
from games.store.service import rulings, scoring
from games.store.service.append import Outcome, Request


class Versioned(Struct, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=0)]


class MoveRequest(Versioned):
    """`reason` goes with `penalty`, `forfeit`, `set_table` and `award_score`, which are rulings."""

    move: Move
    reason: str = ""


class UndoRequest(Versioned):
    """`to` is how many moves to keep. Without it, the latest request's moves are undone."""

    to: Annotated[int, Meta(ge=0)] | None = None


class Written(Struct):
    version: int
    table: Summary


def written(outcome: Outcome) -> Written:
    return Written(outcome.version, summary(outcome.table))


class Moves(Endpoint):
    @operation(Role.SCOREKEEPER, body=MoveRequest, answer=Written, status=201, keyed=True, name="game_move")
    def post(self, body: MoveRequest) -> Written:
        """Record one move, in the shape that a record gives it."""
        request = Request(self.caller, body.version, self.key)
        if isinstance(body.move, Override):
            return written(rulings.override(self.game, request, body.move, body.reason))
        return written(scoring.record_moves(self.game, request, [body.move]))


class Undo(Endpoint):
    @operation(Role.SCOREKEEPER, body=UndoRequest, answer=Written, status=201, keyed=True, name="game_undo")
    def post(self, body: UndoRequest) -> Written:
        """Take moves back, as a new entry in the log."""
        return written(scoring.undo(self.game, Request(self.caller, body.version, self.key), body.to))


class Redo(Endpoint):
    @operation(Role.SCOREKEEPER, body=Versioned, answer=Written, status=201, keyed=True, name="game_redo")
    def post(self, body: Versioned) -> Written:
        """Bring back what the latest undo took."""
        return written(scoring.redo(self.game, Request(self.caller, body.version, self.key)))
