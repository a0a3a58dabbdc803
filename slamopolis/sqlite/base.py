"""Django's SQLite backend, with checkpoints that never overlap a write.

Before 3.51.3, SQLite can lose a commit that restarts the write-ahead log (WAL) just as another connection begins a
checkpoint: https://sqlite.org/wal.html#walresetbug. Automatic checkpoints run without the write lock, and so does a
FULL, RESTART or TRUNCATE one that has waited too long for it. So none of those is used. The checkpoint on closing the
last connection is safe, since SQLite locks the whole file for it.
"""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db import connections
from django.db.backends.sqlite3 import base

from slamopolis.sqlite import PRAGMAS, connect

WAL_LIMIT = 4 * 2**20
RETRY_AFTER = 2**20  # bytes of growth, when a long read such as a backup keeps the WAL from restarting
WAL_HEADERS = 32 + 24  # of the file, and of one page in it

log = logging.getLogger(__name__)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._checkpoint_before_writing)
        self._checkpointed_at = 0

    def get_connection_params(self) -> dict[str, Any]:
        self.settings_dict["OPTIONS"] = {
            # A deferred transaction that goes on to write fails at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": f"{PRAGMAS}; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; "
            f"PRAGMA journal_size_limit={WAL_LIMIT}",
        }
        self._wal = Path(f"{Path(self.settings_dict['NAME']).resolve()}-wal")  # SQLite follows symbolic links
        return super().get_connection_params()

    def checkpoint(self) -> None:
        """Copies the WAL into the database, so that the next write restarts it. A connection cannot checkpoint
        inside its own transaction, so this one holds the write lock while a second does the copying."""
        with self.wrap_database_errors, connect(self.settings_dict["NAME"]) as second, self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()

    def empty_wal(self, seconds: float = 20) -> None:
        """SQLite zeroes what is deleted, but the WAL keeps the old pages until it restarts and is cut short."""
        deadline = time.monotonic() + seconds
        self.ensure_connection()
        with self.wrap_database_errors, connect(self.settings_dict["NAME"]) as writer:
            (page,) = writer.execute("PRAGMA page_size").fetchone()
            while time.monotonic() < deadline:
                self.checkpoint()
                writer.executescript("PRAGMA journal_size_limit=0; PRAGMA user_version=0")  # writes the first page
                if self._wal_size() <= WAL_HEADERS + page:
                    return
                time.sleep(0.05)
        log.warning("A long read kept the write-ahead log from being emptied, so erased text stays until overwritten.")

    def _checkpoint_before_writing(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        if not self.connection.in_transaction and sql.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE")):
            size = self._wal_size()
            if size <= WAL_LIMIT:
                self._checkpointed_at = 0
            elif abs(size - self._checkpointed_at) > RETRY_AFTER:
                self._checkpointed_at = size
                self.checkpoint()
        return execute(sql, *args)

    def _wal_size(self) -> int:
        try:
            return self._wal.stat().st_size
        except FileNotFoundError:
            return 0


def empty_wal() -> None:
    if isinstance(database := connections["default"], DatabaseWrapper):
        database.empty_wal()
