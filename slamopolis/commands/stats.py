import click
import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from analytics.reading.league import LeagueStats, Scope
from analytics.reading.players import LeagueTotals, league_totals
from slamopolis.commands.statistics import bring_up_to_date, report_failures
from slamopolis.database import league_named


@click.command()
@click.argument("slug", metavar="LEAGUE")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--chances", is_flag=True, help="Add each player's chance of finishing ahead of each other player.")
def command(slug: str, as_json: bool, chances: bool) -> None:
    """Bring LEAGUE's statistics up to date, and print them."""
    league = league_named(slug)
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
