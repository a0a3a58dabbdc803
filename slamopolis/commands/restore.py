import os
from pathlib import Path

import click
from environ import Env

from slamopolis.backups import archive
from slamopolis.backups.postgresql import PostgreSQL, ProgramFailed
from slamopolis.commands.support import BadInput
from slamopolis.datafolder import data_folder


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.option("--replace", is_flag=True, help="Move the data folder's present installation aside first.")
def command(file: Path, replace: bool) -> None:
    """Unpack a backup into the data folder, which must hold no installation yet.

    A backup of PostgreSQL is loaded into the empty database that DATABASE_URL names.
    """
    data, url = data_folder(), os.environ.get("DATABASE_URL")
    if archive.holds_data(data) and not replace:
        raise BadInput(f"{data} already holds an installation. Set SLAMOPOLIS_DATA to a new folder, or add --replace.")
    try:
        aside = archive.restore(file, data, PostgreSQL(Env.db_url_config(url)) if url else None)
    except (archive.BadBackup, ProgramFailed, OSError) as error:
        raise BadInput(f"{file} was not restored: {error}.") from None
    click.echo(f"Restored into {data}." + (f" What it held before is in {aside}." if aside else ""), err=True)
    click.echo("Chat posts and mail are paused until the owner resumes them on the site's front page.", err=True)
