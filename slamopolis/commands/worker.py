import warnings
from importlib import import_module
from threading import Thread

import click
from celery.exceptions import SecurityWarning
from django.conf import settings

from analytics.pipeline.work import queue_update
from analytics.review.work import queue_backlog
from games.common import background
from games.leagues.models import League
from slamopolis import database
from slamopolis.celery import THREADS, app, run_timed_jobs, sweep, wake_a_worker


@click.command()
@click.option("--child-of", type=int, hidden=True)
def command(child_of: int | None) -> None:
    """Run a Celery worker and its periodic sweep. Run more of them to use more cores."""
    if child_of:
        background.end_with(child_of)
        background.lower_priority(10)  # recording a move comes first
    else:
        database.prepare()
    import_module(settings.ROOT_URLCONF)  # it loads all that can add a job, and so every kind of job
    import_module("slamopolis.verifying")  # but for this kind, which only a command adds
    for league in League.objects.values_list("pk", flat=True):  # this version may count statistics differently
        queue_update(league)
    queue_backlog()  # or review games differently
    for action in (run_timed_jobs, wake_a_worker):
        Thread(target=sweep, args=[action], daemon=True).start()
    # Celery warns root of pickled messages, and this worker accepts only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    alone = ["--without-heartbeat", "--without-gossip", "--without-mingle"]
    app.worker_main(["--quiet", "worker", "--pool=threads", f"--concurrency={THREADS}", *alone])
