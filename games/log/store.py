"""Reads and writes entries."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from games.log.entries import Change, Entry, Skimmed, decode_changes, decode_entries, encode_entry, hash_of, skim
from games.log.models import Game
from games.log.sql import Lookup, fetch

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


_by_uuid = Lookup(Game, "uuid", "league")


def game(uuid: UUID) -> Game | None:
    """With its league."""
    found = _by_uuid(uuid)
    return None if not found or found.staged else found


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


_RANGE = 'FROM log_entry WHERE game_id = %s AND number BETWEEN %s AND %s AND "after" < %s'
_BODIES = {
    "sqlite": f"SELECT body {_RANGE} ORDER BY number",
    # One value crosses the wire much faster than many rows.
    "postgresql": f"SELECT COALESCE(string_agg(body, '\n' ORDER BY number), '') {_RANGE}",
}


def _bodies(game: Game, first: int, last: int | None, before_move: int) -> list[bytes]:
    bounds = [game.pk, first, game.version if last is None else last, before_move]
    return [body for (body,) in fetch(_BODIES[connection.vendor], bounds)]


def entries(game: Game, first: int = 1, last: int | None = None) -> list[Entry]:
    """Up to the version that `game` was loaded at, unless `last` says otherwise, so that reads agree with it."""
    return decode_entries(_bodies(game, first, last, EVERY_MOVE))


def changes(game: Game, first: int = 1, last: int | None = None, before_move: int = EVERY_MOVE) -> list[Change]:
    return decode_changes(_bodies(game, first, last, before_move))


def skimmed(game: Game, first: int, last: int, before_move: int) -> list[Skimmed]:
    return skim(_bodies(game, first, last, before_move))


def rows(game: Game) -> list[Row]:
    """The whole log as stored, whatever version the game's row claims."""
    query = 'SELECT number, "after", body, hash FROM log_entry WHERE game_id = %s ORDER BY number'
    return [Row(*row) for row in fetch(query, [game.pk])]


def keyed(game: Game, key: str) -> tuple[int, str] | None:
    """The number and request digest of the entry that was written under this idempotency key."""
    found = fetch('SELECT number, request FROM log_entry WHERE game_id = %s AND "key" = %s', [game.pk, key])
    return found[0] if found else None
