"""Notes what is out of date, and hands it out to workers."""

import time
from collections.abc import Sequence
from secrets import randbits
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from analytics.models import NOTHING, Pending, StatsState
from analytics.pipeline.method import METHOD
from analytics.pipeline.writes import Writes
from games.leagues.models import League
from games.store.log.sql import fetch

BATCH = 50
LEASE = 10.0  # seconds. It only saves work from being done twice, which is harmless.
RETRY_FAILED_AFTER = 600.0
AT_ONCE, IN_TURN = 0, 1  # when a game is due: one from the tables goes before those of a rebuild or a large import

_NOTE = """
INSERT INTO analytics_pending (game_id, league_id, stamp, due, repair) {} ON CONFLICT (game_id)
DO UPDATE SET stamp = excluded.stamp, error = '', repair = analytics_pending.repair OR excluded.repair,
    due = CASE WHEN analytics_pending.due < excluded.due THEN analytics_pending.due ELSE excluded.due END
"""
_NOTE_ONE = _NOTE.format("VALUES (%s, %s, %s, %s, FALSE)")
_NOTE_ALL = _NOTE.format("SELECT id, league_id, %s, %s, %s FROM log_game WHERE league_id = %s AND NOT staged")
_AFRESH = """
INSERT INTO analytics_statsstate (league_id, method, wanted, repair) VALUES (%s, %s, 1, %s) ON CONFLICT (league_id)
DO UPDATE SET wanted = analytics_statsstate.wanted + 1, repair = analytics_statsstate.repair OR excluded.repair,
    revision = analytics_statsstate.revision + 1
"""
_DUE = """
SELECT league.id FROM leagues_league AS league LEFT JOIN analytics_statsstate AS state ON state.league_id = league.id
WHERE COALESCE(state.called_until, 0) <= %s AND (
    state.wanted > state.building OR state.method <> %s
    OR EXISTS (SELECT 1 FROM analytics_pending WHERE league_id = league.id AND due <= %s)
    OR EXISTS (SELECT 1 FROM analytics_rollup WHERE league_id = league.id AND generation < state.shown)
    OR (NOT state.rated OR state.shown <> state.building)
        AND NOT EXISTS (SELECT 1 FROM analytics_pending WHERE league_id = league.id AND error = '')
)
"""


def note_games(league: League, games: Sequence[int], **signal: Any) -> None:
    stamp, due = randbits(62), AT_ONCE if len(games) <= BATCH else IN_TURN
    with connection.cursor() as cursor:
        cursor.executemany(_NOTE_ONE, [(game, league.pk, stamp, due) for game in games])


def start_afresh(league: League, repair: bool = False, **signal: Any) -> None:
    """Has all of the league's statistics counted again and, with `repair`, its games' projections made again first."""
    with connection.cursor() as cursor:
        cursor.execute(_AFRESH, [league.pk, METHOD, repair])


def state_of(league: int) -> StatsState:
    return StatsState.objects.defer("progress").get_or_create(league_id=league, defaults={"method": METHOD})[0]


def begin_generation(state: StatsState) -> None:
    writes = Writes(state)
    writes.run(_NOTE_ALL, [randbits(62), IN_TURN, state.repair, state.pk])
    generation = max(state.wanted, state.building + 1)
    # What was counted by another method cannot be read, so there is nothing to show meanwhile.
    unreadable = {"shown": NOTHING, "progress": None} if state.method != METHOD else {}
    writes.commit(wanted=generation, building=generation, method=METHOD, repair=False, **unreadable)


def show_generation(state: StatsState) -> None:
    """Shows the generation that was being built, and has the league rated again from its first game."""
    writes = Writes(state)
    writes.run("DELETE FROM analytics_checkpoint WHERE league_id = %s", [state.pk])
    writes.commit(shown=state.building, rated=False)


def leagues_due() -> list[int]:
    now = time.time()
    return [league for (league,) in fetch(_DUE, [now, METHOD, now])]


def waiting(league: int) -> QuerySet[Pending]:
    return Pending.objects.filter(league=league, error="")


def failed(league: int) -> QuerySet[Pending]:
    return Pending.objects.filter(league=league).exclude(error="").select_related("game").order_by("game")


def claim(league: int) -> list[Pending]:
    """The games that are due at once are a batch of their own, so that they wait for no others to be counted."""
    now = time.time()
    due = Pending.objects.filter(league=league, due__lte=now).order_by("due", "game_id")
    if (first := due.values_list("due", flat=True).first()) is None:
        return []
    due = due.filter(due=AT_ONCE) if first == AT_ONCE else due
    with transaction.atomic():
        batch = list(due.select_for_update(skip_locked=True)[:BATCH])
        Pending.objects.filter(pk__in=[each.pk for each in batch]).update(due=now + LEASE)
    return batch
