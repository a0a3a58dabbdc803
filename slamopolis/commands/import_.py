import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import click
import msgspec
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
from slamopolis.transfer.answers import MEANING_GROUPS, ORDERS, USAGE, AllAnswers
from slamopolis.transfer.importing import ImportOptions, import_lock, run_import
from slamopolis.transfer.models import ImportJob
from slamopolis.transfer.report import ImportReport, counted
from slamopolis.transfer.sources import InputPath

NAMES_SHOWN = 12


@click.command()
@click.argument("league")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--create", is_flag=True, help="Make the league if there is none of that name.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@click.option(
    "--column", multiple=True, metavar="HEADING=MEANING", help="What a column holds, by its heading or letter."
)
@click.option("--columns", metavar="MEANING,…", help="What all columns hold, in order: date,player,opponent,result.")
@click.option(
    "--headings", type=click.Choice(["scores", "ranks"]), help="The headings are players, and cells hold these."
)
@click.option("--header-row", type=int, help="The row that holds the headings, or 0 for none.")
@click.option("--worksheet", "worksheets", multiple=True, help="Read only this worksheet of a workbook.")
@click.option("--date", metavar="YYYY-MM-DD", help="The day of the games in a sheet that has no dates.")
@click.option("--dates", type=click.Choice(list(ORDERS)), help="The order of day, month and year in 03/04/2027.")
@click.option(
    "--code",
    multiple=True,
    metavar="CODE=OUTCOME",
    help="What a result means for the first player: win, loss, draw or skip.",
)
@click.option("--name", multiple=True, metavar="WRITTEN=PLAYER", help="Take a name in a sheet for this player.")
@click.option("--encoding", help="Of a CSV file that is not UTF-8, such as windows-1250.")
@click.option("--leave-out/--no-leave-out", default=None, help="Leave out the rows that cannot be a game.")
@click.option("--games-by", type=click.Choice(["number", "block", "2", "3", "4"]), help="Which rows make one game.")
@click.option("--sides", type=click.Choice(["both", "one"]), help="Whether each game is listed from both sides.")
@click.option("--trust", type=click.Choice(["scores", "ranks"]), help="Which is right where the two disagree.")
@click.option("--rank-by", type=click.Choice(["kaps", "highest", "lowest"]), help="Scores that are no Kaps only rank.")
@click.option("--newest-first/--oldest-first", default=None, help="The order of each day's games.")
@click.option(
    "--rematches", is_flag=True, default=None, help="Games like the league's are further ones, not corrections."
)
def command(league: str, files: tuple[Path, ...], create: bool, dry_run: bool, **said: Any) -> None:
    """Import records, logs and sheets into LEAGUE: all of them, or nothing. A FILE may be a folder or a zip.

    Importing the same thing again adds nothing. Exits 1 for an illegal record, a log that fails verification or a
    conflict with what the league has, and 2 for a file that cannot be read, or not without an answer. The league
    remembers the answers for sheets with the same header.
    """
    paths = [InputPath(click.format_filename(file), file) for file in files]
    options = ImportOptions(dry_run, _answers(**said), id := uuid4())
    database.prepare()
    try:
        with import_lock(), progress_bar("Importing") as advance:
            report = _import(league, paths, create, replace(options, progress=advance))
    except Rejected as rejection:
        raise BadInput(rejection.message) from None
    except OperationalError as error:
        raise BadInput(f"Nothing was imported: the database is unavailable or full ({error}).") from None
    if job := ImportJob.objects.filter(pk=id).only("pk").first():
        click.echo(f"This import can be undone with: slamopolis undo-import {league} {job.short_id}", err=True)
    for line in _summary(report, league, dry_run):
        click.echo(line, err=True)
    if report.problem_count:
        failure = BadInput if report.unreadable else Fault
        raise failure(f"Nothing was imported, because of {counted(report.problem_count, 'problem')}.")


def _answers(column: list[str], columns: str | None, code: list[str], name: list[str], **others: Any) -> AllAnswers:
    def pairs(option: str, values: list[str]) -> dict[str, str]:
        if bad := [each for each in values if "=" not in each]:
            raise BadInput(f"--{option} takes two things with = between them, not {bad[0]!r}.")
        return {left.strip(): right.strip() for left, _, right in (each.rpartition("=") for each in values)}

    in_order = {f"#{at}": each.strip() or "ignore" for at, each in enumerate(columns.split(","), 1)} if columns else {}
    meanings = {key: each.lower() for key, each in (in_order | pairs("column", column)).items()}
    try:
        return msgspec.convert(
            others | {"columns": meanings, "codes": pairs("code", code), "names": pairs("name", name)}, AllAnswers
        )
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"An option cannot be used: {str(error).replace('`$.', '`').rstrip('.')}.") from None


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
    for sheet in report.sheets:
        yield from (f"Left out of {sheet.name}: {cause}" for cause in sheet.left_out)
        if sheet.games and (dry_run or "headings" in sheet.questions):
            yield f"{sheet.name} starts with:"
            yield from (f"  {game.words}" for game in sheet.games)
        if "encoding" in sheet.questions:
            yield from (f"  --encoding {encoding}: {names}" for encoding, names in sheet.readings.items())
    for pair in report.alike:
        similar = f"“{pair.new}” is similar to “{pair.other}”"
        yield f"Near-duplicate name: {similar}. If they are one person, merge them, or match them with --name."
    yield from (problem.message for problem in report.problems)
    if report.unlisted_problems:
        yield f"…and {counted(report.unlisted_problems, 'more problem')}."
    asked = [*(each.option for each in report.problems), *(each for sheet in report.sheets for each in sheet.questions)]
    yield from (f"Settle this with {USAGE[option]}." for option in dict.fromkeys(asked) if option)
    if "columns" in asked:
        yield f"A column can mean: {', '.join(each for group in MEANING_GROUPS.values() for each in group)}."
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
