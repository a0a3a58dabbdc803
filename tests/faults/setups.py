"""The two documented set-ups, as parts that can be killed and started again."""

import os
import signal
import subprocess
from dataclasses import dataclass

from tests.support.installation import eventually
from tests.support.programs import free_port


@dataclass
class Process:
    installation: object
    port: int | None = None
    running: object = None

    def start(self):
        self.running = self.installation.serve(port=self.port) if self.port else self.installation.spawn("worker")
        return self

    def kill(self):
        self.installation.kill(self.running)


@dataclass
class EmbeddedWorker:
    server: Process

    def _pids(self):
        children = ["pgrep", "-P", str(self.server.running.pid), "-f", "slamopolis worker"]
        return subprocess.run(children, capture_output=True, text=True).stdout.split()

    def kill(self):
        os.kill(int(eventually(self._pids)[0]), signal.SIGKILL)

    def start(self):
        """`serve` does that by itself."""


def embedded(installation):
    web = Process(installation, free_port()).start()
    return {"web": web, "worker": EmbeddedWorker(web)}


def production(installation, postgresql, redis_server):
    installation.env |= {"DATABASE_URL": postgresql.url, "REDIS_URL": redis_server.url}
    parts = {f"worker {number}": Process(installation).start() for number in (1, 2)}
    parts |= {f"web {number}": Process(installation, free_port()).start() for number in (1, 2)}
    return parts | {"postgresql": postgresql, "redis": redis_server}
