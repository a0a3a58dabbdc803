"""The worker that `serve` runs beside itself. It is a process, so that its work never holds the server's GIL."""

import os
import subprocess
import sys
import time
from threading import Thread
from typing import NoReturn


def keep_worker_running() -> None:
    def supervise() -> NoReturn:
        while True:
            subprocess.run([sys.executable, "-m", "slamopolis", "worker", "--child-of", str(os.getpid())], check=False)
            time.sleep(1)

    Thread(target=supervise, daemon=True).start()


def end_with(parent: int) -> None:
    """Even a killed parent leaves no orphan. Stopping at any point is safe, as pending work is in the database."""

    def watch() -> NoReturn:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(0)

    Thread(target=watch, daemon=True).start()
