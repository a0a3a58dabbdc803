"""Reads and writes entries. The SQL is written out, since the ORM would add a fifth to a move's request."""

from collections.abc import Iterable
from itertools import starmap
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from msgspec import json

from games.engine.log.entries import Change, Entry, decode_entries, encode_entry, hash_of
from games.store.log import sql
from games.store.log.columns import pack, unpack
from games.store.log.models import Game

EVERY_MOVE = 2**31 - 1

_COLUMNS = 'log_entry (game_id, number, "after", body, hash, "key", request)'
_INSERT = f"INSERT INTO {_COLUMNS} VALUES (%s, %s, %s, %s, %s, %s, %s)"
_BODIES = 'SELECT body FROM log_entry WHERE game_id = %s AND number BETWEEN %s AND %s AND "after" < %s ORDER BY number'
_LAST = "SELECT number, hash FROM log_entry WHERE game_id = %s ORDER BY number DESC LIMIT 1"
# `protected` is compared too, since a dispute or a sign-off changes what may be undone without adding an entry.
_CLAIM_VERSION = """
UPDATE log_game SET version = %s, head = %s, moves = %s, undone = %s WHERE id = %s AND version = %s AND protected = %s
"""

_by_uuid = sql.Lookup(Game, "uuid", "league")
_decode_changes = json.Decoder(Change).decode_lines


class Row(NamedTuple):
    number: int
    after: int
    body: bytes
    hash: str
    key: str | None = None
    request: str | None = None

    def agrees_with(self, entry: Entry) -> bool:
        """Whether the columns that reads rely on are true of `entry`, which is the body decoded."""
        return isinstance(self.body, bytes) and (self.number, self.after) == (entry.number, entry.after)


def row_of(entry: Entry, key: str | None = None, request: str | None = None, body: bytes | None = None) -> Row:
    """`body` is given for an entry from elsewhere, whose bytes are kept however they are laid out."""
    body = body or encode_entry(entry)
    return Row(entry.number, entry.after, body, hash_of(body), key, request)


def game(uuid: UUID) -> Game | None:
    """With its league."""
    found = _by_uuid(uuid)
    return None if not found or found.staged else found


def insert(game: Game, rows: list[Row]) -> bool:
    """Call in a transaction, with `game` as it is to be afterwards. False if it has changed since it was read."""
    with sql.cursor() as cursor:
        claim = game.version, game.head, game.moves, game.undone, game.pk, rows[0].number - 1, game.protected
        cursor.execute(_CLAIM_VERSION, claim)
        if not cursor.rowcount:
            return False
        if len(rows) == 1:
            cursor.execute(_INSERT, (game.pk, *rows[0]))
        else:
            insert_many([(game.pk, rows)])
    return True


def insert_many(logs: Iterable[tuple[int, list[Row]]]) -> None:
    """Writes whole logs, each given with its game's primary key."""
    rows = [
        (game, *(row if row.number > 1 else row._replace(body=pack(row.body)))) for game, log in logs for row in log
    ]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(_INSERT, rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {_COLUMNS} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def joined(stored: list[bytes]) -> bytes:
    """Bodies in order, an entry a line. Only a log's first may be packed."""
    return b"\n".join([*map(unpack, stored[:1]), *stored[1:]])


def _bodies(game: Game, first: int, last: int | None, before_move: int = EVERY_MOVE) -> bytes:
    """Up to the version that `game` was loaded at, unless `last` says otherwise."""
    found = sql.fetch(_BODIES, [game.pk, first, game.version if last is None else last, before_move])
    return joined(list(map(itemgetter(0), found)))


def entries(game: Game, first: int = 1, last: int | None = None) -> list[Entry]:
    return decode_entries([_bodies(game, first, last)])


def changes(game: Game, first: int = 1, last: int | None = None, before_move: int = EVERY_MOVE) -> list[Change]:
    """What the entries do, without who wrote them and when."""
    return _decode_changes(_bodies(game, first, last, before_move))


def entries_numbered(game: Game, numbers: Iterable[int]) -> list[Entry]:
    return decode_entries(map(bytes, game.entries.filter(number__in=set(numbers)).values_list("body", flat=True)))


def rows(game: Game) -> list[Row]:
    """The whole log as stored, whatever version the game's row claims."""
    query = 'SELECT number, "after", body, hash FROM log_entry WHERE game_id = %s ORDER BY number'
    found = list(starmap(Row, sql.fetch(query, [game.pk])))
    return [first._replace(body=unpack(first.body)) for first in found[:1]] + found[1:]


def whole(game: Game) -> tuple[list[Entry], str]:
    """Likewise, decoded, and with its last hash."""
    [(number, head)] = sql.fetch(_LAST, [game.pk])
    return entries(game, last=number), head


def keyed(game: Game, key: str) -> tuple[int, str] | None:
    """The number and request digest of the entry that was written under this idempotency key."""
    return game.entries.filter(key=key).values_list("number", "request").first()  # type: ignore[return-value]


def keys_after(game: Game, version: int) -> set[tuple[str | None, str | None]]:
    """The key and request digests of the entries that came after `version`."""
    return set(game.entries.filter(number__gt=version).values_list("key", "request"))
