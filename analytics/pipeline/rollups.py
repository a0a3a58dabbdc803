"""Adds games to the rollups that they belong in, and takes them out again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache
from itertools import chain
from operator import add, neg
from typing import Any, NamedTuple

from django.db import connection
from msgspec import Raw, Struct, msgpack

from analytics.facts.game import read_facts
from analytics.facts.tally import KINDS, RESULTS, K, Keyed, Observation, Tally, add_keyed, offset, summed, tally_of
from analytics.models import Counted, Rollup, StatsState
from analytics.pipeline.writes import Writes, halving, marks
from games.store.log.sql import fetch

EVERYONE = ALL_TIME = ""
KEYS_AT_ONCE = 256

Rivals = dict[bytes, list[int]]
Summing = Callable[[list[Observation]], Tally]

_decode_counts = msgpack.Decoder(list[int] | int).decode
_decode_rivals = msgpack.Decoder(dict[bytes, list[int] | int]).decode
read_keyed = msgpack.Decoder(Keyed).decode
read_packed = msgpack.Decoder(dict[Any, Raw]).decode
_encode_sorted = msgpack.Encoder(order="deterministic").encode

_KEY = "generation, period, opponent, player, size"
# Each rollup is looked up by its whole key. In a plain join PostgreSQL would read all of a new generation.
_WANTED = "SELECT column5, counts, kaps, rivals FROM (VALUES {}) AS wanted CROSS JOIN"
_ONE = """analytics_rollup WHERE league_id = %s AND generation = %s
AND period = column1 AND opponent = column2 AND player = column3 AND size = column4"""
_STORED = {"sqlite": f"{_WANTED} {_ONE}", "postgresql": f"{_WANTED} LATERAL (SELECT * FROM {_ONE} LIMIT 1) AS found"}
_PAGE = f"""
SELECT {_KEY}, counts, kaps, rivals FROM analytics_rollup
WHERE league_id = %s AND ({_KEY}) > {marks(5)} ORDER BY {_KEY} LIMIT {2 * KEYS_AT_ONCE}
"""


class Key(NamedTuple):
    period: str
    opponent: str
    player: str
    size: int

    def as_stored(self) -> tuple[str, bytes, bytes, int]:
        return self.period, bytes.fromhex(self.opponent), bytes.fromhex(self.player), self.size


class Cell(Struct, frozen=True, gc=False):
    """What a `Rollup` holds, or what is added to one. Cells share their parts, which are never changed."""

    counts: list[int]
    kaps: Keyed
    rivals: Rivals = {}


# Most days and most rivals have a single game. Its results are a score and a few ones, so they fit in one number.
_CIRCLE, _FLAGS = offset("result") + KINDS["result"].fields.index("circle"), RESULTS - 2


@lru_cache(4096)
def _as_number(results: tuple[int, ...]) -> int | tuple[int, ...]:
    (circle, square), flags = results[_CIRCLE : _CIRCLE + 2], results[:_CIRCLE] + results[_CIRCLE + 2 :]
    if circle < 0 or square != circle * circle or not set(flags) <= {0, 1}:
        return results
    return circle << _FLAGS | sum(flag << at for at, flag in enumerate(flags))


@lru_cache(4096)
def _from_number(number: int) -> list[int]:
    circle, flags = number >> _FLAGS, [number >> at & 1 for at in range(_FLAGS)]
    return [*flags[:_CIRCLE], circle, circle * circle, *flags[_CIRCLE:]]


def read_counts(stored: bytes | Raw) -> list[int]:
    """Nobody may change them."""
    counts = _decode_counts(stored)
    return counts if isinstance(counts, list) else _from_number(counts)


def read_rivals(stored: bytes) -> Rivals:
    return {who: row if isinstance(row, list) else _from_number(row) for who, row in _decode_rivals(stored).items()}


def periods_of(day: date) -> tuple[str, ...]:
    text = day.isoformat()
    return text, text[:7], text[:4], ALL_TIME


def _cells(game: Counted, tally: Summing) -> Iterator[tuple[str, str, Cell]]:
    """By opponent and player. Against an opponent, a player has what they did alone and the fights between the two."""
    players, observations = [player for player, _ in game.places], game.observations
    observations = observations or read_facts(game.facts).observations
    by_foe: list[list[list[Observation]]] = [[[] for _ in players] for _ in players]
    for seen in observations:
        by_foe[seen.seat][seen.foe].append(seen)
    recorded = observations[-1].move > 0
    against = [[tally(some) if recorded else tally_of(some, RESULTS) for some in seat] for seat in by_foe]
    for seat, player in enumerate(players):
        whole, rivals = summed(against[seat]), Rivals()
        for foe, opponent in enumerate(players):
            if opponent == player:
                continue
            theirs = map(add, against[foe][foe].counts[:RESULTS], against[foe][seat].counts)
            add_keyed(rivals, {bytes.fromhex(opponent): list(theirs)})
            if recorded:
                both = whole if len(players) == 2 else summed((against[seat][seat], against[seat][foe]))
                yield opponent, EVERYONE, (cell := Cell(both.counts, both.kaps))
                yield opponent, player, cell
        yield EVERYONE, EVERYONE, Cell(whole.counts, whole.kaps)
        yield EVERYONE, player, Cell(whole.counts, whole.kaps, rivals)


Share = tuple[Key, Cell]


def shares(game: Counted, tally: Summing = tally_of) -> list[Share]:
    """What the game adds to the rollups of its day. `tally` sums a game with moves, and must start with its results."""
    day = game.day.isoformat()
    return [(Key(day, opponent, player, game.size), cell) for opponent, player, cell in _cells(game, tally)]


def _plus(one: list[int], other: list[int]) -> list[int]:
    return [*map(add, one, other), *one[len(other) :], *other[len(one) :]]


def _sum(cells: list[Cell]) -> Cell:
    if len(cells) == 1:
        return cells[0]
    counts, kaps, rivals = cells[0].counts, cells[0].kaps.copy(), cells[0].rivals.copy()
    for cell in cells[1:]:
        counts = _plus(counts, cell.counts)
        add_keyed(kaps, cell.kaps)
        add_keyed(rivals, cell.rivals)
    return Cell(counts, kaps, rivals)


def _negated(cell: Cell) -> Cell:
    def minus(keyed: dict[K, list[int]]) -> dict[K, list[int]]:
        return {key: list(map(neg, row)) for key, row in keyed.items()}

    return Cell(list(map(neg, cell.counts)), minus(cell.kaps), minus(cell.rivals))


def changes(added: Iterable[Share]) -> dict[Key, Cell]:
    """Days are summed into months, those into years, and those into all time."""
    found: dict[Key, Cell] = {}
    for length in len("2026-01-31"), len("2026-01"), len("2026"), len(ALL_TIME):
        groups: dict[tuple[Any, ...], list[Cell]] = defaultdict(list)
        for (period, opponent, player, size), cell in added:
            groups[period[:length], opponent, player, size].append(cell)
        added = [(Key._make(key), _sum(cells)) for key, cells in groups.items()]
        found.update(added)
    return found


def _stored(league: int, generation: int, keys: list[Key]) -> dict[Key, tuple[bytes, ...]]:
    found = {}
    for some in halving(keys, KEYS_AT_ONCE):
        wanted = ", ".join(f"(%s, %s, %s, CAST(%s AS smallint), {at})" for at in range(len(some)))
        sql = _STORED[connection.vendor].format(wanted)
        for row in fetch(sql, [*chain.from_iterable(map(Key.as_stored, some)), league, generation]):
            found[some[row[0]]] = row[1:]
    return found


def every_stored(league: int, generation: int) -> Iterator[tuple[Key, bytes, bytes, bytes]]:
    """With its counts, Kaps and rivals. In short queries, as one long read would pin SQLite's write-ahead log."""
    last = generation, "", b"", b"", -1
    while rows := [row for row in fetch(_PAGE, [league, *last]) if row[0] == generation]:
        for _, period, opponent, player, size, counts, kaps, rivals in rows:
            yield Key(period, opponent.hex(), player.hex(), size), counts, kaps, rivals
        last = rows[-1][:5]


