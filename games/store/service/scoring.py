"""A stored game as the storage of an `EntrySession`."""

from collections.abc import Callable, Sequence

from django.utils import timezone

from games.engine.log.entries import Entry, Step
from games.engine.rejections import Rejected
from games.engine.rules.moves import Move
from games.engine.rules.table import Table
from games.engine.session import EntrySession
from games.engine.storage import GameState, MovePlan, Outcome, why_held
from games.store.log import repository
from games.store.log.models import Game, Status
from games.store.projector import reading, table_cache, tables
from games.store.projector.signals import time_asked
from games.store.service.append import Plan, Request, append
from games.store.service.callers import Caller


class DatabaseStorage:
    def __init__(self, game: Game, caller: Caller) -> None:
        self.game, self.caller, self.actor = game, caller, caller.actor

    def state(self) -> GameState:
        game, void = self.game, self.game.status == Status.VOID
        state = game.version, game.moves, game.undone, game.ruled_through or 0, void, game.result_only
        return GameState(*state, game.league.archived, game.protected, self.caller.own_game)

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
        since_end = timezone.now() - game.ended_at if game.ended_at else None
        return why_held(after, game.protected, since_end, lambda: self.caller.may_rule_on(game))

    def time_is_up(self) -> bool:
        return any(answer for _, answer in time_asked.send(Game, game=self.game))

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
