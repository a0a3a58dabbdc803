"""Adds games to the rollups that they belong in, and takes them out again."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from msgspec import msgpack

from analytics.facts.game import read_observed
from analytics.facts.tally import Keyed, Tally, add_keyed, summed, summed_by
from analytics.models import Counted, Rollup, StatsState
from analytics.pipeline.writes import Writes, halving, marks
from games.store.log.sql import fetch

EVERYONE = ALL_TIME = ""
KEYS_AT_ONCE = 256

read_counts = msgpack.Decoder(list[int]).decode
read_keyed = msgpack.Decoder(Keyed).decode

# A join, so that each rollup is looked up by its whole key.
_STORED = """
SELECT period, opponent, player, size, counts, kaps, rivals FROM (VALUES {}) AS wanted CROSS JOIN analytics_rollup
WHERE league_id = %s AND generation = %s AND period = column1 AND opponent = column2 AND player = column3
    AND size = column4
"""


class Key(NamedTuple):
    period: str
    opponent: str
    player: str
    size: int


def periods_of(day: date) -> tuple[str, ...]:
    text = day.isoformat()
    return text, text[:7], text[:4], ALL_TIME


def _tallies(game: Counted) -> Iterator[tuple[str, str, Tally]]:
    """By opponent and player. Against an opponent, a player has what they did alone and the fights between the two."""
    players = [player for player, _ in game.places]
    against = [[Tally() for _ in players] for _ in players]
    rivals: list[Keyed] = [{} for _ in players]
    for seen in read_observed(game.facts).observations:
        against[seen.seat][seen.foe].note(seen)
        if seen.kind == "pair" and players[seen.foe] != players[seen.seat]:
            add_keyed(rivals[seen.seat], {players[seen.foe]: list(seen.values)})
    for seat, player in enumerate(players):
        whole = summed(against[seat])
        yield EVERYONE, EVERYONE, whole
        yield EVERYONE, player, Tally(whole.counts, whole.kaps, rivals[seat])
        for foe, opponent in enumerate(players):
            if opponent != player:
                both = whole if len(players) == 2 else summed((against[seat][seat], against[seat][foe]))
                yield opponent, EVERYONE, both
                yield opponent, player, Tally(both.counts, both.kaps, {opponent: list(both.of("pair").values())})


Share = tuple[tuple[date, str, str, int], Tally]


def shares(game: Counted) -> list[Share]:
    """What the game adds to the rollups of its day."""
    return [((game.day, opponent, player, game.size), tally) for opponent, player, tally in _tallies(game)]


def changes(added: Iterable[Share]) -> dict[Key, Tally]:
    days = summed_by(added).items()
    return summed_by(
        (Key(period, opponent, player, size), tally)
        for (day, opponent, player, size), tally in days
        for period in periods_of(day)
    )


def stored(league: int, generation: int, keys: Iterable[Key]) -> Iterator[tuple[Key, Tally]]:
    for some in halving(list(keys), KEYS_AT_ONCE):
        sql = _STORED.format(", ".join(["(%s, %s, %s, CAST(%s AS smallint))"] * len(some)))
        for *key, counts, kaps, rivals in fetch(sql, [*chain.from_iterable(some), league, generation]):
            yield Key(*key), Tally(read_counts(counts), read_keyed(kaps), read_keyed(rivals))


def _packed(keyed: Keyed) -> bytes:
    return msgpack.encode({key: row for key, row in sorted(keyed.items()) if any(row)})


def plan(writes: Writes, generation: int, added: Iterable[Share], removed: Iterable[Counted]) -> None:
    """The stored bytes depend only on which games are in a rollup, not on how they came to be there."""
    taken_out = [(key, tally.negated()) for game in removed for key, tally in shares(game)]
    league, rollups = writes.state.pk, changes([*added, *taken_out])
    for key, tally in stored(league, generation, rollups):
        rollups[key].add(tally)
    rows = []
    for key, tally in rollups.items():
        where = (league, generation, *key)
        if tally.games > 0:
            rows.append((*where, msgpack.encode(tally.counts), _packed(tally.rivals), _packed(tally.kaps)))
        else:
            columns = "league_id, generation, period, opponent, player, size"
            writes.run(f"DELETE FROM analytics_rollup WHERE ({columns}) = {marks(len(where))}", where)
    writes.put(Rollup, rows)


def drop_old_generation(state: StatsState) -> bool:
    """Drops a few rollups that are no longer shown, and says whether there were any."""
    old = Rollup.objects.filter(league=state.pk, generation__lt=state.shown)
    order = ("generation", "period", "opponent", "player", "size")
    if not (some := list(old.order_by(*order).values_list(*order)[: 2 * KEYS_AT_ONCE])):
        return False
    writes = Writes(state)
    sql = f"DELETE FROM analytics_rollup WHERE league_id = %s AND ({', '.join(order)}) <= {marks(len(order))}"
    writes.run(sql, [state.pk, *some[-1]])
    writes.commit()
    return True
