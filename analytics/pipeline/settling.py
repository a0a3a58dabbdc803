"""Takes a batch of pending games into the statistics: each game's old row out of the rollups, and its new row in."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db import InterfaceError, OperationalError, connection

from analytics.models import NOTHING, Appearance, Counted, Pending, RatedGame
from analytics.pipeline import rollups
from analytics.pipeline.counting import Counter
from analytics.pipeline.method import METHOD
from analytics.pipeline.pending import RETRY_FAILED_AFTER, begin_generation, state_of
from analytics.pipeline.writes import Overtaken, Writes
from games.store.log.models import Game
from games.store.projector.rebuild import rebuild_game

log = logging.getLogger(__name__)

UNREADABLE = (ValueError, LookupError)  # what reading a damaged row raises

_DONE = "DELETE FROM analytics_pending WHERE stamp = %s AND game_id IN ({})"
_FAILED = "UPDATE analytics_pending SET error = %s, due = %s WHERE game_id = %s AND stamp = %s"
_UNRATE = "DELETE FROM analytics_checkpoint WHERE league_id = %s AND (played_at, game) >= (%s, %s)"


class Outcome(NamedTuple):
    pending: Pending
    counted: Counted | None
    shares: Sequence[rollups.Share] = ()
    error: str = ""


def settle(league: int, batch: Sequence[Pending]) -> None:
    counter = Counter(league)
    games = Game.objects.in_bulk([pending.pk for pending in batch])
    outcomes = [_count(counter, pending, games.get(pending.pk)) for pending in batch]
    while True:  # an attempt fails only because another writer got something done
        with suppress(Overtaken):
            return _store(league, outcomes)


def _count(counter: Counter, pending: Pending, game: Game | None) -> Outcome:
    if not game:
        return Outcome(pending, None)
    try:
        if pending.repair and (wrong := rebuild_game(game.pk)):
            log.warning("Game %s differed from its log, and was put right: %s", game.uuid, ", ".join(wrong))
            game.refresh_from_db()
        counted = counter.count(game)
        return Outcome(pending, counted, rollups.shares(counted) if counted else ())
    except (OperationalError, InterfaceError):
        raise  # the database's fault, not the game's
    except Exception as error:
        log.error("Game %s is left out of the statistics: %r", game.uuid, error)
        return Outcome(pending, None, error=f"{type(error).__name__}: {error}"[:500].replace("\0", ""))


def _store(league: int, outcomes: list[Outcome]) -> None:
    state = state_of(league)  # read first: if all that follows is not of one moment, the commit fails
    stamps = dict(Pending.objects.filter(pk__in=[each.pending.pk for each in outcomes]).values_list("pk", "stamp"))
    outcomes = [each for each in outcomes if stamps.get(each.pending.pk) == each.pending.stamp]
    if not outcomes or state.method != METHOD:
        return None
    games = [each.pending.pk for each in outcomes]
    added = [each.counted for each in outcomes if each.counted]
    before = list(Counted.objects.filter(pk__in=games))
    removed = [game for game in before if game.generation == state.building]
    for game in added:
        game.generation = state.building

    writes = Writes(state)
    _close(writes, outcomes)
    try:
        rollups.plan(writes, state.building, [share for each in outcomes for share in each.shares], removed)
    except UNREADABLE as error:
        log.error("League %s has stored statistics that cannot be read, and starts afresh: %r", league, error)
        return begin_generation(state)
    if state.shown not in (state.building, NOTHING):
        with suppress(*UNREADABLE):  # the new generation mends it
            _keep_shown(writes, outcomes, before)
    uncounted = [each.pending.pk for each in outcomes if not each.counted]
    writes.drop_games(Counted, uncounted)
    writes.drop_games(RatedGame, uncounted)
    writes.drop_games(Appearance, games)
    writes.put_objects(Counted, added)
    writes.put_objects(Appearance, [row for game in added for row in game.appearances])
    unrated = _unrate(writes, added, before)
    return writes.commit(rated=state.rated and not unrated)


def _keep_shown(writes: Writes, outcomes: list[Outcome], before: list[Counted]) -> None:
    """A game that changes during a rebuild changes the rollups that pages are reading meanwhile."""
    now, then = (
        {game.pk: (game.day, game.places, bytes(game.facts)) for game in games if game}
        for games in ([each.counted for each in outcomes], before)
    )
    changed = {game for game in now | then if now.get(game) != then.get(game)}
    shares = [share for each in outcomes if each.pending.pk in changed for share in each.shares]
    rollups.plan(writes, writes.state.shown, shares, [game for game in before if game.pk in changed])


def _close(writes: Writes, outcomes: list[Outcome]) -> None:
    done: dict[int, list[int]] = {}
    for pending, _, _, error in outcomes:
        if error:
            writes.run(_FAILED, [error, time.time() + RETRY_FAILED_AFTER, pending.pk, pending.stamp], rows=1)
        else:
            done.setdefault(pending.stamp, []).append(pending.pk)
    for stamp, games in done.items():
        writes.run(_DONE.format(", ".join(["%s"] * len(games))), [stamp, *games], rows=len(games))


def _unrate(writes: Writes, added: list[Counted], removed: list[Counted]) -> bool:
    """Drops the checkpoints from the first game on whose result or time has changed."""
    now, before = (
        {(game.played_at, game.pk, game.day, repr(game.places)) for game in games} for games in (added, removed)
    )
    if now == before:
        return False
    played_at, game, *_ = min(now ^ before)
    writes.run(_UNRATE, [writes.state.pk, connection.ops.adapt_datetimefield_value(played_at), game])
    return True
