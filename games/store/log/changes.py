"""Reads a log for folding, which needs nothing of most entries but their moves.

The database cuts those out of the stored bytes and hands over one value. In it, a run of entries that only add moves
is their steps with commas between. Any other entry is whole, on a line of its own, and so is the first, which says
where the moves start.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO

from msgspec import Raw, Struct, json

from games.engine.log.entries import Change, Setup, Step
from games.store.log import sql
from games.store.log.models import Game

EVERY_MOVE = 2**31 - 1


class Skimmed(Struct, gc=False):
    """A change with its steps left unread. A ruling's entry may hold thousands, of which a page wants a few."""

    after: int
    steps: list[Raw] = []
    setup: Setup | None = None


_change, _steps = json.Decoder(Change).decode, json.Decoder(list[Step]).decode
_skimmed, _unread = json.Decoder(Skimmed).decode, json.Decoder(list[Raw]).decode


# Both keep a subquery's order for an aggregate with no join beside it: see "Aggregate Functions" in PostgreSQL's
# manual, and rule 16 of SQLite's query flattener. An ORDER BY in the aggregate would sort what the index has sorted.
_JOINED = {"sqlite": "CAST(group_concat(piece) AS BLOB)", "postgresql": "string_agg(piece, ',')"}


def select(vendor: str, first: str, last: str) -> str:
    """The query for that value, given SQL for two entries' numbers, and the parameters `game` and `before_move`."""
    return f"""
        SELECT {_JOINED[vendor]} FROM (
            SELECT CASE WHEN steps_size > 0 AND number > {first} THEN substr(body, steps_at + 1, steps_size)
                ELSE '\n' || body || '\n' END AS piece
            FROM log_entry
            WHERE game_id = %(game)s AND number BETWEEN {first} AND {last} AND "after" < %(before_move)s ORDER BY number
        ) AS pieces"""


_READ = sql.for_each_vendor(lambda vendor: select(vendor, "%(first)s", "%(last)s"))


def read(game: Game, first: int = 1, last: int | None = None, before_move: int = EVERY_MOVE) -> list[Change]:
    """What the entries do, in fewer changes. By default, up to the version that `game` was loaded at."""
    last = game.version if last is None else last
    [(value,)] = sql.fetch(_READ, {"game": game.pk, "first": first, "last": last, "before_move": before_move})
    changes = []
    for whole, run in _parts(value):
        changes.append(change := _change(whole))
        change.steps += _steps(run)
    return changes


def skim(value: bytes | None) -> list[Skimmed]:
    changes = []
    for whole, run in _parts(value):
        changes.append(change := _skimmed(whole))
        change.steps += _unread(run)
    return changes


def decode_steps(steps: Sequence[Raw | bytes]) -> list[Step]:
    return _steps(b"[%b]" % b",".join(steps))


def _parts(value: bytes | None) -> Iterator[tuple[bytes, bytes]]:
    lines = BytesIO(value or b"").readlines()  # quicker than `split`
    return zip(lines[1::2], (b"[%b]" % run.strip(b",\n") for run in [*lines[2::2], b""]), strict=False)
