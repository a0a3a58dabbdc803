"""The jobs that keep a review of every finished game.

Games that someone has open go first, the latest opened first. Then come those that have just ended or changed. All the
others are the backlog, which is queued a few games at a time, and only while the worker has nothing else to do.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from msgspec import json

from analytics.review import reviewer
from analytics.review.models import StoredReview
from analytics.review.reviewer import METHOD
from games.common import outbox, steady
from games.common.models import Job
from games.common.outbox import Priority
from games.store.log.models import Game, Status
from games.store.projector import tables

AT_ONCE = 5  # games of the backlog
MOST_CHANGED = 50  # more games than this, changed together, join the backlog
REST = 0.5  # seconds between two lots of the backlog, in which a worker that was told to stop can do so
LOOK_EVERY = 0.25  # seconds
STILL_OPEN = 10  # seconds, after which a page that is still waiting takes the first place again
LEASE = 30

REVIEWABLE = Q(status=Status.FINISHED, moves__gt=0)


def current_reviews() -> QuerySet[StoredReview]:
    return StoredReview.objects.filter(method=METHOD, version=F("game__version"), game__status=Status.FINISHED)


def review_of(game: Game) -> QuerySet[StoredReview]:
    """Of the game as the caller has read it."""
    return StoredReview.objects.filter(pk=game.pk, version=game.version, method=METHOD)


def unreviewed() -> QuerySet[Game]:
    stored = StoredReview.objects.filter(pk=OuterRef("pk"), version=OuterRef("version"), method=METHOD)
    return Game.objects.filter(REVIEWABLE).exclude(Exists(stored))


def queue_games(games: Sequence[int], **signal: Any) -> None:
    if len(games) <= MOST_CHANGED:
        review_game.enqueue(games)
    else:
        queue_backlog()


def queue_backlog() -> None:
    find_unreviewed.enqueue(["all"])


def queue_next(games: Sequence[int]) -> None:
    """Ahead of the backlog. Those that have a job already keep it."""
    queued = set(review_game.jobs.filter(key__in=games).values_list("key", flat=True))
    if missing := [game for game in games if str(game) not in queued]:
        review_game.enqueue(missing)


def put_first(game: Game) -> bool:
    """For someone who is waiting for its review. Says False if that has failed, and is waiting for another try."""
    jobs, now = review_game.jobs.filter(key=game.pk), steady.now()
    if (known := list(jobs)) and all(job.error for job in known):
        return False
    # Jobs run in order of `due`, so the negative of the time puts the latest first.
    opened_at = [-job.due for job in known if job.priority == Priority.LOW and not job.error]
    if max(opened_at, default=0) < now - STILL_OPEN:
        with transaction.atomic():
            if not opened_at:
                review_game.enqueue([game.pk], priority=Priority.LOW)
            jobs.filter(priority=Priority.LOW, error="").update(due=-now)
    return True


@outbox.kind("Finding games to review", Priority.IDLE)
def find_unreviewed(job: Job) -> float | None:
    """A game whose review fails keeps its own job, and holds up no other."""
    others = Job.objects.filter(kind__in=outbox.KINDS, due__lte=steady.now() + REST, error="")
    if others.exclude(kind=job.kind).exists():
        return 4 * REST
    failing = [int(key) for key in review_game.jobs.values_list("key", flat=True)]
    games = unreviewed().exclude(pk__in=failing).order_by("-pk").values_list("pk", flat=True)
    if not (found := list(games[:AT_ONCE])):
        return None
    review_game.enqueue(found, delay=REST)
    return 4 * REST


@outbox.kind("Reviewing games", Priority.IDLE, LEASE)
def review_game(job: Job) -> float | None:
    game = Game.objects.filter(REVIEWABLE, pk=job.key).first()
    if not game:
        StoredReview.objects.filter(pk=int(job.key)).delete()
    if not game or review_of(game).exists():
        return None
    findings = _in_a_child(json.encode(tables.line(game, game.version)), lambda: _may_go_on(job))
    if findings is None:
        return 0
    # If the game has changed meanwhile, that change has queued it again.
    if Game.objects.filter(pk=game.pk, version=game.version).exists():
        row = StoredReview(game_id=game.pk, version=game.version, method=METHOD, findings=findings)
        fields = ["version", "method", "findings"]
        StoredReview.objects.bulk_create([row], update_conflicts=True, unique_fields=["game"], update_fields=fields)
    return None


def _may_go_on(job: Job) -> bool:
    """Keeps the lease. A review that nobody is waiting for gives way to one that somebody is."""
    if job.leased_until < (now := steady.now()) + LEASE / 2:
        job.leased_until = now + LEASE
        Job.objects.filter(pk=job.pk).update(leased_until=job.leased_until)
    opened = review_game.jobs.filter(priority=Priority.LOW, error="")
    return not outbox.ready(opened).exists() or opened.filter(key=job.key).exists()


def _in_a_child(line: bytes, may_go_on: Callable[[], bool]) -> bytes | None:
    """A thread would hold the GIL for seconds, and so slow every other job while that holds the database's lock."""
    command, pipe = [sys.executable, "-P", "-m", reviewer.__name__, str(os.getpid())], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child:
        try:
            assert child.stdin
            child.stdin.write(line)  # `communicate` stops sending its input at the first timeout
            while may_go_on():
                with suppress(subprocess.TimeoutExpired):
                    findings, fault = child.communicate(timeout=LOOK_EVERY)
                    if child.returncode:
                        raise RuntimeError(fault.decode(errors="replace")[-400:] or f"exit status {child.returncode}")
                    return findings
        finally:
            child.kill()
    return None
