from pathlib import Path

import click

from slamopolis.commands.progress import progress_bar
from slamopolis.commands.support import BadInput
from slamopolis.database import league_named
from slamopolis.transfer.export import Export, FolderInUse, write_folder
from slamopolis.transfer.report import counted


@click.command()
@click.argument("league")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write to.")
def command(league: str, out: Path) -> None:
    """Write everything that LEAGUE has into a folder, which `import` reads back.

    An earlier export of the league in that folder is replaced. No other file is changed.
    """
    export, name = Export(league_named(league)), click.format_filename(out)
    try:
        with progress_bar("Exporting") as advance:
            foreign = write_folder(export, out, advance)
    except FolderInUse as error:
        raise BadInput(f"Nothing was written to {name}: {error}. Choose another folder.") from None
    except OSError as error:
        raise BadInput(f"{click.format_filename(error.filename or out)} cannot be written: {error.strerror}") from None
    if foreign:
        first, count = click.format_filename(foreign[0]), counted(len(foreign), "file")
        click.echo(f"Left alone: {count} that no export wrote, such as {first}.", err=True)
    click.echo(f"Exported {league}, with {counted(len(export.games), 'game')}, to {name}.", err=True)
