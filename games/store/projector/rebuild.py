"""Makes a game's projections again from its log, or says where they differ from it."""

from django.db import connection, transaction

from games.engine.log.entries import Entry, decode_entries, decode_entry
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game, StoredEntry
from games.store.projector.models import Seat, Snapshot
from games.store.projector.projection import PROJECTED, Projection, of_game, on_local_clock, project
from games.store.projector.tables import SHAPE

Read = tuple[list[Entry], str]  # a whole log, and its last hash


def sealed_texts(game: Game) -> dict[str, str]:
    return dict(game.seals.values_list("digest", "text"))


def _read(game: Game) -> Read:
    rows = repository.rows(game)
    return decode_entries(row.body for row in rows), rows[-1].hash


def _seat_facts(seats: list[Seat]) -> list[tuple[object, ...]]:
    return [(seat.position, seat.player_id, seat.rank, seat.circle) for seat in seats]


def _same_snapshot(stored: Snapshot, fresh: Snapshot) -> bool:
    """The state of one of another shape is never used, so it cannot be wrong."""
    state = bytes(stored.state)
    usable = state.startswith(SHAPE)
    return (stored.moves, stored.entry) == (fresh.moves, fresh.entry) and (state == fresh.state or not usable)


def _compare(game: Game, read: Read | None = None) -> tuple[Projection, list[str]]:
    stored = {name: getattr(game, name) for name in PROJECTED}
    fresh = project(game, *(read or _read(game)), sealed_texts(game))
    wrong = [name for name, value in stored.items() if value != getattr(game, name)]
    if _seat_facts(list(game.seats.all())) != _seat_facts(fresh.seats):
        wrong.append("seats")
    snapshots = list(game.snapshots.order_by("moves"))
    if len(snapshots) != len(fresh.snapshots) or not all(map(_same_snapshot, snapshots, fresh.snapshots)):
        wrong.append("snapshots")
    return fresh, wrong


def differences(pk: int, read: Read | None = None) -> list[str]:
    """The names of the projections that a fresh fold of the log does not give. `read` saves reading it again."""
    if not _compare(Game.objects.get(pk=pk), read)[1]:
        return []
    # A move recorded between the reads looks like a difference, so look again with writers held off.
    with transaction.atomic():
        return _compare(Game.objects.select_for_update().get(pk=pk))[1]


def rebuild_game(pk: int) -> list[str]:
    """Returns what was wrong. A game that is already right takes no lock, so a rebuild does not hold up play."""
    if not _compare(Game.objects.get(pk=pk))[1]:
        return []
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=pk)
        fresh, wrong = _compare(game)
        game.save(update_fields=PROJECTED)
        replace(game, fresh.seats, fresh.snapshots, kept_moves=0)
    return wrong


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
