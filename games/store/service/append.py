"""Adds entries to a stored game: check the version, decide, append, project."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

import msgspec
from django.db import IntegrityError, transaction

from games.engine.log.entries import LONGEST_WAIT, Actor, Entry, Placed, Setup, Step
from games.engine.log.line import new_table
from games.engine.rejections import Rejected, Stale
from games.engine.rules.moves import Move
from games.engine.rules.table import Table
from games.engine.storage import MovePlan
from games.engine.storage import Outcome as Outcome
from games.store.log import repository
from games.store.log.models import Game, Seal, Status
from games.store.projector import projection, reading, rebuild, table_cache, tables
from games.store.projector.models import Snapshot
from games.store.projector.signals import game_changed, results_changed
from games.store.service.callers import Caller


class Request(NamedTuple):
    """Who writes, the version that they last saw, and the key under which a retry is recognised."""

    caller: Caller
    version: int
    key: str | None = None
    phone_at: datetime | None = None
    offline_at: datetime | None = None  # when it was entered, by the server's clock, if it then had to wait


@dataclass
class Plan(MovePlan):
    """With what only a ruling may change."""

    setup: Setup | None = None
    result: list[Placed] | None = None
    void: bool | None = None
    seals: list[Seal] = field(default_factory=list)


def append(game: Game, request: Request, asked: object, plan: Callable[[], Plan], past_clock: bool = False) -> Outcome:
    """`asked` is what the request said, to tell a retry from a reused key. `game` is brought up to date.

    With `past_clock`, a request is not stale for having missed only the clock's call of time.
    """
    try:
        actor = request.caller.writing_to(game.league)  # inside, so that a retry outlasts the league's archiving
        try:
            if request.version != game.version:
                raise Stale(game.version)
            return _write(game, actor, [(request, asked, plan())])
        except Stale:
            if not (past_clock and _missed_only_the_clock(game, request.version)):
                raise
            return _write(game, actor, [(request, asked, plan())])
    except (Rejected, IntegrityError) as error:
        key, digest = digests(request, asked)
        if key and (earlier := repository.keyed(game, key)):
            return _repeat(game, *earlier, digest)
        raise error


def append_moves(game: Game, caller: Caller, requests: Iterable[tuple[Request, Sequence[Move]]]) -> Outcome:
    """Many requests to a game in play, in one transaction. It knows no retries: they raise as anything else does."""

    def planned() -> Iterator[tuple[Request, object, Plan]]:
        for request, moves in requests:
            if request.version != game.version or game.status != Status.PLAYING:
                raise Stale(game.version)
            yield request, moves, Plan(game.moves, [(None, move) for move in moves])

    return _write(game, caller.writing_to(game.league), planned())


def digests(request: Request, asked: object) -> tuple[str | None, str | None]:
    """Of the key and of the request, as the log keeps them."""
    return (None, None) if request.key is None else (_digest(request.key), _digest((request.version, asked)))


def _missed_only_the_clock(game: Game, version: int) -> bool:
    return version == game.version - 1 and repository.entries(game, game.version)[0].actor.kind == "clock"


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:32]


def _repeat(game: Game, number: int, first_digest: str, digest: str | None) -> Outcome:
    if digest != first_digest:
        raise Rejected("key_reused", "That idempotency key was already used for a different request.")
    return Outcome(number, tables.table_at(game, version=number), repeated=True)


def _write(game: Game, actor: Actor, writes: Iterable[tuple[Request, object, Plan]]) -> Outcome:
    """One entry for each of `writes`, all or none. Those after the first only add moves."""
    before, now, table = game.__dict__.copy(), datetime.now(UTC), None
    entries, rows, snapshots, seals = list[Entry](), list[repository.Row](), list[Snapshot](), list[Seal]()
    try:
        for request, asked, plan in writes:
            table = table or _starting_table(game, plan)
            entry = Entry(
                *(plan.after, _decide(game, table, plan, snapshots), plan.setup, plan.result, plan.void),
                *(plan.correction, plan.aside),
                game=game.uuid,
                number=game.version + 1,
                at=now,
                actor=actor,
                previous=game.head,
                phone_at=request.phone_at,
                waited=_seconds_between(request.offline_at, now) if request.offline_at else None,
            )
            entries.append(entry)
            rows.append(repository.row_of(entry, *digests(request, asked)))
            seals += plan.seals
            projection.advance(game, entry, table.finished or game.result_only)
            game.head = rows[-1].hash
        assert table
        _commit(game, before["status"], entries[0], rows, table, snapshots, seals)
    except BaseException as error:
        game.__dict__.update(before)
        if isinstance(error, Stale):
            game.refresh_from_db()
            raise Stale(game.version) from None
        raise
    table_cache.keep(game, table)
    return Outcome(game.version, table)


def _seconds_between(earlier: datetime, later: datetime) -> float:
    return min(max(round((later - earlier).total_seconds(), 3), 0.0), LONGEST_WAIT)


def _starting_table(game: Game, plan: Plan) -> Table:
    if plan.setup:
        projection.set_up(game, plan.setup, rebuild.sealed_texts(game) | {s.digest: s.text for s in plan.seals})
        return new_table(plan.setup, game.player_ids)
    return table_cache.take(game) if plan.after == game.moves else tables.table_at(game, plan.after)


def _decide(game: Game, table: Table, plan: Plan, snapshots: list[Snapshot]) -> list[Step]:
    number, steps = game.version + 1, []
    for step in plan.steps(table, number, lambda: reading.names(game)):
        steps.append(step)
        snapshots += projection.snapshot_if_due(table, plan.after + len(steps), number)
    return steps


def _commit(
    game: Game,
    was: str,
    first: Entry,
    rows: list[repository.Row],
    table: Table,
    snapshots: list[Snapshot],
    seals: list[Seal],
) -> None:
    counts = was != Status.PLAYING or game.status != Status.PLAYING
    with transaction.atomic():
        if not repository.insert(game, rows):
            raise Stale(game.version)
        if (counts and not first.aside) or first.correction:
            _project_fully(game, first, table, snapshots, seals)
        elif snapshots:
            Snapshot.objects.bulk_create(projection.of_game(game, snapshots))
        if counts:  # after an aside too, as the statistics are kept by version
            results_changed.send(Game, league=game.league, games=[game.pk], played=Status.PLAYING in (was, game.status))
        if counts or (first.correction and first.correction.is_ruling):
            game_changed.send(Game, game=game, entry=first, was=was)


def _project_fully(game: Game, entry: Entry, table: Table, snapshots: list[Snapshot], seals: list[Seal]) -> None:
    game.save(update_fields=projection.PROJECTED)
    Seal.objects.bulk_create(projection.of_game(game, seals))
    result = tables.line(game).result if game.result_only else projection.result_of(table)
    seats = projection.seats_of(game, entry.setup or tables.setup_of(game), result)
    rebuild.replace(game, seats, snapshots, kept_moves=entry.after)
