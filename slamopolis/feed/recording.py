"""Writes each change in the transaction that makes it, and has the worker give it its place in the feed."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal, receiver

from games.common import outbox
from games.common.models import Job
from games.engine.log.entries import Entry
from games.leagues.models import League
from games.seasons.counting import standings_changed
from games.seasons.models import Season
from games.store.log.models import Game, Status
from games.store.projector.signals import game_changed, games_stored, games_withdrawn
from slamopolis.feed.models import ChangeKind, Run

LONGEST_RUN = 100  # changes. Its row then fits in a page of either database.
RUNS_AT_ONCE = 200

# Sent with `league`, in the transaction that makes new changes readable.
feed_grew = Signal()

_WHEN_STORED = {Status.PLAYING: ChangeKind.STARTED, Status.FINISHED: ChangeKind.ENDED, Status.VOID: ChangeKind.VOIDED}


def record(league: int, kind: ChangeKind, ids: Sequence[UUID], imported: bool = False) -> None:
    if ids:
        parts = (ids[start : start + LONGEST_RUN] for start in range(0, len(ids), LONGEST_RUN))
        Run.objects.bulk_create(
            Run(league_id=league, kind=kind, imported=imported, ids=b"".join(each.bytes for each in part))
            for part in parts
        )
        order_feed.enqueue([league])


@receiver(games_stored)
def record_stored(league: League, games: Mapping[str, Sequence[UUID]], imported: bool, **_: Any) -> None:
    for status, kind in _WHEN_STORED.items():
        record(league.pk, kind, games.get(status, ()), imported)


@receiver(game_changed)
def record_entry(game: Game, entry: Entry, was: str, **_: Any) -> None:
    if kind := _kind_of(entry, was, game.status):
        record(game.league_id, kind, [game.uuid])


def _kind_of(entry: Entry, was: str, now: str) -> ChangeKind | None:
    if now == was:
        return ChangeKind.CORRECTED if entry.correction and entry.correction.kind != "stand" else None
    if now == Status.FINISHED:
        return ChangeKind.ENDED if was == Status.PLAYING else ChangeKind.CORRECTED
    return ChangeKind.VOIDED if now == Status.VOID else ChangeKind.REOPENED


@receiver(games_withdrawn)
def record_withdrawn(league: League, games: Sequence[UUID], **_: Any) -> None:
    record(league.pk, ChangeKind.WITHDRAWN, games, imported=True)


@receiver(standings_changed)
def record_standings(season: Season, **_: Any) -> None:
    record(season.league_id, ChangeKind.STANDINGS, [season.pk])


@outbox.kind("Ordering leagues’ feeds", outbox.Priority.HIGH)
def order_feed(job: Job) -> float | None:
    """Workers take turns on the league's row, so no place is readable before all those below it are."""
    with transaction.atomic():
        if not (league := League.objects.select_for_update(no_key=True).filter(pk=job.key).first()):
            return None
        place = league.feed.aggregate(last=Max("last"))["last"] or 0
        runs = list(league.feed.filter(last=None).order_by("pk")[:RUNS_AT_ONCE])
        for run in runs:
            place += run.size
            Run.objects.filter(pk=run.pk).update(last=place)
        if runs:
            feed_grew.send(Run, league=league)
    return 0 if len(runs) == RUNS_AT_ONCE else None
