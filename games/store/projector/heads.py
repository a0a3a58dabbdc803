"""Each thread keeps the tables that it last wrote to, so that recording a move seldom reads the log.

A kept table is known by its head hash, so a rolled-back write or another process's write can only make it a miss.
"""

import threading

from games.engine.log.line import folded
from games.engine.rules.table import Table
from games.store.log import store
from games.store.log.models import Game
from games.store.projector.tables import SNAPSHOT_EVERY, table_at

KEPT = 128


class _Kept(threading.local):
    def __init__(self) -> None:
        self.heads: dict[int, tuple[str, int, Table]] = {}


_kept = _Kept()


def take(game: Game) -> Table:
    """The game's table, which is the caller's alone until `keep` hands it back."""
    if not (kept := _kept.heads.pop(game.pk, None)):
        return table_at(game)
    head, version, table = kept
    if head != game.head and not _catch_up(game, head, version, table):
        return table_at(game)
    table.ids = game.player_ids
    return table


def keep(game: Game, table: Table) -> None:
    _kept.heads[game.pk] = game.head, game.version, table
    if len(_kept.heads) > KEPT:
        del _kept.heads[next(iter(_kept.heads))]


def peek(game: Game) -> Table:
    """The game's table, to read before this thread next writes. It must not be changed."""
    table = take(game)
    keep(game, table)
    return table


def _catch_up(game: Game, head: str, version: int, table: Table) -> bool:
    if not 0 < game.version - version <= SNAPSHOT_EVERY:
        return False
    missed = store.entries(game, version + 1)
    if missed[0].previous != head or any(entry.correction for entry in missed):
        return False
    folded(table, [step for entry in missed for step in entry.steps])
    return True
