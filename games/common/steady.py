"""The time by which durations are measured. Correcting a computer's date or time does not move it.

With SQLite everything runs on one computer, so it is that computer's uptime, which counts sleep too, plus an offset
that its processes share through a file. With PostgreSQL there may be several, so all ask the database.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import connection

FILE = "steady-time.json"


def now() -> float:
    """Seconds since 1970, less whatever corrections the computer's time has had."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT EXTRACT(EPOCH FROM clock_timestamp())")
            return float(cursor.fetchone()[0])
    uptime, saved = _uptime(), _saved()
    if saved["boot"] != _boot():  # only the date can tell how long the computer was off
        _save(offset=time.time() + saved["ahead"] - uptime)
    steady: float = uptime + saved["offset"]
    if abs(steady - time.time() - saved["ahead"]) > 1:  # the date was corrected, which the next boot must know
        _save(ahead=steady - time.time())
    return steady


def _uptime() -> float:
    """Each system has its own name for the clock that goes on during sleep."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


@cache
def _boot() -> str:
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text("ascii")
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.check_output(["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"], text=True)
    return uuid4().hex  # as on Windows, where every start of a process counts as a boot


@cache
def _saved() -> dict[str, Any]:
    try:
        return dict(json.loads((settings.DATA_DIR / FILE).read_bytes()))
    except (OSError, ValueError):
        return {"boot": None, "ahead": 0}


def _save(**changes: float) -> None:
    _saved().update(changes, boot=_boot())
    with suppress(OSError):  # a full disk must not stop the clocks
        draft = settings.DATA_DIR / f"{FILE}.{uuid4().hex}"
        try:
            draft.write_text(json.dumps(_saved()), "ascii")
            draft.replace(settings.DATA_DIR / FILE)
        finally:
            draft.unlink(missing_ok=True)
