"""A stored game as the storage of an `EntrySession`."""

from collections.abc import Callable, Sequence

from django.utils import timezone

from games.engine.log.entries import Entry, Step
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.moves import Move
from games.engine.rules.table import Table
from games.engine.session import EntrySession
from games.engine.storage import GameState, MovePlan, Outcome, why_held
from games.store.log import repository
from games.store.log.models import Game, Status
from games.store.projector import reading, table_cache, tables
from games.store.service.append import Plan, Request, append
from games.store.service.callers import Caller


class DatabaseStorage:
    def __init__(self, game: Game, caller: Caller) -> None:
        self.game, self.caller, self.actor = game, caller, caller.actor

    def state(self) -> GameState:
        game, void = self.game, self.game.status == Status.VOID
        return GameState(
            game.version, game.moves, game.undone, game.ruled_through or 0, void, game.result_only, game.league.archived
        )

    def names(self) -> list[str]:
        return reading.names(self.game)

    def table(self) -> Table:
        return table_cache.peek(self.game)

    def stretch(self, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
        return tables.stretch(self.game, start, stop, version)

    def entries(self, first: int, last: int) -> list[Entry]:
        return repository.entries(self.game, first, last)

    def why_undo_refused(self, after: int) -> Rejected | None:
        game = self.game
        if game.ended_at and self.caller.own_game and self._latest_change().actor != self.actor:
            return NotAllowed("agreement_needed", "Someone else ended this game. Ask for a change on My night.")
        since_end = timezone.now() - game.ended_at if game.ended_at else None
        return why_held(after, game.protected, since_end, lambda: self.caller.may_rule_on(game))

    def _latest_change(self) -> Entry:
        """Whoever has only set a line aside since did not end the game."""
        newest_first = (self.entries(number, number)[0] for number in range(self.game.version, 0, -1))
        return next(entry for entry in newest_first if not entry.aside)

    def require_referee(self) -> None:
        self.caller.require_referee(self.game)

    def append(
        self, version: int, key: str | None, asked: object, plan: Callable[[], MovePlan], past_clock: bool = False
    ) -> Outcome:
        return append(self.game, Request(self.caller, version, key), asked, lambda: Plan(**vars(plan())), past_clock)


def record_moves(game: Game, request: Request, moves: Sequence[Move]) -> Outcome:
    return EntrySession(DatabaseStorage(game, request.caller)).record(request.version, request.key, moves)


def undo(game: Game, request: Request, to: int | None = None) -> Outcome:
    return EntrySession(DatabaseStorage(game, request.caller)).undo(request.version, request.key, to)


def redo(game: Game, request: Request) -> Outcome:
    return EntrySession(DatabaseStorage(game, request.caller)).redo(request.version, request.key)
