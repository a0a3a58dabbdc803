"""`slamopolis verify --all`."""

import click
from django.db.models import Count, QuerySet, Sum

from analytics.pipeline.checking import league_differences
from games.common import outbox
from games.common.models import Job
from games.engine.log.errors import VerificationFailed
from games.leagues.models import League
from games.seasons.counting import is_wrong
from games.store.log.keys import fingerprint
from games.store.log.models import Game
from replays.receipts.models import SignOff
from slamopolis import database
from slamopolis.commands.cores import on_all_cores
from slamopolis.commands.progress import progress_bar
from slamopolis.verifying import faulty_games, queue_every_game, stale, verify_games


def verify_stored() -> int:
    """The exit status."""
    database.prepare()
    games, entries = Game.objects.aggregate(Count("pk"), Sum("version", default=0)).values()
    receipts = SignOff.objects.filter(game__staged=False, game__withdrawn=False).count()
    jobs, faulty = queue_every_game(), set[int]()
    try:
        with on_all_cores([verify_games], games):
            totals = _take_part(jobs)
        for job in jobs.order_by("pk"):
            for game, faults in faulty_games(job):
                _report(f"Game {game.uuid} of {game.league.slug}", faults)
                faulty.add(game.league_id)
    finally:
        jobs.delete()
    # Totals are checked against each game's figures, so they count only where those are sound.
    for league in [league for league in totals if league.pk not in faulty]:
        if wrong := totals[league] + [f"standings of {each}" for each in league.seasons.all() if is_wrong(each)]:
            _report(f"League {league.slug}", stale(wrong))
            faulty.add(league.pk)
    if faulty:
        click.echo("`slamopolis rebuild` mends what disagrees with a sound log. Only a backup mends a log.", err=True)
    else:
        click.echo(f"Verified {games:,} games, {entries:,} entries and {receipts:,} receipts. Key: {fingerprint()}")
    return int(bool(faulty))


def _take_part(jobs: QuerySet[Job]) -> dict[League, list[str]]:
    """Checks the leagues' totals while the others start on the games, and then joins them until no job is left."""
    waiting, queued = jobs.filter(error=""), jobs.count()
    with progress_bar("Verifying") as done:
        totals = {league: league_differences(league.pk) for league in League.objects.order_by("slug")}
        while waiting.exists():
            outbox.run_next(waiting, steal=True)
            done(1 - waiting.count() / max(queued, 1))
    return totals


def _report(subject: str, faults: list[VerificationFailed]) -> None:
    for fault in faults:
        click.echo(f"{subject} {fault}", err=True)
