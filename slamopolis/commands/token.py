import click

from games.leagues.models import Token
from games.leagues.roles import MEMBER_ROLES
from slamopolis.commands.leagues import league_named


@click.command()
@click.argument("league")
@click.option("--role", required=True, type=click.Choice(list(MEMBER_ROLES), case_sensitive=False))
@click.option("--label", default="Made on the command line", help="What the league's list of tokens calls it.")
def command(league: str, role: str, label: str) -> None:
    """Make an API token for LEAGUE and print it. It is stored hashed, so it cannot be shown again."""
    click.echo(Token.issue(league_named(league), MEMBER_ROLES[role], label[:200]))
