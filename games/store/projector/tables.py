"""The table at any move of any version, from the nearest snapshot."""

from hashlib import sha256

from msgspec import Raw, Struct, json, msgpack, structs

from games.engine.log.entries import Setup, Step
from games.engine.log.line import Line, folded, line_of, new_table
from games.engine.rules.table import Table, unpack
from games.store.log import repository, sql
from games.store.log.models import Game
from games.store.projector.models import Snapshot

SNAPSHOT_EVERY = 64

# Every snapshot starts with this, which changes by itself with any field of the table or of its parts.
SHAPE = sha256(json.encode(json.schema(Table))).digest()[:8]

# The latest snapshot at or before `start`, as a row numbered below zero. Then the entries from there to the first
# snapshot at or after `stop`: no later entry touches an earlier move, or it would have deleted that snapshot.
_SNAPSHOTS = "FROM projector_snapshot WHERE game_id = %(game)s AND entry <= %(version)s"
_BASE = f"{_SNAPSHOTS} AND moves <= %(start)s ORDER BY moves DESC LIMIT 1"
_STRETCH = f"""
SELECT -moves AS number, state FROM (SELECT moves, state {_BASE}) AS base UNION ALL
SELECT number, body FROM log_entry WHERE game_id = %(game)s AND "after" < %(before_move)s
AND number >= COALESCE((SELECT entry {_BASE}), 1)
AND number <= COALESCE((SELECT entry {_SNAPSHOTS} AND moves >= %(stop)s ORDER BY moves LIMIT 1), %(version)s)
ORDER BY number
"""


class _LazyChange(Struct, gc=False):
    """Its steps are not decoded yet. A ruling's entry may hold thousands, of which a page wants a few."""

    after: int
    steps: list[Raw] = []
    setup: Setup | None = None


_decode_lazily, _decode_steps = json.Decoder(_LazyChange).decode_lines, json.Decoder(Step).decode_lines


def pack(table: Table) -> bytes:
    # A record's ids for its players may be their names, so they stay out of snapshots as they do out of the log.
    return SHAPE + msgpack.encode(structs.replace(table, ids=()))


def line(game: Game, version: int | None = None) -> Line:
    return line_of(repository.changes(game, last=version))


def setup_of(game: Game, version: int | None = None) -> Setup:
    return line_of(repository.changes(game, last=version, before_move=1)).setup


def table_at(game: Game, moves: int | None = None, version: int | None = None) -> Table:
    """The table after `moves` moves, or after all of them. It is the caller's to change."""
    moves = repository.EVERY_MOVE if moves is None else moves
    return stretch(game, moves, moves, version)[0]


def stretch(game: Game, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
    """The table after `start` moves, and the steps that lead from there to the table after `stop`."""
    version = game.version if version is None else version
    bounds = {"game": game.pk, "version": version, "start": start, "stop": stop, "before_move": max(stop, 1)}
    rows = sql.fetch(_STRETCH, bounds)
    changes = _decode_lazily(repository.joined([body for number, body in rows if number > 0]))
    if base := max(-rows[0][0], 0):
        table = _restored(game, base, version, rows[0][1])
    else:
        table = new_table([each.setup for each in changes if each.setup][-1])
    encoded: list[Raw] = []
    for change in changes:
        if (kept := change.after - base) >= 0:
            encoded[kept:] = change.steps
        else:
            encoded = change.steps[-kept:]
    table.ids, steps = game.player_ids, _decode_steps(b"\n".join(encoded[: stop - base]))
    return folded(table, steps[: start - base]), steps[start - base :]


def _restored(game: Game, moves: int, version: int, state: bytes) -> Table:
    """A snapshot of another shape is made again from the log. One that a later entry has replaced is left alone."""
    if not state.startswith(SHAPE):
        state = pack(line(game, version).table(moves))
        Snapshot.objects.filter(game=game, moves=moves, entry__lte=version).update(state=state)
    return unpack(memoryview(state)[len(SHAPE) :])
