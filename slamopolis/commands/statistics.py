"""What `stats` and `rebuild` share."""

import time
from collections.abc import Sequence

import click

from analytics.pipeline import work
from games.leagues.models import League
from slamopolis.commands.support import Fault

REPORT_EVERY = 2.0  # seconds


def bring_up_to_date(league: League) -> None:
    """Progress is in whole lines, which a log file keeps as well as a terminal shows them."""
    most, reported = 0, time.monotonic()

    def report() -> None:
        nonlocal most, reported
        most = max(most, waiting := work.waiting(league.pk).count())
        if time.monotonic() - reported > REPORT_EVERY:
            doing = f"{waiting:,} games to go ({1 - waiting / most:.0%} done)" if waiting else "rating and tidying up"
            click.echo(f"{league.slug}: {doing}", err=True)
            reported = time.monotonic()

    work.catch_up(league, report)


def report_failures(leagues: Sequence[League]) -> None:
    failures = [(league, *each) for league in leagues for each in work.failures(work.failed(league.pk))]
    for league, game, error in failures:
        click.echo(f"{league.slug}: game {game.uuid} failed: {error}", err=True)
    if failures:
        raise Fault(f"Games that could not be read, and are left out of the statistics: {len(failures):,}.")
