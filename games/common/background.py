"""Work that Celery does. The database, not the queue, knows what is pending.

A request only notes the work in its own transaction, and never talks to the broker. Each worker's sweep asks the
database what is due and queues it, so a lost message, a killed worker or a dead Redis only delays the work.
"""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar

Sweeper = TypeVar("Sweeper", bound=Callable[[], None])

SWEEPERS: list[Callable[[], None]] = []

# Tasks hold this while they write much. Two threads would be no faster than one, and each would keep the other waiting
# for the GIL with the database locked.
one_at_a_time = Lock()


def sweeper(function: Sweeper) -> Sweeper:
    """Has every worker call `function` a few times a second. It belongs in an app's `tasks.py`.

    It should make one indexed query, and `.delay()` a task for what is due. That task may run twice, or never.
    """
    SWEEPERS.append(function)
    return function
