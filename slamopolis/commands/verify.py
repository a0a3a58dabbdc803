import re
from importlib import import_module
from pathlib import Path

import click

from slamopolis.cli import set_up_django
from slamopolis.commands.verify_files import verify_files


def _fingerprints(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> set[str]:
    plain = {re.sub(r"[\s:-]", "", each).lower() for each in given}
    if not all(re.fullmatch("[0-9a-f]+", each) for each in plain):
        raise click.BadParameter("a fingerprint is 32 hexadecimal digits, as the league's page shows it")
    return plain


@click.command()
@click.option(
    "--fingerprint",
    "trusted",
    metavar="F",
    multiple=True,
    callback=_fingerprints,
    help="Insist on this signer. Give it twice where a key has been replaced.",
)
@click.option("--all", "stored", is_flag=True, help="Verify every game in this installation's database instead.")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, readable=False))
def command(trusted: set[str], stored: bool, files: tuple[Path, ...]) -> None:
    """Verify exported logs and receipts, in any order. Needs no database.

    A receipt given with its game's log also proves that the log extends what was signed.
    Exits 0 when all verify, 1 when one fails, and 2 when one is neither a log nor a receipt.
    """
    if stored == bool(files):
        raise click.UsageError("Give either the files to verify, or --all.")
    if stored and trusted:
        raise click.UsageError("--fingerprint goes with files: a stored log is signed only when it is exported.")
    if files:
        raise SystemExit(verify_files(files, trusted))
    set_up_django()
    raise SystemExit(import_module("slamopolis.commands.verify_stored").verify_stored())
