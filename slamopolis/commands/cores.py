"""Shares a command's jobs among the machine's cores. With Redis, Celery's workers are there to share them instead."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import psutil
from django.conf import settings

from games.common import background
from slamopolis.cli import set_up_django

if TYPE_CHECKING:  # a new process imports this module before Django is set up
    from games.common.outbox import Kind

GAMES_A_PROCESS = 2000  # fewer are not worth the half second that a process takes to start
OBJECTS_A_COLLECTION = 50_000  # more than a game is decoded into, which is freed without the collector


@contextmanager
def on_all_cores(kinds: Sequence["Kind"], games: int) -> Iterator[None]:
    """Meanwhile other processes take jobs of these kinds. The caller does too, and finishes whatever they leave."""
    more = 0 if settings.REDIS_URL else min((psutil.cpu_count() or 1) - 1, games // GAMES_A_PROCESS)
    arguments = os.getpid(), [kind.name for kind in kinds]
    spawning = multiprocessing.get_context("spawn")
    processes = [spawning.Process(target=_take_jobs, args=arguments, daemon=True) for _ in range(more)]
    for process in processes:
        process.start()
    gc.set_threshold(OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        for process in processes:
            process.kill()  # safe at any point, as a job's result is stored in one transaction
            process.join()


def _take_jobs(command: int, kinds: list[str]) -> None:
    background.end_with(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to answer
    set_up_django()
    import_module("slamopolis.verifying")  # and with it the jobs of the statistics
    outbox = import_module("games.common.outbox")
    gc.freeze()
    gc.set_threshold(OBJECTS_A_COLLECTION)
    while outbox.run_next(outbox.Job.objects.filter(kind__in=kinds, error="")):
        pass
