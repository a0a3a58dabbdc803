"""How every connection to the embedded database is opened. No Django here, since `restore` runs without it."""

import sqlite3
from contextlib import closing
from pathlib import Path

# On macOS only a full flush reaches the disk. Checkpoints are made in base.py, which says why.
PRAGMAS = "PRAGMA fullfsync=ON; PRAGMA checkpoint_fullfsync=ON; PRAGMA wal_autocheckpoint=0"


def connect(file: Path | str, timeout: float = 20) -> closing[sqlite3.Connection]:
    database = sqlite3.connect(file, timeout=timeout)
    database.executescript(PRAGMAS)
    return closing(database)
