"""Progress bars, drawn only on a terminal. Not in support.py, as loading them would double `check`'s start-up time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

T = TypeVar("T")


def _bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with _bar() as bar:
        yield from bar.track(items, total, description=label)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done, from 0 to 1."""
    with _bar() as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
