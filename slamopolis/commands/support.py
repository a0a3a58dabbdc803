"""What the commands share: exit statuses, and reading a file within a limit."""

from pathlib import Path

import click


class Fault(click.ClickException):
    """A check found something wrong."""

    exit_code = 1


class BadInput(click.ClickException):
    exit_code = 2


def read_within(path: Path, limit: int) -> bytes:
    """Reads one byte past the limit at most, which is enough for a reader to refuse the file."""
    with path.open("rb") as file:
        return file.read(limit + 1)
