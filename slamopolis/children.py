"""The worker that `serve` runs beside itself. It is a process, so that its work never holds the server's GIL."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import NoReturn

import psutil

LOWEST_PRIORITY = 19


def keep_worker_running() -> None:
    def supervise() -> NoReturn:
        while True:
            subprocess.run([sys.executable, "-m", "slamopolis", "worker", "--child-of", str(os.getpid())], check=False)
            time.sleep(1)

    Thread(target=supervise, daemon=True).start()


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
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(min(process.nice() + niceness, LOWEST_PRIORITY))
