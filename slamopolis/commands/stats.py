"""`slamopolis stats`, and bringing statistics up to date, which `rebuild` and `log-loss` do too."""

import time
from collections.abc import Sequence

import click
import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from analytics.pipeline import work
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.players import LeagueTotals, league_totals
from games.leagues.models import League
from slamopolis.commands.cores import on_all_cores
from slamopolis.commands.support import Fault
from slamopolis.database import league_named


@click.command()
@click.argument("slug", metavar="LEAGUE")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--chances", is_flag=True, help="Add each player's chance of finishing ahead of each other player.")
def command(slug: str, as_json: bool, chances: bool) -> None:
    """Bring LEAGUE's statistics up to date, and print them."""
    league = league_named(slug)
    with on_all_cores([work.count_games], work.waiting(league.pk).count()):
        bring_up_to_date(league)
    totals = league_totals(Scope(LeagueStats(league)), chances)
    if as_json:
        click.echo(msgspec.json.encode(totals))
    else:
        _print(totals)
    report_failures([league])


def _print(totals: LeagueTotals) -> None:
    table = Table("Player", "Rating", "Games", "Wins", "Draws", "Losses", "Kaps", box=None)
    for column in table.columns[1:]:
        column.justify = "right"
    for each in totals.players:
        rating = f"{each.rating:.0f}{'?' if each.provisional else ''}"
        table.add_row(Text(each.name), rating, *map(str, (each.games, each.wins, each.draws, each.losses, each.circle)))
    Console().print(table)
    for each in totals.players:
        for other, chance in (each.chances or {}).items():
            click.echo(f"{each.name} ahead of {other}: {chance:.0%}")


REPORT_EVERY = 2.0  # seconds


def bring_up_to_date(league: League) -> None:
    """Progress is in whole lines, which a log file keeps as well as a terminal shows them."""
    most, reported = work.waiting(league.pk).count(), time.monotonic()

    def report() -> None:
        nonlocal most, reported
        if time.monotonic() - reported > REPORT_EVERY:
            most = max(most, waiting := work.waiting(league.pk).count())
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
