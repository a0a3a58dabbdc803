"""Makes a game's projections again from its log, or says where they differ from it."""

from collections.abc import Callable, Mapping
from copy import copy
from uuid import UUID

from django.db import connection, transaction

from games.engine.log.entries import Entry, decode_entry
from games.engine.log.line import Line, Walk
from games.leagues.models import League
from games.store.log import repository, sql
from games.store.log.files import texts_of
from games.store.log.models import Game, StoredEntry
from games.store.projector.models import Seat, Snapshot
from games.store.projector.projection import PROJECTED, Projection, W, of_game, on_local_clock, project
from games.store.projector.tables import SHAPE

Read = tuple[list[Entry], str, Mapping[str, str]]  # a whole log, its last hash, and its sealed texts

# Plain SQL, since building a query in the ORM costs more than folding a game that has only a result.
_SEATS = "SELECT position, player_id, rank, circle FROM projector_seat WHERE game_id = %s ORDER BY position"
_SNAPSHOTS = "SELECT moves, entry, state FROM projector_snapshot WHERE game_id = %s ORDER BY moves"


def sealed_texts(game: Game) -> dict[str, str]:
    return {digest: sealed.text for digest, sealed in texts_of(game).items()}


def _read(game: Game) -> Read:
    return *repository.whole(game), sealed_texts(game)


def _same_snapshot(stored: tuple[int, int, bytes], fresh: Snapshot) -> bool:
    """The state of one of another shape is never used, so it cannot be wrong."""
    moves, entry, state = stored
    return (moves, entry) == (fresh.moves, fresh.entry) and (state == fresh.state or not state.startswith(SHAPE))


def _compare(game: Game, read: Read, walker: Callable[[Line], W]) -> tuple[Projection, W, list[str]]:
    """Leaves `game` as the log has it."""
    stored = {name: getattr(game, name) for name in PROJECTED}
    fresh, walk = project(game, *read, walker)
    wrong = [name for name, value in stored.items() if value != getattr(game, name)]
    seats = [(position, UUID(str(player)), *placed) for position, player, *placed in sql.fetch(_SEATS, [game.pk])]
    if seats != [(seat.position, seat.player_id, seat.rank, seat.circle) for seat in fresh.seats]:
        wrong.append("seats")
    snapshots = sql.fetch(_SNAPSHOTS, [game.pk])
    if len(snapshots) != len(fresh.snapshots) or not all(map(_same_snapshot, snapshots, fresh.snapshots)):
        wrong.append("snapshots")
    return fresh, walk, wrong


def differences(pk: int) -> list[str]:
    """The names of the projections that a fresh fold of the log does not give. Writers are held off meanwhile."""
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=pk)
        return _compare(game, _read(game), Walk)[2]


def differences_from(game: Game, read: Read, walker: Callable[[Line], Walk]) -> list[str]:
    """Takes no lock if there are none. A move recorded between the reads looks like one, so it then looks again."""
    return _compare(copy(game), read, walker)[2] and differences(game.pk)


def rebuild_game(game: Game, walker: Callable[[Line], W]) -> tuple[W, list[str]]:
    """Puts `game` right, and gives its walk and what was wrong. One that is right takes no lock, so play goes on."""
    _, walk, wrong = _compare(game, _read(game), walker)
    if not wrong:
        return walk, []
    with transaction.atomic():
        game.refresh_from_db(from_queryset=Game.objects.select_for_update())
        fresh, walk, wrong = _compare(game, _read(game), walker)
        game.save(update_fields=PROJECTED)
        replace(game, fresh.seats, fresh.snapshots, kept_moves=0)
    return walk, wrong


def follow_zone(league: League) -> None:
    """Moves the games whose time was written with no zone, once the league has another."""
    entries = StoredEntry.objects.filter(game__in=league.games.filter(tube_size=None).exclude(origin=""), after=0)
    rows = entries.order_by("game", "number").values_list("game", "body")
    setups = {game: setup for game, body in rows if (setup := decode_entry(body).setup)}
    moved = [
        (connection.ops.adapt_datetimefield_value(on_local_clock(setup, league)), game)
        for game, setup in setups.items()
        if setup.local_offset is not None
    ]
    with connection.cursor() as cursor:  # `bulk_update` takes many times as long
        cursor.executemany("UPDATE log_game SET played_at = %s WHERE id = %s", moved)


def replace(game: Game, seats: list[Seat], snapshots: list[Snapshot], kept_moves: int) -> None:
    game.seats.all().delete()
    game.snapshots.filter(moves__gt=kept_moves).delete()
    Seat.objects.bulk_create(of_game(game, seats))
    Snapshot.objects.bulk_create(of_game(game, snapshots))
