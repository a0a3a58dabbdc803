"""Claims a game's next version and stores its entry, in one statement, so that most moves need no transaction."""

from django.db import IntegrityError, connection

from games.store.log import sql
from games.store.log.models import Game
from games.store.log.store import COLUMNS, Row

_GAME_FIELDS = "game", "moves", "undone", "protected"
_FIELDS = (*_GAME_FIELDS, *Row._fields)
_STALE = "the game has moved on"

# The claim is the lock. `protected` is compared too, since a dispute or a sign-off changes what may be undone without
# adding an entry.
_CLAIM = """
UPDATE log_game SET version = {number}, head = {hash}, moves = {moves}, undone = {undone}
WHERE id = {game} AND version = {number} - 1 AND protected = {protected}
"""
_INSERT = f"INSERT INTO {COLUMNS} SELECT {{game}}, " + ", ".join(f"{{{name}}}" for name in Row._fields)


def _written(statement: str, spelling: str) -> str:
    return statement.format_map({name: spelling.format(name) for name in _FIELDS})


_ON_POSTGRESQL = _written(f"WITH claimed AS ({_CLAIM} RETURNING id) {_INSERT} FROM claimed", "%({})s")

# SQLite allows no UPDATE in a WITH, so there the statement inserts into a view whose trigger does both.
_ON_SQLITE = f"INSERT INTO log_entry_added VALUES ({', '.join(['%s'] * len(_FIELDS))})"
_VIEW = "CREATE VIEW IF NOT EXISTS log_entry_added AS SELECT " + ", ".join(f'NULL AS "{name}"' for name in _FIELDS)
_TRIGGER = _written(
    "CREATE TRIGGER IF NOT EXISTS entry_added INSTEAD OF INSERT ON log_entry_added "
    f"BEGIN {_CLAIM}; SELECT RAISE(ABORT, '{_STALE}') WHERE changes() = 0; {_INSERT}; END",
    'NEW."{}"',
)


def add(game: Game, row: Row) -> bool:
    """`game` is as it is to be afterwards. False, with nothing written, if it had changed since it was read."""
    values = game.pk, game.moves, game.undone, game.protected, *row
    with sql.cursor() as cursor:
        if cursor.db.vendor == "postgresql":
            cursor.execute(_ON_POSTGRESQL, dict(zip(_FIELDS, values, strict=True)))
            return bool(cursor.rowcount)
        try:
            cursor.execute(_ON_SQLITE, values)
        except IntegrityError as error:
            if str(error) != _STALE:
                raise
            return False
    return True


def install() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(_VIEW)
            cursor.execute(_TRIGGER)


def remove() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("DROP VIEW IF EXISTS log_entry_added")
