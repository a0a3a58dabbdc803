"""Throw-away PostgreSQL and Redis servers on loopback, which a test may kill and start again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.installation import eventually
from tests.support.programs import free_port, need

# PostgreSQL refuses to run as root.
_AS_POSTGRES = {"user": "postgres"} if os.geteuid() == 0 else {}


class Service:
    process = None

    def start(self):
        def up():
            # A start fails while what is left of a killed server still holds its port or shared memory.
            if self.process is None or self.process.poll() is not None:
                self.process = self.spawn()
            with suppress(psycopg.OperationalError, redis.ConnectionError):
                return self.answers()

        eventually(up)
        return self

    def kill(self):
        # PostgreSQL's backends each have a session of their own, so killing the group would miss them.
        with suppress(ProcessLookupError):
            self.process.send_signal(signal.SIGSTOP)
        subprocess.run(["pkill", "-KILL", "-P", str(self.process.pid)], check=False)
        self.process.kill()
        self.process.wait()


class PostgreSQL(Service):
    def __init__(self, folder):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.folder.mkdir(exist_ok=True)
        if _AS_POSTGRES:
            shutil.chown(self.folder, "postgres")
        initdb = [
            need("initdb", "postgresql"),
            "-A",
            "trust",
            "-U",
            "postgres",
            "-E",
            "UTF8",
            "--no-sync",
            "-D",
            "data",
        ]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **_AS_POSTGRES)

    def spawn(self):
        command = [need("postgres", "postgresql"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL, **_AS_POSTGRES)

    def answers(self):
        with psycopg.connect(self.url, connect_timeout=5):
            return True


class Redis(Service):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def spawn(self):
        command = [need("redis-server", "redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def answers(self):
        with redis.Redis.from_url(self.url) as client:
            return client.ping()


@pytest.fixture
def postgresql():
    # Not under `tmp_path`, which PostgreSQL's own user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(folder).start()
        yield server
        server.kill()


@pytest.fixture
def redis_server():
    server = Redis().start()
    yield server
    server.kill()
