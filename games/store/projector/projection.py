"""What a log's entries make of its game's row, seats and snapshots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import zip_longest
from typing import TypeVar

from msgspec import structs

from games.engine.log.entries import Entry, Placed, Setup
from games.engine.log.line import Line, Walk, line_of
from games.engine.rules.options import Options
from games.engine.rules.table import SEAT_IDS, Table
from games.leagues.models import League
from games.store.log.models import Game, Seal, Status
from games.store.projector.models import Seat, Snapshot
from games.store.projector.tables import SNAPSHOT_EVERY, pack

Part = TypeVar("Part", Seal, Seat, Snapshot)
W = TypeVar("W", bound=Walk)

PROJECTED = (
    *("version", "head", "moves", "undone", "ruled_through", "status", "played_at", "ended_at"),
    *("player_ids", "tube_size", "rule_options", "simulated", "origin", "agreed"),
)
_DEFAULTS = structs.asdict(Options())


@dataclass
class Projection:
    seats: list[Seat] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)


def of_game(game: Game, parts: list[Part]) -> list[Part]:
    for part in parts:
        part.game = game
    return parts


def set_up(game: Game, setup: Setup, texts: Mapping[str, str]) -> None:
    game.played_at, game.tube_size = _played_at(game, setup), setup.tube_size
    game.rule_options = {name: value for name, value in setup.options.items() if value != _DEFAULTS.get(name)}
    game.simulated, game.origin = setup.simulated, setup.origin or texts.get(setup.sealed_origin or "", "")[:64]
    game.player_ids = player_ids(setup, texts)


def _played_at(game: Game, setup: Setup) -> datetime:
    return setup.played_at if setup.local_offset is None else on_local_clock(setup, game.league)


def on_local_clock(setup: Setup, league: League) -> datetime:
    """A date and time that were written with no zone stay as written, whichever zone the league is given later."""
    written = setup.played_at.astimezone(UTC) + timedelta(seconds=setup.local_offset or 0)
    return written.replace(tzinfo=league.zone).astimezone(UTC)


def player_ids(setup: Setup, texts: Mapping[str, str]) -> list[str]:
    plain = list(SEAT_IDS[: len(setup.players)])
    ids = [texts.get(seated.id or "", fallback) for seated, fallback in zip(setup.players, plain, strict=True)]
    # An erased id falls back to the plain one, which another player may have been given.
    return ids if len(set(ids)) == len(ids) else plain


def advance(game: Game, entry: Entry, finished: bool) -> None:
    """Moves the game's row on by one entry, but for its hash and set-up."""
    correction = entry.correction
    game.version, game.moves = entry.number, entry.after + len(entry.steps)
    game.undone = entry.undone_after(game.undone)
    if correction and correction.is_ruling:
        game.ruled_through, game.agreed = game.moves, correction.kind == "agreed"
    void = game.status == Status.VOID if entry.void is None else entry.void
    game.status = Status.VOID if void else Status.FINISHED if finished else Status.PLAYING
    game.ended_at = (game.ended_at or entry.at) if finished else None


def snapshot_if_due(table: Table, moves: int, entry: int) -> list[Snapshot]:
    return [] if moves % SNAPSHOT_EVERY else [Snapshot(moves=moves, entry=entry, state=pack(table))]


def result_of(table: Table) -> list[Placed] | None:
    return list(map(Placed, table.ranks, table.circles)) if table.ranks else None


def seats_of(game: Game, setup: Setup, result: list[Placed] | None) -> list[Seat]:
    seats = [Seat(position=index, player_id=seated.player) for index, seated in enumerate(setup.players)]
    if result and game.status == Status.FINISHED:
        for seat, placed in zip(seats, result, strict=True):
            seat.rank, seat.circle = placed.rank, placed.circle
    return seats


def project(
    game: Game, entries: Sequence[Entry], head: str, texts: Mapping[str, str], walker: Callable[[Line], W]
) -> tuple[Projection, W]:
    """Projects a whole log afresh, setting the projected fields of `game` and saving nothing.

    The caller chooses the walk, so that one fold can serve the statistics too.
    """
    game.undone, game.ruled_through, game.status, game.ended_at = 0, None, Status.PLAYING, None
    line, game.agreed = line_of(entries[:1]), False
    written_in: list[int] = []
    for entry, then in zip_longest(entries, entries[1:]):
        line.extend(entry)
        written_in[entry.after :] = [entry.number] * len(entry.steps)
        if entry.correction or not then or then.correction or not then.steps:  # else the next move does it all again
            advance(game, entry, line.finished)
    game.head = head
    set_up(game, line.setup, texts)

    walk, snapshots = walker(line), []
    for moves in range(SNAPSHOT_EVERY, len(line.steps) + 1, SNAPSHOT_EVERY):
        snapshots += snapshot_if_due(walk.to(moves), moves, written_in[moves - 1])
    result = line.result or result_of(walk.to(len(line.steps)))
    return Projection(seats_of(game, line.setup, result), snapshots), walk
