"""Where an installation keeps its SQLite file, keys and uploads."""

import os
from pathlib import Path

from platformdirs import user_data_path

DATABASE = "slamopolis.sqlite3"
KEYS = "keys"
UPLOADS = "uploads"
BACKUPS = "backups"


def data_folder() -> Path:
    return (
        Path(os.environ.get("SLAMOPOLIS_DATA") or user_data_path("slamopolis", appauthor=False)).expanduser().resolve()
    )
