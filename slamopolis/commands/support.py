"""What the commands share: exit statuses, reading a file within a limit, and progress bars."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

T = TypeVar("T")


class Fault(click.ClickException):
    """A check found something wrong."""

    exit_code = 1


class BadInput(click.ClickException):
    exit_code = 2


def read_within(path: Path, limit: int) -> bytes:
    """Reads one byte past the limit at most, which is enough for a reader to refuse the file."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    from rich.console import Console  # loaded late: it would double the start-up time of `check`
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, label, total=total, console=console, transient=True, disable=not console.is_terminal)
