"""What a scorekeeper does to a game: record moves, undo and redo."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from games.engine.log.entries import Correction, first_entry_of
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.moves import Move, Override
from games.engine.rules.readback import move_of
from games.store.log import store
from games.store.log.models import Game, Status
from games.store.projector import tables
from games.store.service.append import Outcome, Plan, Request, append
from games.store.service.callers import Caller

GRACE = timedelta(minutes=5)
MAX_AT_ONCE = 64


def record_moves(game: Game, request: Request, moves: Sequence[Move]) -> Outcome:
    """The moves make one entry, and one undo takes them back together."""

    def plan() -> Plan:
        _require_open(game)
        if not 0 < len(moves) <= MAX_AT_ONCE:
            raise Rejected("too_many_moves", f"One request records from 1 to {MAX_AT_ONCE} moves.")
        if any(isinstance(move, Override) for move in moves):
            request.caller.require_referee(game)
            raise Rejected("reason_needed", "That move is a ruling, so it needs a reason.")
        return Plan(game.moves, [(None, move) for move in moves])

    return append(game, request, moves, plan, past_clock=True)


def undo(game: Game, request: Request, to: int | None = None) -> Outcome:
    """Goes back to the table after `to` moves, or to before the latest request's moves."""

    def plan() -> Plan:
        after = _start_of_latest(game) if to is None else to
        if rejection := bars_undo(game, request.caller, after):
            raise rejection
        return Plan(after, correction=Correction("undo"))

    return append(game, request, ("undo", to), plan)


def redo(game: Game, request: Request) -> Outcome:
    def plan() -> Plan:
        _require_open(game)
        if not game.undone:
            raise Rejected("nothing_to_redo", "There is no undone move to bring back.")
        _, steps = tables.stretch(game, game.moves, store.EVERY_MOVE, version=_latest_undo(game) - 1)
        return Plan(
            game.moves, [(step.id, move_of(step.events, game.player_ids)) for step in steps], Correction("redo")
        )

    return append(game, request, "redo", plan)


def bars_undo(game: Game, caller: Caller, after: int) -> Rejected | None:
    if not 0 <= after < game.moves:
        return Rejected("nothing_to_undo", "There is no such move to undo.")
    if game.status == Status.VOID or after < (game.ruled_through or 0):
        return NotAllowed("ruling_needed", "A referee has ruled on this, so only another ruling can change it.")
    if after < game.protected:
        return NotAllowed("ruling_needed", "That move is disputed or signed off, so only a ruling can change it.")
    if game.ended_at and timezone.now() - game.ended_at > GRACE and not caller.may_rule_on(game):
        return NotAllowed("referee_needed", "Five minutes after the end, only a referee who did not play can undo.")
    return None


def _require_open(game: Game) -> None:
    if game.status == Status.VOID:
        raise Rejected("game_void", "A referee has voided this game.")
    if game.result_only:
        raise Rejected("result_only", "Only this game's result was entered, so it has no moves.")


def _start_of_latest(game: Game) -> int:
    _, steps = tables.stretch(game, max(game.moves - MAX_AT_ONCE, 0), game.moves)
    latest = [step for step in steps if first_entry_of(step) == first_entry_of(steps[-1])]
    return game.moves - len(latest)


def _latest_undo(game: Game) -> int:
    """The number of the latest undo that no redo has cancelled."""
    redone, number = 0, game.version
    while True:
        for entry in reversed(store.entries(game, max(number - 32, 1), number)):
            assert entry.correction
            redone += 1 if entry.correction.kind == "redo" else -1
            if redone < 0:
                return entry.number
            number -= 1
