import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
from django.db import OperationalError

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.people.first_account import adopt_unowned_leagues
from games.people.leagues import MAX_SLUG, SLUG
from games.store.service.callers import COMMAND_LINE
from slamopolis import database
from slamopolis.commands.progress import progress_bar
from slamopolis.commands.support import BadInput, Fault
from slamopolis.database import league_named
from slamopolis.transfer.importing import ImportOptions, import_lock, run_import
from slamopolis.transfer.report import ImportReport, counted
from slamopolis.transfer.sheets.dates import ORDERS, DateOrder
from slamopolis.transfer.sources import InputPath

NAMES_SHOWN = 12


@click.command()
@click.argument("league")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--create", is_flag=True, help="Make the league if there is none of that name.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@click.option("--dates", type=click.Choice(list(ORDERS)), help="The order of day, month and year in 03/04/2027.")
def command(league: str, files: tuple[Path, ...], create: bool, dry_run: bool, dates: DateOrder | None) -> None:
    """Import records, logs and sheets into LEAGUE: all of them, or nothing. A FILE may be a folder or a zip.

    Importing the same thing again adds nothing. Exits 1 for an illegal record, a log that fails verification or a
    conflict with what the league has, and 2 for a file that cannot be read.
    """
    paths = [InputPath(click.format_filename(file), file) for file in files]
    database.prepare()
    try:
        with import_lock(), progress_bar("Importing") as advance:
            report = _import(league, paths, create, ImportOptions(dry_run=dry_run, dates=dates, progress=advance))
    except Rejected as rejection:
        raise BadInput(rejection.message) from None
    except OperationalError as error:
        raise BadInput(f"Nothing was imported: the database is unavailable or full ({error}).") from None
    for line in _summary(report, league, dry_run):
        click.echo(line, err=True)
    if report.problem_count:
        failure = BadInput if report.unreadable else Fault
        raise failure(f"Nothing was imported, because of {counted(report.problem_count, 'problem')}.")


def _import(slug: str, paths: list[InputPath], create: bool, options: ImportOptions) -> ImportReport:
    if create:
        options = replace(options, published=lambda _: adopt_unowned_leagues())
    is_new = create and not League.objects.filter(slug=slug).exists()
    return run_import(_new_league(slug) if is_new else league_named(slug), COMMAND_LINE, paths, options)


def _new_league(slug: str) -> League:
    if not re.fullmatch(SLUG, slug):
        raise BadInput(f"{slug!r} cannot be a league's slug: use up to {MAX_SLUG} small letters, digits and hyphens.")
    return League(slug=slug, name=re.sub("[-_]", " ", slug).title().strip())


def _summary(report: ImportReport, league: str, dry_run: bool) -> Iterator[str]:
    yield from report.notes
    for pair in report.alike:
        yield f"Near-duplicate name: “{pair.new}” is similar to “{pair.other}”. If they are one person, merge them."
    yield from (problem.message for problem in report.problems)
    if report.unlisted_problems:
        yield f"…and {counted(report.unlisted_problems, 'more problem')}."
    if report.problem_count:
        return
    if names := report.new_players[:NAMES_SHOWN]:
        more = report.players.new - len(names)
        yield f"New players: {', '.join(names)}{f' and {more:,} more' if more else ''}."
    new = [counted(tally.new, thing) for thing, tally in report.tallies.items() if tally.new]
    yield f"{'Dry run: would import' if dry_run else 'Imported'} into {league}: {', '.join(new) or 'nothing new'}."
    if report.sections:
        yield f"With whatever is new in the export’s {', '.join(report.sections)}."
    if already := [counted(tally.already, thing) for thing, tally in report.tallies.items() if tally.already]:
        yield f"Already there: {', '.join(already)}."
