import os
import warnings
from threading import Thread

import click
from celery.exceptions import SecurityWarning

from slamopolis import children, database
from slamopolis.celery import app
from slamopolis.sweep import sweep_forever

THREADS = 2  # so that a long import does not keep statistics waiting


@click.command()
@click.option("--child-of", type=int, hidden=True)
def command(child_of: int | None) -> None:
    """Run a Celery worker and its periodic sweep. Run more of them to use more cores."""
    if child_of:
        children.end_with(child_of)
        os.nice(10)  # recording a move comes first
    else:
        database.prepare()
    # Celery warns root of pickled messages, and this worker accepts only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.loader.import_default_modules()
    Thread(target=sweep_forever, daemon=True).start()
    options = [
        "--pool=threads",
        f"--concurrency={THREADS}",
        "--without-heartbeat",
        "--without-gossip",
        "--without-mingle",
    ]
    app.worker_main(["--quiet", "worker", *options])
