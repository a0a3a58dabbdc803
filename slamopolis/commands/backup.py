import sqlite3
from pathlib import Path

import click

from slamopolis import database
from slamopolis.backups import rolling
from slamopolis.backups.postgresql import ProgramFailed
from slamopolis.commands.support import BadInput


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--replace", is_flag=True, help="Write over FILE if it exists.")
def command(file: Path, replace: bool) -> None:
    """Save the installation, keys and uploads included, to FILE. It is safe while the site serves."""
    if file.exists() and not replace:
        raise BadInput(f"{file} already exists. Choose another name, or add --replace.")
    database.prepare()
    try:
        rolling.write(file)
    except (OSError, sqlite3.Error, ProgramFailed) as error:
        raise BadInput(f"{file} cannot be written: {getattr(error, 'strerror', error)}") from None
    click.echo(f"Saved {file}. It holds the signing key, so keep it private.", err=True)