def _merged_kaps(stored: bytes | None, more: Keyed) -> bytes:
    if stored and not more:
        return stored
    if stored:
        add_keyed(rows := read_keyed(stored), more)
        more = rows
    return _encode_sorted(more if all(map(any, more.values())) else {key: row for key, row in more.items() if any(row)})


def _merged(stored: bytes | None, more: Rivals) -> bytes:
    """Only the rows that change are unpacked, as a player may have thousands of rivals."""
    if stored and not more:
        return stored
    rows: dict[Any, Any] = read_packed(stored) if stored else {}
    in_order = True
    for key, row in more.items():
        if had := rows.get(key):
            row = list(map(add, read_counts(had), row))
        else:
            in_order = False
        if any(row):
            rows[key] = _as_number(tuple(row))
        elif had:
            del rows[key]
    return msgpack.encode(rows if in_order else {key: rows[key] for key in sorted(rows)})


def plan(writes: Writes, generation: int, added: Mapping[Key, Cell], removed: Iterable[Counted]) -> None:
    """The stored bytes depend only on which games are in a rollup, not on how they came to be there."""
    league, cells, rows = writes.state.pk, dict(added), []
    for key, cell in changes((key, _negated(cell)) for game in removed for key, cell in shares(game)).items():
        cells[key] = _sum([cells[key], cell]) if key in cells else cell
    stored = _stored(league, generation, list(cells))
    for key, cell in cells.items():
        had, kaps, rivals = stored.get(key, (None, None, None))
        where = (league, generation, *key.as_stored())
        counts = _plus(read_counts(had), cell.counts) if had else cell.counts
        if counts[0] > 0:
            packed = msgpack.encode(counts if any(counts[RESULTS:]) else _as_number(tuple(counts[:RESULTS])))
            rows.append((*where, packed, _merged(rivals, cell.rivals), _merged_kaps(kaps, cell.kaps)))
        else:
            writes.run(f"DELETE FROM analytics_rollup WHERE (league_id, {_KEY}) = {marks(len(where))}", where)
    writes.put(Rollup, rows)


def drop_old_generation(state: StatsState) -> bool:
    """Drops a few rollups that are no longer shown, and says whether there were any."""
    old = f"SELECT {_KEY} FROM analytics_rollup WHERE league_id = %s AND generation < %s ORDER BY {_KEY} LIMIT %s"
    if not (some := fetch(old, [state.pk, state.shown, 2 * KEYS_AT_ONCE])):
        return False
    writes = Writes(state)
    writes.run(f"DELETE FROM analytics_rollup WHERE league_id = %s AND ({_KEY}) <= {marks(5)}", [state.pk, *some[-1]])
    writes.commit()
    return True
