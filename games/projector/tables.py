"""The table at any move of any version, from the nearest snapshot."""

from msgspec import Raw, msgpack, structs

from games.log import sql, store
from games.log.entries import Setup, Step, decode_steps
from games.log.line import Line, folded, line_of, new_table
from games.log.models import Game
from games.rules.table import Table, unpack

SNAPSHOT_EVERY = 64

INSERT = "INSERT INTO projector_snapshot (game_id, moves, entry, state) VALUES (%s, %s, %s, %s)"

# The latest snapshot at or before one move, and the entry of the first at or after another. No entry after that one
# touches an earlier move, or it would have deleted the snapshot.
_BOUNDS = """
SELECT start.moves, start.entry, start.state,
    (SELECT entry FROM projector_snapshot WHERE game_id = %s AND moves >= %s AND entry <= %s ORDER BY moves LIMIT 1)
FROM (SELECT 1) AS one LEFT JOIN projector_snapshot AS start ON start.game_id = %s AND start.moves = (
    SELECT moves FROM projector_snapshot WHERE game_id = %s AND moves <= %s AND entry <= %s ORDER BY moves DESC LIMIT 1
)
"""


def pack(table: Table) -> bytes:
    # A record's ids for its players may be their names, so they stay out of snapshots as they do out of the log.
    return msgpack.encode(structs.replace(table, ids=()))


def line(game: Game, version: int | None = None) -> Line:
    return line_of(store.changes(game, last=version))


def setup_of(game: Game, version: int | None = None) -> Setup:
    return line_of(store.changes(game, last=version, before_move=1)).setup


def table_at(game: Game, moves: int | None = None, version: int | None = None) -> Table:
    """The table after `moves` moves, or after all of them. It is the caller's to change."""
    moves = store.EVERY_MOVE if moves is None else moves
    return stretch(game, moves, moves, version)[0]


def stretch(game: Game, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
    """The table after `start` moves, and the steps that lead from there to the table after `stop`."""
    version = game.version if version is None else version
    [(base, first, state, last)] = sql.fetch(_BOUNDS, [game.pk, stop, version, game.pk, game.pk, start, version])
    base, unread, changes = base or 0, list[Raw](), store.skimmed(game, first or 1, last or version, max(stop, 1))
    for change in changes:
        kept = change.after - base
        unread[max(kept, 0) :] = change.steps[max(-kept, 0) :]
    table = new_table([each.setup for each in changes if each.setup][-1]) if state is None else unpack(state)
    table.ids, steps = game.player_ids, decode_steps(unread[: stop - base])
    return folded(table, steps[: start - base]), steps[start - base :]
