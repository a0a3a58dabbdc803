"""A new game's whole log and projections, made in memory, for a `Batch` to store."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec import UNSET, structs

from games.engine.log.entries import (
    LOG_FORMAT,
    Correction,
    Entry,
    Placed,
    Seated,
    Setup,
    Step,
    covers_names,
    decode_entries,
)
from games.engine.log.line import Walk
from games.engine.rejections import Illegal
from games.engine.rules.decide import play
from games.engine.rules.moves import Override
from games.engine.rules.options import LATEST, Options
from games.engine.rules.record import Record
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import League, Player
from games.store.log import repository
from games.store.log.models import Game, Seal
from games.store.projector import projection
from games.store.projector.projection import Projection
from games.store.service.callers import Caller
from games.store.service.rulings import OVERRIDE_KINDS


@dataclass
class Draft:
    game: Game
    rows: list[repository.Row]
    seals: list[Seal]
    projection: Projection


def seated(players: Sequence[Player], ids: Sequence[str] = SEAT_IDS) -> tuple[list[Seated], list[Seal]]:
    seats, seals = [], []
    for player, given, plain in zip(players, ids, SEAT_IDS, strict=False):
        name = Seal.over(player.name)
        own_id = None if given == plain else Seal.over(given)
        seats.append(Seated(player.id, name.digest, own_id.digest if own_id else None))
        seals += [name, own_id] if own_id else [name]
    return seats, seals


def _with_origin(setup: Setup, seals: list[Seal], origin: str | None) -> Setup:
    """Adds to `seals` if it must."""
    if not origin or not covers_names(origin):
        return structs.replace(setup, origin=origin)
    seals.append(Seal.over(origin))
    return structs.replace(setup, sealed_origin=seals[-1].digest)


def played_at_of(record: Record, league: League) -> datetime | None:
    """A time without a zone is the league's own."""
    if record.played_at is UNSET:
        return None
    return record.played_at.replace(tzinfo=record.played_at.tzinfo or league.zone).astimezone(UTC)


def from_record(
    league: League, caller: Caller, record: Record, players: Sequence[Player], origin: str | None = None
) -> Draft:
    """A record with no options is played by the rulebook's defaults, as `check` plays it, unless it has no moves."""
    actor, now = caller.writing_to(league), datetime.now(UTC)
    options = record.options or (Options() if record.moves else league.options)
    seats, seals = seated(players, record.ids)
    played_at, simulated = played_at_of(record, league) or now, bool(record.simulated) or league.simulated
    setup = Setup(LOG_FORMAT, record.rules, played_at, seats, record.tube_size, structs.asdict(options), simulated)
    setup = _with_origin(setup, seals, origin)
    game = Game(league=league)
    projection.set_up(game, setup, {seal.digest: seal.text for seal in seals})
    table = structs.replace(record, options=options).new_table()

    rows: list[repository.Row] = []
    snapshots = []

    def write(after: int, steps: list[Step], **change: Any) -> Entry:
        number, previous = len(rows) + 1, rows[-1].hash if rows else None
        entry = Entry(after, steps, game=game.uuid, number=number, at=now, actor=actor, previous=previous, **change)
        rows.append(repository.row_of(entry))
        return entry

    entry = write(0, [], setup=setup)
    for moves, move in enumerate(record.moves, 1):
        try:
            steps = [Step(str(moves + 1), play(table, move))]
        except Refusal as refusal:
            raise Illegal(refusal, record.names, moves) from None
        if isinstance(move, Override):
            caller.require_referee(seating=players)
            entry, game.ruled_through = (
                write(moves - 1, steps, correction=Correction(OVERRIDE_KINDS[type(move)])),
                moves,
            )
        else:
            entry = write(moves - 1, steps)
        snapshots += projection.snapshot_if_due(table, moves, entry.number)
    if record.void:
        caller.require_referee(seating=players)
        entry = write(len(record.moves), [], void=True, correction=Correction("void"))

    projection.advance(game, entry, table.finished)
    game.head = rows[-1].hash
    return Draft(
        game, rows, seals, Projection(projection.seats_of(game, setup, projection.result_of(table)), snapshots)
    )


def from_result(
    league: League,
    caller: Caller,
    players: Sequence[Player],
    result: list[Placed],
    played_at: datetime,
    origin: str | None = None,
    local: bool = False,
) -> Draft:
    """A game that nobody scored live. A `local` time was written with no zone, and follows the league's."""
    seats, seals = seated(players)
    options = structs.asdict(league.options)
    setup = Setup(LOG_FORMAT, LATEST.version, played_at.astimezone(UTC), seats, None, options, league.simulated)
    setup = _with_origin(setup, seals, origin)
    if local:
        setup = structs.replace(setup, local_offset=int((played_at.utcoffset() or timedelta()).total_seconds()))
    game, actor = Game(league=league), caller.writing_to(league)
    entry = Entry(0, [], setup, result, game=game.uuid, number=1, at=datetime.now(UTC), actor=actor, previous=None)
    return from_log(league, [repository.row_of(entry)], seals)


def from_log(league: League, rows: list[repository.Row], seals: list[Seal], signer: str = "") -> Draft:
    """A log that is already written, and has been verified. `signer` is whose word it is, if it came from outside."""
    entries = decode_entries(row.body for row in rows)
    game = Game(
        league=league, uuid=entries[0].game, imported_signer=signer, imported_entries=len(rows) if signer else 0
    )
    texts = {seal.digest: seal.text for seal in seals}
    return Draft(game, rows, seals, projection.project(game, entries, rows[-1].hash, texts, Walk)[0])
