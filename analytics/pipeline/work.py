"""The jobs that keep a league's statistics. Any number of workers and commands may run them at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import F, Min, QuerySet

from analytics.models import NOTHING, StatsState
from analytics.pipeline import rollups
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import rate_some
from analytics.pipeline.storing import UNREADABLE, store_games
from analytics.pipeline.writes import Overtaken, Writes
from games.common import outbox
from games.common.models import Job
from games.common.outbox import Priority
from games.leagues.models import League, Player
from games.store.log.models import Game

AGAIN = 0  # what a job returns to be run again after the other work that is due


def queue_games(league: League, games: Sequence[int], **signal: Any) -> None:
    """A game from the tables goes before those of a rebuild or a large import."""
    count_games.enqueue(games, league.pk, priority=Priority.HIGH if len(games) <= count_games.batch else Priority.BULK)


@transaction.atomic
def start_afresh(league: League, repair: bool = False) -> None:
    """Has all of the league's statistics counted again and, with `repair`, its games' projections made again first."""
    state = StatsState.objects.filter(pk=state_of(league.pk).pk)
    state.update(wanted=F("wanted") + 1, revision=F("revision") + 1, repair=repair or F("repair"))
    queue_update(league.pk)


def follow_league(league: League, names_only: bool = False, **signal: Any) -> None:
    if not names_only:
        start_afresh(league)


def follow_player(instance: Player, created: bool = False, **signal: Any) -> None:
    """The statistics hold no name, but the pages that were drawn from them do."""
    if not created:
        StatsState.objects.filter(pk=instance.league_id).update(edition=uuid4().hex)


def queue_update(league: int) -> None:
    update_statistics.enqueue([league], league)


def state_of(league: int) -> StatsState:
    return StatsState.objects.defer("progress").get_or_create(league_id=league, defaults={"method": METHOD})[0]


def waiting(league: int) -> QuerySet[Job]:
    return count_games.jobs.filter(group=league, error="")


def failed(league: int) -> QuerySet[Job]:
    return count_games.jobs.filter(group=league).exclude(error="").order_by("pk")


def failures(jobs: QuerySet[Job]) -> list[tuple[Game, str]]:
    return [(game, job.error) for job in jobs for game in Game.objects.filter(pk=job.key)]


def _count_games(batch: list[Job]) -> float | None:
    league = int(batch[0].group)
    if not League.objects.filter(pk=league).exists():
        return None

    def after_storing() -> None:
        if not waiting(league).exists():
            queue_update(league)

    with outbox.one_at_a_time, suppress(Overtaken):
        if not _begin_generation(state := state_of(league)):
            store_games(state, batch, after_storing)
            if batch[0].priority == Priority.HIGH:
                _rate_meanwhile(league)
    return AGAIN  # only those that were not stored are left


count_games = outbox.Kind("count_games", "Counting games for the statistics", _count_games, batch=50)


def _rate_meanwhile(league: int) -> None:
    """Ratings wait until every game is counted, but those of a game from the tables do not wait for a long job."""
    state, first = state_of(league), waiting(league).aggregate(first=Min("priority"))["first"]
    if not state.rated and state.shown != NOTHING and first == Priority.BULK:
        with suppress(*UNREADABLE):  # a rebuild ends by dropping the checkpoints
            rate_some(state)


@outbox.kind("Updating ratings and totals")
def update_statistics(job: Job) -> float | None:
    """Takes one short step at a time. While games are waiting it ends, and the last of them queues it again."""
    league = int(job.key)
    if not League.objects.filter(pk=league).exists():
        return None
    with outbox.one_at_a_time, suppress(Overtaken):
        if _begin_generation(state := state_of(league)):
            state = state_of(league)
        if waiting(league).exists():
            return None
        if state.shown != state.building:
            _show_generation(state)
        elif not state.rated:
            rate_some(state)
        elif not rollups.drop_old_generation(state):
            return None
    return AGAIN


def begin_counting(league: int) -> None:
    """Queues the games of a league that is to start afresh now, and not when a worker comes to it."""
    with suppress(Overtaken):
        _begin_generation(state_of(league))


def _begin_generation(state: StatsState) -> bool:
    """Says whether one was wanted."""
    if state.wanted <= state.building and state.method == METHOD:
        return False
    generation = max(state.wanted, state.building + 1)
    # What was counted by another method cannot be read, so there is nothing to show meanwhile.
    unreadable = {"shown": NOTHING, "progress": None} if state.method != METHOD else {}
    with transaction.atomic():
        Writes(state).commit(wanted=generation, building=generation, method=METHOD, **unreadable)
        games = Game.objects.filter(league=state.pk).order_by("pk").values_list("pk", flat=True)
        count_games.enqueue(games, state.pk, priority=Priority.BULK)
    return True


def _show_generation(state: StatsState) -> None:
    """Shows the generation that was being built, and has the league rated again from its first game."""
    writes = Writes(state)
    writes.run("DELETE FROM analytics_checkpoint WHERE league_id = %s", [state.pk])
    writes.commit(shown=state.building, rated=False, repair=False)


def step(league: int, steal: bool = False) -> bool:
    """Runs the league's next job, and says whether it had one."""
    return outbox.run_next(Job.objects.filter(group=league, kind__in=[count_games.name, update_statistics.name]), steal)


def catch_up(league: League, progress: Callable[[], object] = lambda: None) -> None:
    """Brings the statistics up to date, with the help of any workers."""
    queue_update(league.pk)
    while step(league.pk, steal=True):
        progress()
