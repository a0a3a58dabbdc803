"""Saves, checks and restores a PostgreSQL database with PostgreSQL's own programs."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db.backends.postgresql.client import DatabaseClient


class ProgramFailed(Exception):
    pass


class PostgreSQL:
    def __init__(self, database: Mapping[str, Any]) -> None:
        """`database` is as in Django's settings. Its password goes by the environment, which others cannot read."""
        named = ["--dbname"] if database["NAME"] else []
        (_, *target), secrets = DatabaseClient.settings_to_cmd_args_env({"OPTIONS": {}, **database}, named)
        self._target = ["--no-password", *target]
        self._environment = {"PGCONNECT_TIMEOUT": "30", **os.environ, **(secrets or {})}

    def dump(self, file: Path) -> None:
        self._run("pg_dump", "--format=custom", "--compress=1", "--lock-wait-timeout=60000", f"--file={file}")

    def holds_an_installation(self) -> bool:
        return bool(self._run("psql", "-XAt", "--command=SELECT to_regclass('django_migrations')").strip())

    def restore(self, dump: Path) -> None:
        """All of it or none, whichever role made the dump."""
        self._run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", last=dump)

    def _run(self, *command: str, last: Path | None = None) -> str:
        return _run([*command, *self._target, *([last] if last else [])], self._environment)


def check(dump: Path) -> None:
    """Unpacks every table. Loading them too would need the right to make a database."""
    _run(["pg_restore", f"--file={os.devnull}", dump])


def _run(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        raise ProgramFailed(f"{command[0]} is missing. Install PostgreSQL's client programs") from None
    if done.returncode:
        raise ProgramFailed(" ".join(done.stderr.split()).rstrip(".") or f"{command[0]} was stopped")
    return done.stdout
