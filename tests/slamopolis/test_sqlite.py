"""What keeps a commit safe on any SQLite: full flushes, and no checkpoint without the write lock."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.db.utils import ConnectionHandler

from slamopolis import sqlite
from slamopolis.sqlite import base

ROW = 100_000


@pytest.fixture
def file(tmp_path):
    return tmp_path / "test.sqlite3"


@pytest.fixture
def wal(file):
    return Path(f"{file}-wal")


@pytest.fixture
def databases(file, django_db_blocker):
    """Gives each thread a connection of its own."""
    handler = ConnectionHandler({"default": {"ENGINE": "slamopolis.sqlite", "NAME": str(file)}})
    with django_db_blocker.unblock():
        handler["default"].cursor().execute("CREATE TABLE moves (data BLOB)")
        yield handler
        handler.close_all()


def write(database, rows, in_transaction=False):
    with database.cursor() as cursor:
        for _ in range(rows):
            if in_transaction:
                cursor.execute("BEGIN IMMEDIATE")
            cursor.execute("INSERT INTO moves VALUES (zeroblob(%s))", [ROW])
            database.connection.commit()


@contextmanager
def reading(file):
    with closing(sqlite3.connect(file)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM moves").fetchone()
        yield


def test_every_connection_flushes_fully_and_never_checkpoints_by_itself(databases, file):
    with sqlite.connect(file) as plain:
        for each in plain, databases["default"].connection:
            names = "fullfsync", "checkpoint_fullfsync", "wal_autocheckpoint"
            assert [each.execute(f"PRAGMA {name}").fetchone()[0] for name in names] == [1, 1, 0]


def test_nothing_else_opens_the_database_or_checkpoints():
    root = Path(sqlite.__file__).parents[2]
    sources = [path for name in ("slamopolis", "games", "replays", "analytics") for path in (root / name).rglob("*.py")]
    words = "wal_checkpoint", "sqlite3.connect"
    assert {path.parent.name for path in sources if any(word in path.read_text() for word in words)} == {"sqlite"}


def test_nobody_can_write_during_a_checkpoint(databases, file, monkeypatch):
    attempts = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(file, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    attempts.append("allowed")
                except sqlite3.OperationalError as error:
                    attempts.append(error.sqlite_errorname)

    @contextmanager
    def watched(name):
        with sqlite.connect(name) as database:
            database.set_trace_callback(try_to_write)
            yield database

    monkeypatch.setattr(base, "connect", watched)
    write(databases["default"], 50)
    databases["default"].empty_wal()
    assert attempts == ["SQLITE_BUSY"] * 2


@pytest.mark.parametrize("in_transaction", [False, True])
def test_the_wal_stays_small_and_no_write_is_lost(databases, wal, in_transaction):
    def work(_):
        sizes = []
        for _ in range(60):
            write(databases["default"], 1, in_transaction)
            sizes.append(wal.stat().st_size)
        databases.close_all()
        return max(sizes)

    with ThreadPoolExecutor(4) as threads:
        assert max(threads.map(work, range(4))) < 2 * base.WAL_LIMIT < 240 * ROW
    check = databases["default"].connection.execute
    assert check("SELECT count(*) FROM moves").fetchall() + check("PRAGMA integrity_check").fetchall() == [
        (240,),
        ("ok",),
    ]


def test_a_long_read_stops_no_write_and_the_wal_shrinks_after_it(databases, file, wal):
    with reading(file):
        write(databases["default"], 90)
    assert wal.stat().st_size > 2 * base.WAL_LIMIT
    write(databases["default"], 15)
    assert wal.stat().st_size <= base.WAL_LIMIT


def test_emptying_the_wal_removes_deleted_text_or_says_that_it_could_not(databases, file, wal, caplog):
    database = databases["default"]
    write(database, 3)
    database.cursor().execute("INSERT INTO moves VALUES ('Zebedee')")
    with reading(file):
        database.cursor().execute("DELETE FROM moves")
        database.empty_wal(seconds=0.1)
    assert b"Zebedee" in wal.read_bytes() and "kept the write-ahead log" in caplog.text
    database.empty_wal()
    assert b"Zebedee" not in wal.read_bytes() + file.read_bytes()
