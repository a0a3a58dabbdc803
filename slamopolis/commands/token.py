import click

from games.access import grants
from games.access.models import Grant, Scope
from games.leagues.roles import MEMBER_ROLES
from games.store.service.callers import COMMAND_LINE
from slamopolis.database import league_named


@click.command()
@click.argument("league")
@click.option("--role", required=True, type=click.Choice(list(MEMBER_ROLES), case_sensitive=False))
@click.option("--label", default="Made on the command line", help="What the league's list of tokens calls it.")
def command(league: str, role: str, label: str) -> None:
    """Make an API token for LEAGUE and print it. It is stored hashed, so it cannot be shown again."""
    token = Grant(scope=Scope.TOKEN, league=league_named(league), role=MEMBER_ROLES[role], label=label)
    click.echo(grants.issue(token, COMMAND_LINE))
