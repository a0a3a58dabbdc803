import os
from pathlib import Path

import click

from slamopolis.backups import archive
from slamopolis.commands.support import BadInput
from slamopolis.datafolder import data_folder


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.option("--replace", is_flag=True, help="Move the data folder's present installation aside first.")
def command(file: Path, replace: bool) -> None:
    """Unpack a backup into the data folder, which must hold no installation yet."""
    data = data_folder()
    if os.environ.get("DATABASE_URL"):
        raise BadInput("A backup restores to the embedded database. Unset DATABASE_URL, restore, then use copy-sqlite.")
    if archive.holds_data(data) and not replace:
        raise BadInput(f"{data} already holds an installation. Set SLAMOPOLIS_DATA to a new folder, or add --replace.")
    try:
        aside = archive.restore(file, data)
    except (archive.BadBackup, OSError) as error:
        raise BadInput(f"{file} was not restored: {error}.") from None
    click.echo(f"Restored into {data}." + (f" What it held before is in {aside}." if aside else ""), err=True)
