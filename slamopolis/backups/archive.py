"""An installation as one zip file: its database, keys and uploads. `restore` runs it without Django's settings."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from games.common import restored
from slamopolis.backups import postgresql
from slamopolis.backups.postgresql import PostgreSQL
from slamopolis.datafolder import DATABASE, KEYS, UPLOADS
from slamopolis.sqlite import connect

FORMAT = b"slamopolis-backup/1"
DUMP = "postgresql.dump"  # in place of the SQLite file
FOLDERS = (KEYS, UPLOADS)


class BadBackup(Exception):
    pass


def write(data: Path, database: Path | PostgreSQL, target: Path) -> Path:
    """Safe while the site serves. The file appears whole or not at all, readable by its owner alone."""
    with TemporaryDirectory(dir=target.parent) as scratch:
        copy, draft = _save(database, Path(scratch)), Path(scratch, "backup.zip")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.comment = FORMAT
                archive.write(copy, copy.name, ZIP_STORED if copy.name == DUMP else ZIP_DEFLATED)
                # After the database, so that every file that it names already exists.
                for path in _files(data):
                    with suppress(FileNotFoundError):
                        archive.write(path, path.relative_to(data))
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(target)


def _save(database: Path | PostgreSQL, folder: Path) -> Path:
    if isinstance(database, PostgreSQL):
        database.dump(folder / DUMP)
        return folder / DUMP
    with connect(database) as live, connect(folder / DATABASE) as saved:
        live.backup(saved)
    return folder / DATABASE


def _files(data: Path) -> Iterator[Path]:
    return (path for folder in FOLDERS for path in (data / folder).rglob("*") if path.is_file())


def size_of_files(data: Path) -> int:
    size = 0
    for path in _files(data):
        with suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def check(backup: Path) -> None:
    """Unpacks it beside itself just as `restore` would, which tests every file's checksum and the database."""
    with TemporaryDirectory(dir=backup.parent) as scratch:
        _unpack(backup, Path(scratch))


def holds_data(data: Path) -> bool:
    return any((data / name).exists() for name in (DATABASE, *FOLDERS))


def restore(backup: Path, data: Path, server: PostgreSQL | None = None) -> Path | None:
    """Whatever the folder held is moved aside, never deleted. Returns where to."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data) as scratch:
        _unpack(backup, Path(scratch))
        if (data / DATABASE).exists():
            _require_unused(data / DATABASE)
        _load(Path(scratch, DUMP), server)
        aside = _move_aside(data) if holds_data(data) else None
        (data / restored.FILE).touch(mode=0o600)
        for path in sorted(Path(scratch).iterdir()):
            path.rename(data / path.name)
    return aside


def _load(dump: Path, server: PostgreSQL | None) -> None:
    if server and not dump.exists():
        raise BadBackup("it is of the embedded database. Unset DATABASE_URL, restore it, then use copy-sqlite")
    if dump.exists() and not server:
        raise BadBackup("it is of a PostgreSQL database. Set DATABASE_URL to an empty one")
    if server:
        if server.holds_an_installation():
            raise BadBackup("that PostgreSQL database holds an installation. Set DATABASE_URL to a new, empty one")
        server.restore(dump)
        dump.unlink()


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with ZipFile(backup) as archive:
            databases = {DATABASE, DUMP}.intersection(archive.namelist())
            if archive.comment != FORMAT or len(databases) != 1:
                raise BadBackup("it is a zip file, but not one that `slamopolis backup` wrote")
            wanted = [each for each in archive.infolist() if each.filename.split("/")[0] in (*databases, *FOLDERS)]
            if sum(each.file_size for each in wanted) > shutil.disk_usage(folder).free:
                raise BadBackup("the disk has too little room for it")
            archive.extractall(folder, wanted)
        if DUMP in databases:
            postgresql.check(folder / DUMP)
        else:
            with connect(folder / DATABASE) as database:
                if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise BadBackup("its database is damaged")
    except (BadZipFile, zlib.error, EOFError, sqlite3.DatabaseError) as error:
        raise BadBackup(f"it is damaged, or is not a backup ({error})") from None
    for path in folder.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)


def _move_aside(data: Path) -> Path:
    aside = data / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    aside.mkdir(mode=0o700)
    for path in [*data.glob(f"{DATABASE}*"), *(data / name for name in FOLDERS if (data / name).exists())]:
        path.rename(aside / path.name)
    return aside


def _require_unused(database: Path) -> None:
    """A running server would go on writing to the file that was moved aside."""
    with connect(database, timeout=1) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:
            # Any other error means a damaged database, which is just what a restore is for.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BadBackup("the installation is running. Stop it first") from None
