"""Verifies stored games, a run of them to a job, so that processes and workers can share `slamopolis verify --all`.

A job whose games are sound simply ends. Any other fails, and the command looks at those games again to say why.
"""

from collections import defaultdict
from collections.abc import Iterator
from uuid import uuid4

from django.db.models import QuerySet

from analytics.facts.game import Collector
from analytics.pipeline.checking import Checker
from analytics.pipeline.writes import chunks
from games.common import outbox
from games.common.models import Job
from games.engine.log.errors import VerificationFailed
from games.engine.log.line import Line
from games.store.log.models import Game
from replays.audit.verification import verify_game
from replays.receipts.models import SignOff

GAMES_A_JOB = 100


def queue_every_game() -> QuerySet[Job]:
    run, games = uuid4().hex, list(Game.objects.order_by("pk").values_list("pk", flat=True))
    verify_games.enqueue([f"{some[0]} {some[-1]} {run}" for some in chunks(games, GAMES_A_JOB)], run)
    return verify_games.jobs.filter(group=run)


@outbox.kind("Verifying games", outbox.Priority.BULK, lease=60)
def verify_games(job: Job) -> float | None:
    for game, faults in faulty_games(job):
        outbox.fail([job], VerificationFailed(f"game {game.uuid} {faults[0]}"))
        return 0
    return None


def faulty_games(job: Job) -> Iterator[tuple[Game, list[VerificationFailed]]]:
    first, last = map(int, job.key.split()[:2])
    games = list(Game.objects.filter(pk__range=(first, last)).prefetch_related("league").order_by("pk"))
    statistics, sign_offs = Checker(games), defaultdict(list)
    for sign_off in SignOff.objects.filter(game__in=games).order_by("entries", "seat"):
        sign_offs[sign_off.game_id].append(sign_off)
    walks: list[Collector] = []

    def walker(line: Line) -> Collector:
        """So that one fold serves the projections and the statistics."""
        walks[:] = [Collector(line)]
        return walks[0]

    for game in games:
        found = verify_game(game, sign_offs=sign_offs[game.pk], walker=walker)
        if faults := found.faults or stale(statistics.differences(game, walks[0])):
            yield game, faults


def stale(projections: list[str]) -> list[VerificationFailed]:
    return [VerificationFailed(f"its stored {name} are not what the log gives") for name in projections]
