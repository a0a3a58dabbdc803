"""What differs between two JSON values. A move changes a few hundred bytes of a scoreboard's 30,000."""

from collections.abc import Iterator
from typing import Any

Path = tuple[str | int, ...]


def differences(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Putting each value at its path turns `old` into `new`. As in Python, 1 counts as equal to true."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        for key, value in new.items():
            yield from differences(old[key], value, (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(new):
            yield from differences(old[index], value, (*path, index))
    else:
        yield path, new
