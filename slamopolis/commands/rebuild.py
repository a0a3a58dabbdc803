import click

from analytics.pipeline.work import begin_counting, count_games, start_afresh, update_statistics
from games.common import background
from games.leagues.models import League
from games.seasons.counting import count_season
from slamopolis import database
from slamopolis.commands.cores import on_all_cores
from slamopolis.commands.stats import bring_up_to_date, report_failures
from slamopolis.database import league_named


@click.command()
@click.option("--league", "slug", metavar="LEAGUE", help="Only this league.")
def command(slug: str | None) -> None:
    """Make all projections and statistics again from the log, on all cores. Any workers share the work."""
    database.prepare()
    leagues = [league_named(slug)] if slug else list(League.objects.order_by("slug"))
    background.lower_priority(10)  # recording a move comes first
    for league in leagues:
        click.echo(f"{league.slug}: rebuilding from the logs of {league.games.count():,} games", err=True)
        start_afresh(league, repair=True)
        begin_counting(league.pk)
    with on_all_cores([count_games, update_statistics], count_games.jobs.count()):
        for league in leagues:
            bring_up_to_date(league)
            count_season.enqueue(league.seasons.values_list("pk", flat=True))
            click.echo(f"{league.slug}: done", err=True)
    report_failures(leagues)
