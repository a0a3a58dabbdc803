"""Whole simulated games, and seasons of them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from math import ceil
from random import Random
from typing import Any

from msgspec import UNSET

from games.engine.bots.cast import CAST, Bot
from games.engine.bots.players import choose
from games.engine.rules.decide import play
from games.engine.rules.kaps import BASESTACK
from games.engine.rules.moves import CallTime, Move
from games.engine.rules.options import LATEST, Options
from games.engine.rules.record import Record, RecordPlayer
from games.engine.rules.table import SEAT_IDS, Table

DEFAULT_OPTIONS = Options()
TIMED_GAMES = 0.04

# A fixed date rather than today's, so that a seed gives the same files on any day.
SEASON_END = datetime(2026, 1, 1, tzinfo=UTC)
NIGHT_STARTS = 19
NIGHT_LASTS = timedelta(hours=3)
GAMES_A_NIGHT = 6
MOST_NIGHTS = 52

HOUSE_RULES: dict[str, list[Any]] = {
    "chill_chain": [True],
    "counter_attacks": [False],
    "battle_slams": ["until_miss"],
    "confrontations": ["single"],
    "ties": ["defender"],
    "spoils": ["enemy"],
    "grand_slammer": ["confrontation"],
    "mercenary_stacks": [1, 2, 3],
}


def simulate(
    seed: int | str,
    *,
    players: int | Sequence[Bot] = 2,
    tube_size: int = 30,
    options: Options = DEFAULT_OPTIONS,
    played_at: datetime | None = None,
) -> Record:
    """One game, played to its end. `players` is the bots in playing order, or how many to draw from the cast."""
    if not 2 <= (players if isinstance(players, int) else len(players)) <= len(SEAT_IDS):
        raise ValueError("A game has two to four players")
    if not 10 <= tube_size <= 500:
        raise ValueError("A Game Tube holds from 10 to 500 Kaps")
    rng = Random(str(seed))  # as a number, -1 would give the games of 1
    bots = rng.sample(CAST, players) if isinstance(players, int) else players
    ids = SEAT_IDS[: len(bots)]
    return Record(
        format="slamopolis/1",
        rules=LATEST.version,
        played_at=played_at or UNSET,
        simulated=True,
        tube_size=tube_size,
        players=[RecordPlayer(player, bot.name) for player, bot in zip(ids, bots, strict=True)],
        options=options,
        moves=list(_play_out(Table.new(ids, tube_size, options), bots, rng)),
    )


def season(
    games: int,
    seed: int | str,
    *,
    players: int | None = None,
    tube_size: int | None = None,
    options: Options | None = None,
    end: datetime | None = None,
) -> Iterator[Record]:
    """Games among the cast, oldest first, on weekly match nights before `end`. What is left as None varies."""
    rng = Random(f"season {seed}")
    for played_at in _match_times(games, end or SEASON_END):
        yield simulate(
            rng.getrandbits(64),
            players=players or rng.choices((2, 3, 4), (78, 13, 9))[0],
            tube_size=tube_size or rng.choice((20, 30, 30, 30, 40, 50)),
            options=options or _house_rules(rng),
            played_at=played_at,
        )


def _play_out(table: Table, bots: Sequence[Bot], rng: Random) -> Iterator[Move]:
    timed = rng.random() < TIMED_GAMES
    while not table.finished:
        late = timed and not table.time_called and all(seat.unslammed < BASESTACK for seat in table.seats)
        move = CallTime() if late else choose(table, bots, rng)
        play(table, move)
        yield move


def _house_rules(rng: Random) -> Options:
    return Options(**{name: rng.choice(values) for name, values in HOUSE_RULES.items() if rng.random() < 0.15})


def _match_times(games: int, end: datetime) -> Iterator[datetime]:
    """A long season has fuller nights rather than more of them."""
    end = end if end.tzinfo else end.replace(tzinfo=UTC)
    last_night = end.replace(hour=NIGHT_STARTS, minute=0, second=0, microsecond=0)
    if last_night + NIGHT_LASTS > end:
        last_night -= timedelta(days=1)
    nights = min(MOST_NIGHTS, ceil(games / GAMES_A_NIGHT))
    for night in range(nights):
        count = games * (night + 1) // nights - games * night // nights
        gap = NIGHT_LASTS / count
        if gap.seconds:
            gap = timedelta(seconds=gap.seconds)
        start = last_night - timedelta(weeks=nights - 1 - night)
        yield from (start + gap * game for game in range(count))
