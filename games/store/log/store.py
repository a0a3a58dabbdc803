"""Reads and writes entries."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.db import connection

from games.engine.log.entries import Entry, decode_entries, encode_entry, hash_of
from games.store.log.changes import decode_steps
from games.store.log.models import Game
from games.store.log.sql import Lookup, fetch


class Row(NamedTuple):
    number: int
    after: int
    body: bytes
    hash: str
    steps_at: int
    steps_size: int
    key: str | None = None
    request: str | None = None

    def agrees_with(self, entry: Entry) -> bool:
        """Whether the columns that reads rely on are true of `entry`, which is the body decoded."""
        if not isinstance(self.body, bytes) or (self.number, self.after) != (entry.number, entry.after):
            return False
        if not self.steps_size:
            return True
        try:
            steps = decode_steps([self.body[self.steps_at : self.steps_at + self.steps_size]])
        except (msgspec.DecodeError, TypeError):
            return False
        return entry.only_adds_moves and steps == entry.steps


def row_of(entry: Entry, key: str | None = None, request: str | None = None, body: bytes | None = None) -> Row:
    """`body` is given for an entry from elsewhere, whose bytes are kept however they are laid out."""
    body = body or encode_entry(entry)
    steps = encode_entry(entry.steps)[1:-1] if entry.only_adds_moves else b""
    at = body.find(steps)
    return Row(entry.number, entry.after, body, hash_of(body), max(at, 0), len(steps) if at > 0 else 0, key, request)


_by_uuid = Lookup(Game, "uuid", "league")


def game(uuid: UUID) -> Game | None:
    """With its league."""
    found = _by_uuid(uuid)
    return None if not found or found.staged else found


COLUMNS = 'log_entry (game_id, number, "after", body, hash, steps_at, steps_size, "key", request)'
_INSERT = f"INSERT INTO {COLUMNS} VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"


def insert_many(logs: Iterable[tuple[int, list[Row]]]) -> None:
    """Writes whole logs, each given with its game's primary key."""
    rows = [(game, *row) for game, log in logs for row in log]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(_INSERT, rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {COLUMNS} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int8", "int4", "int4", "bytea", "varchar", "int4", "int4", "varchar", "varchar"])
            for row in rows:
                copy.write_row(row)


def entries(game: Game, first: int = 1, last: int | None = None) -> list[Entry]:
    """Up to the version that `game` was loaded at, unless `last` says otherwise, so that reads agree with it."""
    query = "SELECT body FROM log_entry WHERE game_id = %s AND number BETWEEN %s AND %s ORDER BY number"
    return decode_entries(body for (body,) in fetch(query, [game.pk, first, game.version if last is None else last]))


def rows(game: Game) -> list[Row]:
    """The whole log as stored, whatever version the game's row claims."""
    query = 'SELECT number, "after", body, hash, steps_at, steps_size FROM log_entry WHERE game_id = %s ORDER BY number'
    return [Row(*row) for row in fetch(query, [game.pk])]


def keyed(game: Game, key: str) -> tuple[int, str] | None:
    """The number and request digest of the entry that was written under this idempotency key."""
    found = fetch('SELECT number, request FROM log_entry WHERE game_id = %s AND "key" = %s', [game.pk, key])
    return found[0] if found else None
