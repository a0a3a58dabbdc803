"""Starting, watching and limiting child processes, on any system."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from threading import Event, Thread
from typing import NoReturn

import psutil


def keep_worker_running() -> None:
    """The worker is a process, so that its work never holds the server's GIL."""

    def supervise() -> NoReturn:
        while True:
            subprocess.run([sys.executable, "-m", "slamopolis", "worker", "--child-of", str(os.getpid())], check=False)
            time.sleep(1)

    Thread(target=supervise, daemon=True).start()


def run_capped(command: list[str], given: bytes, most_bytes: int, most_seconds: int) -> bytes | None:
    """Its output, or None if it failed or was ended for its memory or CPU time. Only Linux enforces a cap on memory by
    itself, so it is watched too."""
    finished, pipe = Event(), subprocess.PIPE

    def watch(child: psutil.Process) -> None:
        while not finished.wait(0.1):
            with suppress(psutil.Error):
                for each in child, *child.children():  # a virtual environment's Python on Windows only starts another
                    if each.memory_info().rss > most_bytes or sum(each.cpu_times()[:2]) > most_seconds:
                        each.kill()

    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        try:
            output, _ = process.communicate(given)
        finally:
            finished.set()
    return None if process.returncode else output
