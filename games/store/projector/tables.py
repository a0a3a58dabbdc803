"""The table at any move of any version, from the nearest snapshot."""

from msgspec import Raw, msgpack, structs

from games.engine.log.entries import Setup, Step
from games.engine.log.line import Line, folded, line_of, new_table
from games.engine.rules.table import Table, unpack
from games.store.log import changes, sql
from games.store.log.models import Game

SNAPSHOT_EVERY = 64

INSERT = "INSERT INTO projector_snapshot (game_id, moves, entry, state) VALUES (%s, %s, %s, %s)"

# The latest snapshot at or before `start`, and the entries from there to the first snapshot at or after `stop`. No
# later entry touches an earlier move, or it would have deleted that snapshot.
_SNAPSHOTS = "FROM projector_snapshot WHERE game_id = %(game)s AND entry <= %(version)s"
_LAST = f"COALESCE((SELECT entry {_SNAPSHOTS} AND moves >= %(stop)s ORDER BY moves LIMIT 1), %(version)s)"
_STRETCH = sql.for_each_vendor(
    lambda vendor: (
        f"SELECT base.moves, base.state, ({changes.select(vendor, 'COALESCE(base.entry, 1)', _LAST)}) "
        "FROM (SELECT 1) AS one LEFT JOIN projector_snapshot AS base ON base.game_id = %(game)s "
        f"AND base.moves = (SELECT moves {_SNAPSHOTS} AND moves <= %(start)s ORDER BY moves DESC LIMIT 1)"
    )
)


def pack(table: Table) -> bytes:
    # A record's ids for its players may be their names, so they stay out of snapshots as they do out of the log.
    return msgpack.encode(structs.replace(table, ids=()))


def line(game: Game, version: int | None = None) -> Line:
    return line_of(changes.read(game, last=version))


def setup_of(game: Game, version: int | None = None) -> Setup:
    return line_of(changes.read(game, last=version, before_move=1)).setup


def table_at(game: Game, moves: int | None = None, version: int | None = None) -> Table:
    """The table after `moves` moves, or after all of them. It is the caller's to change."""
    moves = changes.EVERY_MOVE if moves is None else moves
    return stretch(game, moves, moves, version)[0]


def stretch(game: Game, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
    """The table after `start` moves, and the steps that lead from there to the table after `stop`."""
    version = game.version if version is None else version
    bounds = {"game": game.pk, "version": version, "start": start, "stop": stop, "before_move": max(stop, 1)}
    [(base, state, value)] = sql.fetch(_STRETCH, bounds)
    base, unread, skimmed = base or 0, list[Raw](), changes.skim(value)
    for change in skimmed:
        kept = change.after - base
        unread[max(kept, 0) :] = change.steps[max(-kept, 0) :]
    table = new_table([each.setup for each in skimmed if each.setup][-1]) if state is None else unpack(state)
    table.ids, steps = game.player_ids, changes.decode_steps(unread[: stop - base])
    return folded(table, steps[: start - base]), steps[start - base :]
