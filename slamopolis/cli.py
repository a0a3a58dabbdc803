"""The `slamopolis` command. A subcommand's module is loaded only when it runs, so `check` never loads Django."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import NamedTuple

import click


class Subcommand(NamedTuple):
    module: str
    summary: str
    django: bool = True


SUBCOMMANDS = {
    "serve": Subcommand("serve", "Serve the site, with its worker unless Redis is used."),
    "worker": Subcommand("worker", "Run a Celery worker and its periodic sweep."),
    "check": Subcommand("check", "Check game records against the rules.", django=False),
    "review": Subcommand("review", "Review game records: mistakes, better moves and luck.", django=False),
    "import": Subcommand("import_", "Import records, logs and sheets into a league."),
    "undo-import": Subcommand("undo_import", "Take out what an import added."),
    "export": Subcommand("export", "Write everything that a league has into a folder."),
    "verify": Subcommand("verify", "Verify exported logs and receipts, or every stored log.", django=False),
    "key": Subcommand("key", "Show the signing key's fingerprint, or replace the key."),
    "rebuild": Subcommand("rebuild", "Make all projections and statistics again from the log."),
    "stats": Subcommand("stats", "Bring a league's statistics up to date and print them."),
    "log-loss": Subcommand("log_loss", "Score the ratings' predictions against Elo's and OpenSkill's."),
    "token": Subcommand("token", "Make an API token."),
    "reset-link": Subcommand("reset_link", "Make a link that sets a new password for an account."),
    "simulate": Subcommand("simulate", "Write simulated game records.", django=False),
    "fit-chances": Subcommand("fit_chances", "Fit the model of winning chances again.", django=False),
    "fetch-engine": Subcommand("fetch_engine", "Fetch what phones need to score with no connection.", django=False),
    "backup": Subcommand("backup", "Save the installation to one file."),
    "restore": Subcommand("restore", "Unpack a backup into an empty data folder.", django=False),
    "copy-sqlite": Subcommand("copy_sqlite", "Move the embedded installation to PostgreSQL."),
}


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slamopolis.settings")
    import_module("django").setup()


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (subcommand := SUBCOMMANDS.get(cmd_name)):
            return None
        if subcommand.django:
            set_up_django()
        command: click.Command = import_module(f"slamopolis.commands.{subcommand.module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, subcommand.summary) for name, subcommand in SUBCOMMANDS.items()])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="slamopolis", prog_name="slamopolis")
def main() -> None:
    """Match log, replay and statistics for Slamopolis leagues."""
    if sys.platform == "win32" and isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # into a file or pipe it would be a code page that lacks most names
    gc.freeze()  # scanning the loaded modules for garbage would add a fifth to reading a long game
