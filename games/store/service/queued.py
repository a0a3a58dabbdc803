"""Records the writes that a phone or a program has queued, as if each had been sent in its turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import NamedTuple, cast

from django.db import IntegrityError, transaction

from games.engine.log.entries import Actor
from games.engine.messages import AnyWrite, Record, SetAside, TimeUp, Undo
from games.engine.rejections import Rejected
from games.engine.rules.moves import Override
from games.engine.session import TIME_STANDS, EntrySession
from games.engine.storage import MovePlan, Outcome
from games.engine.sync import late
from games.leagues.roles import Role
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import table_cache
from games.store.projector.signals import referee_asked
from games.store.service.append import Plan, Request, append, append_moves, digests
from games.store.service.callers import Caller
from games.store.service.scoring import DatabaseStorage

OFFLINE_AFTER = timedelta(seconds=5)
TIMEKEEPER = Caller(Role.SCOREKEEPER, Actor("clock"))


class Saved(NamedTuple):
    """The first `writes` are in the log, and `refusal` is why the next is not."""

    writes: int
    refusal: Rejected | None = None


def record_queued(
    game: Game, caller: Caller, writes: Sequence[AnyWrite], sent_at: datetime | None, has_clock: bool = False
) -> Saved:
    """`sent_at` is by the same clock as each write's `at`. Only with `has_clock` is a call of time the clock's."""
    known = repository.keys_after(game, writes[0].version) if writes and writes[0].version < game.version else set()

    def kind(queued: tuple[Request, AnyWrite]) -> str:
        request, write = queued
        if not isinstance(write, Record):
            return "other"
        if known and digests(request, write.moves) in known:
            return "known"
        return "other" if write.automatic or any(isinstance(move, Override) for move in write.moves) else "moves"

    saved, queued = 0, list(zip(_requests(game, caller, writes, sent_at), writes, strict=True))
    if has_clock:
        queued = [(each._replace(caller=TIMEKEEPER) if isinstance(w, TimeUp) else each, w) for each, w in queued]
    for of_kind, group in groupby(queued, kind):
        run = list(group)
        if of_kind == "known" or (of_kind == "moves" and len(run) > 1 and _at_once(game, caller, run)):
            saved += len(run)
            continue
        for request, write in run:
            try:
                _one(game, request, write)
            except Rejected as refusal:
                if not (has_clock and refusal.code == TIME_STANDS and isinstance(write, Undo)):
                    return Saved(saved, refusal)
                try:
                    saved += _before_the_call(game, queued[saved:], sent_at)
                except Rejected as reason:
                    game.refresh_from_db()
                    return Saved(saved, reason)
                rest = record_queued(game, caller, writes[saved:], sent_at)
                return Saved(saved + rest.writes, rest.refusal)
            saved += 1
    return Saved(saved)


@transaction.atomic
def _before_the_call(game: Game, queued: list[tuple[Request, AnyWrite]], sent_at: datetime | None) -> int:
    """A player's undo of the clock's call, and the writes up to where it stands again: all of them or none."""
    (request, undo), now = queued[0], datetime.now(UTC)
    if not (call := EntrySession(DatabaseStorage(game, request.caller)).clocks_call()):
        raise late.too_late()
    _one(game, request._replace(caller=replace(request.caller, player=None)), undo)
    for done, (request, write) in enumerate(queued[1:], 2):
        late.require_in_time(call, write, now - (sent_at - write.at) if sent_at and write.at else None)
        _one(game, request, write)
        if late.is_settled(table_cache.peek(game)):
            return done
    raise late.too_late()


def _requests(game: Game, caller: Caller, writes: Sequence[AnyWrite], sent_at: datetime | None) -> Iterator[Request]:
    """Only differences on the sender's clock are used, and they never date an entry before the one that it follows."""
    now, earliest = datetime.now(UTC), None
    for write in writes:
        offline_at = None
        if write.at and sent_at and (waited := sent_at - write.at) > OFFLINE_AFTER:
            earliest = earliest or repository.entries(game, game.version)[0].entered_at
            offline_at = now - min(waited, now - earliest)
        earliest = offline_at or now
        yield Request(caller, write.version, write.key, write.at, offline_at)


def _at_once(game: Game, caller: Caller, run: list[tuple[Request, AnyWrite]]) -> bool:
    """If it fails, nothing is written, and taking them one by one finds the write at fault."""
    with suppress(Rejected, IntegrityError):
        append_moves(game, caller, [(request, cast(Record, write).moves) for request, write in run])
        return True
    return False


def _one(game: Game, request: Request, write: AnyWrite) -> None:
    for_referee = isinstance(write, SetAside) and write.aside.for_referee
    with transaction.atomic() if for_referee else nullcontext():
        outcome = EntrySession(_QueuedStorage(game, request)).write(write)
        if for_referee and not outcome.repeated:
            referee_asked.send(Game, game=game, caller=request.caller)


class _QueuedStorage(DatabaseStorage):
    """It passes over no call of time, as only the sender knows where among its moves that fell."""

    def __init__(self, game: Game, request: Request) -> None:
        super().__init__(game, request.caller)
        self.request = request

    def append(
        self, version: int, key: str | None, asked: object, plan: Callable[[], MovePlan], past_clock: bool = False
    ) -> Outcome:
        return append(self.game, self.request, asked, lambda: Plan(**vars(plan())))
