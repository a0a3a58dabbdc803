import click
from django.conf import settings

from games.leagues.models import Account
from games.people.resets import reset_path
from slamopolis import database
from slamopolis.commands.support import BadInput


@click.command()
@click.argument("user")
@click.option("--port", default=8000, show_default=True, help="Where the site is served, without SLAMOPOLIS_URL.")
def command(user: str, port: int) -> None:
    """Print a link that sets a new password for USER. It works once, within 24 hours."""
    database.prepare()
    try:
        account = Account.objects.get_by_natural_key(user)
    except Account.DoesNotExist:
        owners = ", ".join(Account.objects.filter(is_superuser=True).values_list("username", flat=True))
        raise BadInput(f"There is no account {user!r}. The installation's owner: {owners or 'nobody yet'}.") from None
    click.echo((settings.SITE_URL or f"http://127.0.0.1:{port}") + reset_path(account))
