"""What a child process does to keep out of the way, on any system. It needs no Django."""

import os
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import NoReturn

import psutil

LOWEST_PRIORITY = 19


def end_with(parent: int) -> None:
    """Even a killed parent leaves no orphan. Stopping at any point is safe, as pending work is in the database."""

    def watch() -> NoReturn:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(0)

    Thread(target=watch, daemon=True).start()


def lower_priority(niceness: int) -> None:
    """Call it before starting threads: on Linux it reaches only the main thread and those started later."""
    process = psutil.Process()
    if sys.platform == "win32":
        lowered = process.nice() in (psutil.BELOW_NORMAL_PRIORITY_CLASS, psutil.IDLE_PRIORITY_CLASS)
        process.nice(psutil.IDLE_PRIORITY_CLASS if lowered else psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(min(process.nice() + niceness, LOWEST_PRIORITY))
