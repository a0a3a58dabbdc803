"""The optional clock. It is no part of the log: only its call of time is."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.dispatch import receiver
from msgspec import Struct

from games.common import outbox
from games.common.models import Job
from games.engine.rejections import NotAllowed, Rejected, Stale
from games.engine.rules.moves import CallTime
from games.leagues.models import League
from games.store.log.models import Game, Status
from games.store.projector import table_cache
from games.store.projector.signals import results_changed, time_asked
from games.store.service.append import Request
from games.store.service.callers import Caller
from games.store.service.queued import TIMEKEEPER
from games.store.service.scoring import record_moves
from games.venue.models import Clock

MAX_MINUTES = 600
PHONE_AHEAD = 5  # seconds by which a phone's countdown may differ


class ClockFace(Struct):
    """`seconds_left` is as of this answer, so that a phone's own time of day plays no part."""

    minutes: int
    seconds_left: float
    running: bool


def of(game: Game) -> Clock | None:
    return Clock.objects.filter(game=game).first()


def face(game: Game, clock: Clock | None) -> ClockFace | None:
    if not clock or game.status != Status.PLAYING:
        return None
    return ClockFace(clock.minutes, round(clock.left, 1), clock.ends_at is not None)


def may_ring(game: Game, caller: Caller) -> bool:
    """Whether this phone's call of time is the clock's. A player cannot run the clock, so it has to have run out."""
    return has_run_out(game) if caller.own_game else of(game) is not None


@receiver(time_asked)
def has_run_out(game: Game, **_: Any) -> bool:
    """Or is about to, so that an undo cannot race the call."""
    return bool((clock := of(game)) and clock.left < PHONE_AHEAD)


def stamp(clock: Clock | None) -> str:
    return clock.stamp.hex if clock else "none"


@transaction.atomic
def set_to(game: Game, caller: Caller, minutes: int) -> None:
    """The clock waits, at its full time, to be started."""
    _require_playing(game, caller)
    if not 1 <= minutes <= MAX_MINUTES:
        raise Rejected("bad_minutes", f"A clock runs for 1 to {MAX_MINUTES} minutes.")
    fresh = {"minutes": minutes, "seconds_left": minutes * 60, "ends_at": None, "stamp": uuid4()}
    Clock.objects.update_or_create(game=game, defaults=fresh)
    # Only now, with the clock locked, can it not be making its call.
    if table_cache.peek(Game.objects.get(pk=game.pk)).time_called:
        advice = "To play on, first take back the call of time, or ask a referee to."
        raise Rejected("time_called", f"Time has been called, so the game ends with this round. {advice}")


def remove(game: Game, caller: Caller) -> None:
    _require_timekeeper(game, caller)
    Clock.objects.filter(game=game).delete()


@transaction.atomic
def run(game: Game, caller: Caller, running: bool, seconds_left: float | None = None) -> None:
    """Starts or pauses. One that has run out stays as it is, so that a late pause cannot stop its call.

    `seconds_left` is from a phone that ran the clock with no connection. It counts unless time stands called.
    """
    _require_playing(game, caller)
    if not (clock := Clock.objects.select_for_update().filter(game=game).first()):
        raise Rejected("no_clock", "This game has no clock. Set one first.")
    if seconds_left is not None:
        called = table_cache.peek(Game.objects.get(pk=game.pk)).time_called
        clock.seconds_left, clock.ends_at = 0 if called else min(seconds_left, clock.minutes * 60), None
    if seconds_left is not None or clock.left:
        clock.run(running)
        if running:
            call_time.enqueue([game.pk], delay=clock.seconds_left)


def follow(game: Game, minutes: int, seconds_left: float, running: bool) -> None:
    """Gives a game that has just started the time that its table has left."""
    clock = Clock(game=game, minutes=minutes, seconds_left=seconds_left)
    _carry_on(clock, running)


def steer(games: Sequence[Game], running: bool) -> None:
    """Starts or pauses these games' clocks together. One that has run out stays as it is."""
    for clock in _locked(games):
        if clock.left:
            _carry_on(clock, running)


def extend(games: Sequence[Game], minutes: int) -> int:
    """Gives these games' clocks more time, and says how many had run out already."""
    found = _locked(games)
    for clock in (in_time := [clock for clock in found if clock.left]):
        more, running = min(minutes, MAX_MINUTES - clock.minutes), clock.ends_at is not None
        clock.minutes, clock.seconds_left, clock.ends_at = clock.minutes + more, clock.left + 60 * more, None
        _carry_on(clock, running)
    return len(found) - len(in_time)


def _locked(games: Sequence[Game]) -> list[Clock]:
    return list(Clock.objects.select_for_update().filter(game__in=games).order_by("pk"))


def _carry_on(clock: Clock, running: bool) -> None:
    clock.run(running)
    if running:
        call_time.enqueue([clock.game_id], delay=clock.seconds_left)


def _require_timekeeper(game: Game, caller: Caller) -> None:
    caller.writing_to(game.league)
    if caller.own_game:
        raise NotAllowed("role_needed", "Players cannot change their own clock. Ask the referee.")


def _require_playing(game: Game, caller: Caller) -> None:
    _require_timekeeper(game, caller)
    if game.status != Status.PLAYING:
        raise Rejected("game_over", "Only a game in play can have a clock.")


@outbox.kind("Calling time", outbox.Priority.ON_TIME, lease=2)
def call_time(job: Job) -> float | None:
    """The clock stops in the transaction that records its call, so it calls once.

    A call may end the game, which locks its season, and a round's clock locks the season before the tables' clocks.
    So the clock is locked last here too, and the call is rolled back if the clock has changed by then.
    """
    with suppress(Stale), transaction.atomic():
        clock = Clock.objects.filter(game=int(job.key)).exclude(ends_at=None).first()
        if not clock:
            return None
        if left := clock.left:  # it was paused or reset on the way
            return left
        game = clock.game
        if game.status != Status.PLAYING:  # it still owes its call, should the game be reopened
            return None
        if game.league.archived:
            return outbox.SLOWEST_RETRY
        if not table_cache.peek(game).time_called:
            record_moves(game, Request(TIMEKEEPER, game.version), [CallTime()])
        if [each.stamp for each in _locked([game])] != [clock.stamp]:
            raise Stale(game.version)
        clock.run(False)
        return None
    return 0  # a move, or a change to the clock, came first


@receiver(results_changed)
def watch_reopened_games(league: League, games: Sequence[int], **_: Any) -> None:
    running = Clock.objects.filter(ends_at__isnull=False, game__league=league, game__status=Status.PLAYING)
    if reopened := set(running.values_list("game", flat=True)).intersection(games):
        call_time.enqueue(reopened)
