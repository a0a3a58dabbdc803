"""Stores new games, all of them or none, without holding up the games being recorded meanwhile.

SQLite has one writer at a time, so a large import is written in short transactions as staged games, which nobody sees.
One last short transaction publishes them.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from types import TracebackType
from typing import Self
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.roster import Roster
from games.store.log import repository
from games.store.log.models import Game, Seal, Status, StoredEntry
from games.store.projector.models import Snapshot
from games.store.projector.projection import of_game
from games.store.projector.signals import games_stored, games_withdrawn, results_changed
from games.store.service.drafts import Draft

ENTRIES_AT_ONCE = 4000
GAME_WEIGHT = 30  # a game's own rows cost about as much to write as this many entries
GAMES_AT_ONCE = 500
ABANDONED_AFTER = timedelta(days=1)

# Seats are written while publishing, when every move waits. `bulk_create` would make that wait much longer.
_SEAT = "INSERT INTO projector_seat (game_id, position, player_id, rank, circle) VALUES (%s, %s, %s, %s, %s)"
_WITHDRAW = """
UPDATE log_game SET withdrawn = TRUE, uuid = %s, status = %s, origin = '', disputed = FALSE, ruled_through = NULL,
player_ids = '[]' WHERE id = %s
"""


class Batch:
    """Use in a `with` block: leaving it without having published discards what was staged."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._erased = self._erased_now()
        self._waiting: list[Draft] = []
        self._weight = 0
        self._staged: list[int] = []
        self._counting: list[int] = []
        self._ids = defaultdict[str, list[UUID]](list)  # by status
        self._imported = False
        self._seats: list[tuple[int, int, str, int | None, int | None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        discard(self._staged)

    def add(self, draft: Draft) -> None:
        self._waiting.append(draft)
        self._weight += len(draft.rows) + GAME_WEIGHT
        if self._weight >= ENTRIES_AT_ONCE:
            with transaction.atomic():
                self._require_nobody_erased()
                written = self._write(staged=True)
            self._staged += written

    def publish(self, also: Callable[[], None] | None = None) -> None:
        """`also` writes whatever else must stand or fall with these games."""
        with transaction.atomic():
            self._require_nobody_erased()
            self.roster.save()
            self._write(staged=False)
            for games in _chunks(self._staged):
                games.update(staged=False)
            with connection.cursor() as cursor:
                cursor.executemany(_SEAT, self._seats)
            if also:
                also()
            if self._counting:
                results_changed.send(Game, league=self.roster.league, games=self._counting)
            games_stored.send(Game, league=self.roster.league, games=self._ids, imported=self._imported)
        self._staged = []

    def _erased_now(self) -> int:
        return Player.objects.filter(league=self.roster.league.pk, erased=True).count()

    def _require_nobody_erased(self) -> None:
        """An erasure discards the staged games, and cannot reach the names in those still to come."""
        League._base_manager.select_for_update(no_key=True).filter(pk=self.roster.league.pk).exists()
        if self._erased_now() != self._erased:
            raise Rejected("erased", "Someone was erased meanwhile, so nothing was saved. Check for their name.")

    def _write(self, staged: bool) -> list[int]:
        drafts, self._waiting, self._weight = self._waiting, [], 0
        for draft in drafts:
            draft.game.staged = staged
        games = Game.with_staged.bulk_create(draft.game for draft in drafts)
        repository.insert_many((draft.game.pk, draft.rows) for draft in drafts)
        Seal.objects.bulk_create(seal for draft in drafts for seal in of_game(draft.game, draft.seals))
        Snapshot.objects.bulk_create(
            snapshot for draft in drafts for snapshot in of_game(draft.game, draft.projection.snapshots)
        )
        self._seats += [
            (draft.game.pk, seat.position, seat.player_id.hex, seat.rank, seat.circle)
            for draft in drafts
            for seat in draft.projection.seats
        ]
        self._counting += [game.pk for game in games if game.status != Status.PLAYING]
        for game in games:
            game.staged = False
            self._ids[game.status].append(game.uuid)
            self._imported |= staged or game.import_id is not None
        return [game.pk for game in games]


def store_one(roster: Roster, draft: Draft) -> Game:
    with Batch(roster) as batch:
        batch.add(draft)
        batch.publish()
    return draft.game


def withdraw(league: League, games: QuerySet[Game]) -> int:
    """Takes published games out of the league for good, in the transaction that has deleted their other rows.

    Their entries stay. Each gives up its id and origin, so that no address finds it and it can be imported again.
    """
    ids = dict(games.select_for_update().order_by("pk").values_list("pk", "uuid"))
    pks = list(ids)
    with connection.cursor() as cursor:
        cursor.executemany(_WITHDRAW, [(uuid4().hex, Status.VOID.value, pk) for pk in pks])
    if pks:
        results_changed.send(Game, league=league, games=pks)
        games_withdrawn.send(Game, league=league, games=list(ids.values()))
    return len(pks)


def _chunks(pks: list[int], size: int = GAMES_AT_ONCE) -> list[QuerySet[Game]]:
    staged = Game.with_staged.filter(staged=True)
    return [staged.filter(pk__in=pks[start : start + size]) for start in range(0, len(pks), size)]


def discard(staged: list[int]) -> None:
    for games in _chunks(staged, 25):
        with transaction.atomic():
            StoredEntry.objects.filter(game__in=games).delete()
            games.delete()


def discard_staged(**which: object) -> None:
    discard(list(Game.with_staged.filter(staged=True, **which).values_list("pk", flat=True)))


def discard_abandoned() -> None:
    """Clears what an import left staged when its process was killed."""
    discard_staged(stored_at__lt=timezone.now() - ABANDONED_AFTER)
