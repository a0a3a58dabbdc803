"""A real installation in a folder of its own, driven through the `slamopolis` command."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from django.conf import settings

from slamopolis import datafolder
from tests.support.programs import free_port

COMMAND = str(Path(sys.executable).with_name("slamopolis"))
_INHERITED = ("DATABASE_URL", "REDIS_URL", "DJANGO_", "SLAMOPOLIS_", "PYTHONDONTWRITEBYTECODE")


def eventually(probe, seconds=60):
    """Polls until `probe` gives something true. The limit only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {probe}"
        time.sleep(0.05)
    return found


@cache
def _migrated_database():
    first = Installation(settings.DATA_DIR / "empty", migrated=False)
    first.run("rebuild")
    return first.data / datafolder.DATABASE


class Installation:
    """`migrated` starts it from a copy of an empty database, which saves seconds."""

    def __init__(self, folder, command=COMMAND, migrated=True, **environment):
        self.folder, self.command, self.migrated = Path(folder), command, migrated
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_INHERITED)}
        self.env |= {"SLAMOPOLIS_DATA": str(self.data), **environment}
        self.processes = []
        self.url = None

    def _command(self, arguments):
        own_database = "DATABASE_URL" not in self.env and self.env["SLAMOPOLIS_DATA"] == str(self.data)
        if self.migrated and own_database and not self.data.exists() and arguments[0] in ("serve", "import"):
            self.data.mkdir(mode=0o700)
            shutil.copy(_migrated_database(), self.data)
        return [self.command, *map(str, arguments)]

    def run(self, *arguments, status=0):
        command = self._command(arguments)
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=1800)
        assert status is None or done.returncode == status, done.stderr
        return done

    def spawn(self, *arguments):
        with (self.folder / "output.log").open("a") as log:
            command = self._command(arguments)
            process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def serve(self, *options, port=None):
        port = port or free_port()
        process = self.spawn("serve", "--port", port, *options)
        self.url = f"http://127.0.0.1:{port}"

        def answers():
            assert process.poll() is None, self.output
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=5):
                return True

        eventually(answers)
        return process

    @property
    def output(self):
        return (self.folder / "output.log").read_text()

    @property
    def first_account_link(self):
        return re.findall(r"http\S+/link/first-account/\S+", self.output)[-1]

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)

    def stop(self):
        for process in list(self.processes):
            self.kill(process)


@pytest.fixture
def installation(tmp_path):
    made = Installation(tmp_path / "installation")
    yield made
    made.stop()
