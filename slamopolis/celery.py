"""Celery drains the outbox. A message only wakes a worker, which then asks the database what is due.

So a lost message, a killed worker or a dead Redis only delays the work. Without Redis the queue is inside the worker.
"""

import logging
import time
from collections.abc import Callable
from threading import Lock
from typing import NoReturn

from celery import Celery
from django.conf import settings
from django.db import connection
from django.db.models import QuerySet

from games.common import outbox
from games.common.models import Job
from games.common.outbox import Priority

THREADS = 3  # each runs another kind of job, so that a long import does not keep statistics waiting
SWEEP_EVERY = 0.25  # seconds
AFTER_FAILURE = 2.0
# By default a Redis that accepts connections and never answers is waited for without end.
REDIS_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5, "max_retries": 0}

log = logging.getLogger(__name__)

app = Celery("slamopolis")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_connection_max_retries=None,
    broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else {"polling_interval": 0.05},
    # The in-memory transport acknowledges only every two seconds, so with a prefetch limit it would stall.
    worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)

_running: set[str] = set()  # the kinds that this worker's threads are busy with
_claiming = Lock()


def _runnable() -> QuerySet[Job]:
    return Job.objects.filter(priority__gt=Priority.ON_TIME, kind__in=outbox.KINDS.keys() - _running.copy())


@app.task
def drain() -> None:
    while True:
        with _claiming:
            if not (batch := outbox.claim(_runnable())):
                return
            _running.add(batch[0].kind)
        try:
            outbox.run(batch)
        finally:
            _running.remove(batch[0].kind)


def wake_a_worker() -> None:
    if len(_running) < THREADS and outbox.ready(_runnable()).exists():
        drain.delay()


def run_timed_jobs() -> None:
    while outbox.run_next(Job.objects.filter(priority=Priority.ON_TIME, kind__in=outbox.KINDS)):
        pass


def sweep(action: Callable[[], None]) -> NoReturn:
    while True:
        time.sleep(SWEEP_EVERY)
        try:
            action()
        except Exception as error:  # the database or the broker is away, and the sweep must outlive that
            log.warning("%s failed and will be tried again: %r", action.__name__, error)
            connection.close()
            time.sleep(AFTER_FAILURE)
