"""The sweep calls for a worker whenever a league has work due. The task finds out for itself what that work is."""

import time

from celery import shared_task

from analytics.models import StatsState
from analytics.pipeline import pending
from analytics.pipeline.work import step
from games.common.background import one_at_a_time, sweeper

CALL_LASTS = 5.0  # seconds, after which a message is taken for lost
TURN = 0.5  # seconds of steps, after which other leagues and other tasks have their turn


@sweeper
def call_for_statistics() -> None:
    for league in pending.leagues_due():
        now = time.time()
        state = StatsState.objects.filter(pk=pending.state_of(league).pk, called_until__lte=now)
        if state.update(called_until=now + CALL_LASTS):
            update_statistics.delay(league)


@shared_task
def update_statistics(league: int) -> None:
    with one_at_a_time:
        # From here the sweep may call again, which is how a large job spreads over every idle worker.
        StatsState.objects.filter(pk=league).update(called_until=0)
        until = time.monotonic() + TURN
        while step(league) and time.monotonic() < until:
            pass
