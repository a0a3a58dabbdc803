import click

from games.scoring import runtime
from slamopolis.commands.support import BadInput


@click.command()
def command() -> None:
    """Fetch the runtime that lets phones score with no connection. Installing does this, unless npm is missing."""
    try:
        runtime.fetch()
    except (runtime.Unavailable, runtime.WrongHash, OSError) as error:
        raise BadInput(f"The engine for phones cannot be fetched: {error}") from None
    click.echo("Phones can score with no connection.", err=True)
