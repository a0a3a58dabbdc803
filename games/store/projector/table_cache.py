"""Each thread caches the tables that it last wrote to, so that recording a move seldom reads the log.

A cached table is known by its head hash, so a rolled-back write or another process's write can only make it a miss.
"""

import threading

from games.engine.log.line import folded
from games.engine.rules.table import Table
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector.tables import SNAPSHOT_EVERY, table_at

MAX_TABLES = 128


class _Cache(threading.local):
    def __init__(self) -> None:
        self.tables: dict[int, tuple[str, int, Table]] = {}


_cache = _Cache()


def take(game: Game) -> Table:
    """The game's table, which is the caller's alone until `keep` hands it back."""
    if not (cached := _cache.tables.pop(game.pk, None)):
        return table_at(game)
    head, version, table = cached
    if head != game.head and not _catch_up(game, head, version, table):
        return table_at(game)
    table.ids = game.player_ids
    return table


def keep(game: Game, table: Table) -> None:
    _cache.tables[game.pk] = game.head, game.version, table
    if len(_cache.tables) > MAX_TABLES:
        del _cache.tables[next(iter(_cache.tables))]


def peek(game: Game) -> Table:
    """The game's table, to read before this thread next writes. It must not be changed."""
    table = take(game)
    keep(game, table)
    return table


def _catch_up(game: Game, head: str, version: int, table: Table) -> bool:
    if not 0 < game.version - version <= SNAPSHOT_EVERY:
        return False
    missed = repository.entries(game, version + 1)
    if missed[0].previous != head or any(entry.correction for entry in missed):
        return False
    folded(table, [step for entry in missed for step in entry.steps])
    return True
