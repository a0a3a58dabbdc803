"""Keys that an installation makes for itself on first use."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory


def read_or_make(path: Path, make: Callable[[], bytes]) -> bytes:
    """The file is readable by its owner alone, and processes that start together all get the same key."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            (draft := Path(scratch, "key")).touch(mode=0o600)
            with draft.open("wb") as file:  # closed before it is linked, or Windows would keep others from reading it
                file.write(make())
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileExistsError):
                os.link(draft, path)
    return path.read_bytes()
