"""Takes a batch of games into the statistics: each game's old row out of the rollups, and its new row in."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from django.db import connection, transaction

from analytics.facts.game import Collector
from analytics.models import NOTHING, Appearance, Counted, RatedGame, StatsState
from analytics.pipeline import rollups
from analytics.pipeline.counting import APPEARANCE, Counter
from analytics.pipeline.method import METHOD
from analytics.pipeline.writes import Overtaken, Writes, in_turn
from games.common import outbox
from games.common.models import Job
from games.store.log.models import Game
from games.store.projector.rebuild import rebuild_game

log = logging.getLogger(__name__)

UNREADABLE = (ValueError, LookupError)  # what reading a damaged row raises

_UNRATE = "DELETE FROM analytics_checkpoint WHERE league_id = %s AND (played_at, game) >= (%s, %s)"


Sums = dict[rollups.Key, rollups.Cell]


class Outcome(NamedTuple):
    game: int
    job: Job
    counted: Counted | None = None
    shares: Sequence[rollups.Share] = ()
    error: Exception | None = None


def store_games(state: StatsState, batch: Sequence[Job], after_storing: Callable[[], None]) -> None:
    """Finishes or fails the job of each game that it stores, and calls `after_storing`, all in one transaction."""
    counter = Counter(state.pk)
    games = Game.objects.prefetch_related("league").in_bulk([job.key for job in batch])
    outcomes = [_count(counter, job, games.get(int(job.key)), state.repair or bool(job.error)) for job in batch]

    @cache
    def sums(games: frozenset[int]) -> Sums:
        return rollups.changes([share for each in outcomes if each.game in games for share in each.shares])

    sums(frozenset(each.game for each in outcomes))  # before its turn, for which others wait
    with in_turn(state.pk):
        while True:  # an attempt fails only because another writer got something done
            with suppress(Overtaken):
                return _store(state.pk, outcomes, sums, after_storing)


def _count(counter: Counter, job: Job, game: Game | None, repair: bool) -> Outcome:
    if not game:
        return Outcome(int(job.key), job)
    try:
        walk, wrong = rebuild_game(game, Collector) if repair else (None, [])
        if wrong:
            log.warning("Game %s differed from its log, and was put right: %s", game.uuid, ", ".join(wrong))
        counted = counter.count(game, walk)
        return Outcome(game.pk, job, counted, rollups.shares(counted) if counted else ())
    except outbox.DATABASE_AWAY:
        raise  # the database's fault, not the game's
    except Exception as error:
        log.error("Game %s is left out of the statistics: %r", game.uuid, error)
        return Outcome(game.pk, job, error=error)


def _store(
    league: int, outcomes: list[Outcome], sums: Callable[[frozenset[int]], Sums], after_storing: Callable[[], None]
) -> None:
    # Read first: if all that follows is not of one moment, the commit fails.
    state = StatsState.objects.defer("progress").get(pk=league)
    jobs = Job.objects.filter(kind=outcomes[0].job.kind, key__in=[each.job.key for each in outcomes])
    newest = dict(jobs.order_by("pk").values_list("key", "pk"))
    outcomes = [each for each in outcomes if newest.get(each.job.key) == each.job.pk]  # the others changed meanwhile
    if not outcomes or state.method != METHOD:
        return None
    games = [each.game for each in outcomes]
    added = [each.counted for each in outcomes if each.counted]
    before = list(Counted.objects.filter(pk__in=games))
    removed = [game for game in before if game.generation == state.building]
    for game in added:
        game.generation = state.building

    writes = Writes(state)
    try:
        rollups.plan(writes, state.building, sums(frozenset(games)), removed)
    except UNREADABLE as error:
        log.error("League %s has stored statistics that cannot be read, and starts afresh: %r", league, error)
        return Writes(state).commit(wanted=state.building + 1)
    if state.shown not in (state.building, NOTHING):
        with suppress(*UNREADABLE):  # the new generation mends it
            _keep_shown(writes, outcomes, before)
    uncounted = [each.game for each in outcomes if not each.counted]
    writes.drop_games(Counted, uncounted)
    writes.drop_games(RatedGame, uncounted)
    writes.put_objects(Counted, added)
    _put_appearances(writes, games, [row for game in added for row in game.appearances])
    unrated = _unrate(writes, added, before)
    with transaction.atomic():
        writes.commit(rated=state.rated and not unrated)
        done = outbox.finish([each.job for each in outcomes if not each.error])
        if done and all(outbox.fail([each.job], each.error) for each in outcomes if each.error):
            return after_storing()
        return transaction.set_rollback(True)


def _put_appearances(writes: Writes, games: list[int], fresh: list[tuple[Any, ...]]) -> None:
    """A rebuild seldom changes any, and each has many indexes to write again."""
    stored = Appearance.objects.filter(game__in=games).values_list(*APPEARANCE)
    if changed := {row[0] for row in set(stored) ^ set(fresh)}:
        writes.drop_games(Appearance, list(changed))
        writes.put_values(Appearance, [row for row in fresh if row[0] in changed])


def _keep_shown(writes: Writes, outcomes: list[Outcome], before: list[Counted]) -> None:
    """A game that changes during a rebuild changes the rollups that pages are reading meanwhile."""
    now, then = (
        {game.pk: (game.day, game.places, bytes(game.facts)) for game in games if game}
        for games in ([each.counted for each in outcomes], before)
    )
    changed = {game for game in now | then if now.get(game) != then.get(game)}
    shares = [share for each in outcomes if each.game in changed for share in each.shares]
    rollups.plan(writes, writes.state.shown, rollups.changes(shares), [game for game in before if game.pk in changed])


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
