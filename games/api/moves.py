"""Recording moves, and taking them back."""

from typing import Annotated

from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.engine import messages
from games.engine.log.entries import ZonedTime
from games.engine.rules.moves import Move, Override
from games.engine.rules.summary import Summary, summary
from games.engine.sync.exchange import MOST_WRITES
from games.leagues.roles import Role
from games.store.projector import table_cache
from games.store.service import rulings, scoring
from games.store.service.append import Outcome, Request
from games.store.service.queued import record_queued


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


class Queued(Struct, tag_field="do", forbid_unknown_fields=True, kw_only=True):
    key: Annotated[str, Meta(min_length=1, max_length=255)]
    at: ZonedTime | None = None


class QueuedMoves(Queued, tag="record"):
    """The moves make one entry, which one undo takes back."""

    moves: Annotated[list[Move], Meta(min_length=1, max_length=messages.MOST_MOVES)]


class QueuedUndo(Queued, tag="undo"):
    to: messages.Count | None = None


class QueuedRedo(Queued, tag="redo"):
    pass


class BatchRequest(Versioned):
    """`version` is the one that the first write follows. `sent_at` and each write's `at` are by your own clock."""

    writes: Annotated[list[QueuedMoves | QueuedUndo | QueuedRedo], Meta(min_length=1, max_length=MOST_WRITES)]
    sent_at: ZonedTime | None = None


class BatchWritten(Written):
    """The first `saved` writes are in the log. `refused` is the error that the next one met, or null."""

    saved: int
    refused: dict[str, int | str] | None


def _write(queued: Queued, version: int) -> messages.AnyWrite:
    match queued:
        case QueuedMoves():
            return messages.Record(queued.moves, version=version, key=queued.key, at=queued.at)
        case QueuedUndo():
            return messages.Undo(queued.to, version=version, key=queued.key, at=queued.at)
    return messages.Redo(version=version, key=queued.key, at=queued.at)


class Batch(Endpoint):
    @operation(Role.SCOREKEEPER, body=BatchRequest, answer=BatchWritten, name="game_batch")
    def post(self, body: BatchRequest) -> BatchWritten:
        """Record moves, undos and redos in order, up to the first that is refused. Each counts once, by its `key`."""
        writes = [_write(queued, version) for version, queued in enumerate(body.writes, body.version)]
        saved, refusal = record_queued(self.game, self.caller, writes, body.sent_at)
        table, refused = summary(table_cache.peek(self.game)), refusal.as_dict() if refusal else None
        return BatchWritten(self.game.version, table, saved, refused)
