"""Reads and writes entries. Plain SQL, since building a query in the ORM costs more than running these."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import connection

from games.log.entries import Change, Entry, decode_changes, decode_entries, encode_entry, hash_of
from games.log.models import Game

EVERY_MOVE = 2**31 - 1


class Row(NamedTuple):
    number: int
    after: int
    body: bytes
    hash: str
    key: str | None = None
    request: str | None = None


def row_of(entry: Entry, key: str | None = None, request: str | None = None) -> Row:
    body = encode_entry(entry)
    return Row(entry.number, entry.after, body, hash_of(body), key, request)


def fetch(sql: str, params: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


_COLUMNS = 'log_entry (game_id, number, "after", body, hash, "key", request)'
INSERT = f"INSERT INTO {_COLUMNS} VALUES (%s, %s, %s, %s, %s, %s, %s)"


def insert_many(logs: Iterable[tuple[int, list[Row]]]) -> None:
    """Writes whole logs, each given with its game's primary key."""
    rows = [(game, *row) for game, log in logs for row in log]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(INSERT, rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {_COLUMNS} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int8", "int4", "int4", "bytea", "varchar", "varchar", "varchar"])
            for row in rows:
                copy.write_row(row)


def _bodies(game: Game, first: int, last: int | None, before_move: int) -> list[bytes]:
    sql = 'SELECT body FROM log_entry WHERE game_id = %s AND number BETWEEN %s AND %s AND "after" < %s ORDER BY number'
    return [body for (body,) in fetch(sql, [game.pk, first, game.version if last is None else last, before_move])]


def entries(game: Game, first: int = 1, last: int | None = None) -> list[Entry]:
    """Up to the version that `game` was loaded at, unless `last` says otherwise, so that reads agree with it."""
    return decode_entries(_bodies(game, first, last, EVERY_MOVE))


def changes(game: Game, first: int = 1, last: int | None = None, before_move: int = EVERY_MOVE) -> list[Change]:
    return decode_changes(_bodies(game, first, last, before_move))


def rows(game: Game) -> list[Row]:
    """The whole log as stored, whatever version the game's row claims."""
    sql = 'SELECT number, "after", body, hash FROM log_entry WHERE game_id = %s ORDER BY number'
    return [Row(*row) for row in fetch(sql, [game.pk])]


def keyed(game: Game, key: str) -> tuple[int, str] | None:
    """The number and request digest of the entry that was written under this idempotency key."""
    found = fetch('SELECT number, request FROM log_entry WHERE game_id = %s AND "key" = %s', [game.pk, key])
    return found[0] if found else None
