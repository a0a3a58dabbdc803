"""One import from start to end. Games are checked and staged file by file, and published together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files import locks
from django.db import IntegrityError
from msgspec import to_builtins

from games.catalogue.models import Tube
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.likeness import alike
from games.leagues.models import League
from games.leagues.names import tidy
from games.leagues.sections import Unloadable
from games.store.service import batch
from games.store.service.callers import Caller
from slamopolis.transfer import layout, league_files
from slamopolis.transfer.answers import AllAnswers
from slamopolis.transfer.game_files import Logs, import_record
from slamopolis.transfer.league_files import Attachments
from slamopolis.transfer.models import Added, ImportJob, State
from slamopolis.transfer.report import MAX_LISTED, AlikeNames, ImportReport, printable
from slamopolis.transfer.sheets.reading import Sheets
from slamopolis.transfer.sources import InputPath, Kind, Source, Sources, gather, reporting
from slamopolis.transfer.state import ImportState

T = TypeVar("T")


@dataclass(frozen=True)
class ImportOptions:
    dry_run: bool = False
    answers: AllAnswers = field(default_factory=AllAnswers)
    id: UUID | None = None  # of its `ImportJob`, which is made if there is none
    progress: Callable[[float], object] = lambda share: None
    # Called inside the transaction that publishes, so that what it writes stands or falls with the import.
    published: Callable[[ImportReport], object] = lambda report: None


@contextmanager
def import_lock(wait: bool = True) -> Iterator[bool]:
    """One import at a time. The system frees the lock when its holder dies."""
    with (settings.DATA_DIR / "import.lock").open("ab") as file:
        yield locks.lock(file, locks.LOCK_EX if wait else locks.LOCK_EX | locks.LOCK_NB)


def require_importer(league: League, caller: Caller) -> None:
    """An organiser is a referee too, as the rulings that records and logs may hold demand."""
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can import.")
    caller.writing_to(league)


class _DryRunDone(Exception):
    """Takes back the transaction that would have published a dry run."""


def _roll_back(report: ImportReport) -> None:
    raise _DryRunDone


def run_import(league: League, caller: Caller, paths: Sequence[InputPath], options: ImportOptions) -> ImportReport:
    """Writes nothing if the report has a problem. Makes a league that is not saved yet. Hold `import_lock`."""
    require_importer(league, caller)
    report = ImportReport()
    batch.discard_abandoned()
    _discard_unfinished_league()
    with ExitStack() as closing:
        sources = gather(paths, report, closing)
        if created := not league.pk:
            league.pk = League.objects.create(slug=League.UNFINISHED, name=league.name).pk
            closing.callback(_discard_unfinished_league)
        # Whether a section fits shows only when it is loaded beside its games, so a dry run loads it and rolls back.
        state = ImportState(
            league,
            caller,
            report,
            only_checking=options.dry_run and not sources[Kind.SECTION],
            id=options.id or uuid4(),
        )
        if created:
            state.final_writes.append(lambda: League.unfinished().update(slug=league.slug))
        try:
            with suppress(_DryRunDone), state.batch, Attachments(sources[Kind.ATTACHMENT]) as files:
                _read_all(state, sources, files, options, created)
                if state.writing:
                    _record_additions(state, paths)
                    state.final_writes.append(partial(_roll_back if options.dry_run else options.published, report))
                    state.publish()
        except (Unloadable, Rejected) as error:
            report.problem("conflict", str(error))
        except IntegrityError:
            report.problem("conflict", "Someone added one of these players or games meanwhile. Import them again.")
    return report


def _discard_unfinished_league() -> None:
    """That of this import if it was not published, or of an earlier one that was killed."""
    for league in League.unfinished():
        batch.discard_staged(league=league)
        league.delete()


def _read_all(state: ImportState, sources: Sources, files: Attachments, options: ImportOptions, created: bool) -> None:
    """Players with ids come first, so that a name in a record or a sheet finds them."""
    done, total = 0, sum(len(sources[kind]) for kind in Kind if kind is not Kind.ATTACHMENT)

    def read_each(kind: Kind, read: Callable[[Source], T]) -> list[T]:
        nonlocal done
        results = []
        for source in sources[kind]:
            with reporting(source.name, state.report):
                results.append(read(source))
            done += 1
            options.progress(done / total)
        return results

    exports = read_each(Kind.LEAGUE, partial(league_files.import_league, state, created=created))
    logs = Logs(state, sources[Kind.RECORD])
    read_each(Kind.LOG, logs.read)
    logs.finish()
    read_each(Kind.RECORD, lambda source: None if source.name in logs.copies else import_record(state, source))
    sections = read_each(Kind.SECTION, league_files.read_section)
    league_files.import_sections(state, sections, files)
    copies = {digest for file in exports for digest in file.sheets.values()} if sections else set()
    sheets = Sheets(state, options.answers, copies, lambda share: options.progress((done + share) / total))
    read_each(Kind.SHEET, sheets.read)
    sheets.finish()
    for file in exports:
        league_files.note_missing_games(state, file)
    _count_players(state)
    sheets.add_previews()


def _record_additions(state: ImportState, paths: Sequence[InputPath]) -> None:
    league, games = state.league, state.existing.by_uuid.values()
    added = Added(
        players={player.pk for player in state.people.new},
        emails={player.pk: layout.digest(player.email.encode()) for player in state.addressed},
        versions={game.uuid: game.version for game in games if not game.pk and game.version > 1},
    )
    before: list[set[UUID]] = []

    def ids() -> list[set[UUID]]:
        things = league.seasons, league.kaps, Tube.objects.filter(player__league=league)
        return [set(each.values_list("pk", flat=True)) for each in things]

    def record() -> None:
        added.seasons, added.kaps, added.tubes = (now - then for now, then in zip(ids(), before, strict=True))
        anything = state.report.games.new or added != Added()
        done = {"state": State.DONE, "progress": 1, "findings": to_builtins(state.report)}
        done["added"] = to_builtins(added) if anything else None
        if not ImportJob.objects.filter(pk=state.id).update(**done) and anything:
            names = [printable(tidy(Path(each.name).name or each.name))[-200:] for each in paths]
            ImportJob.objects.create(pk=state.id, league=league, names=names, **done)

    state.final_writes.insert(0, lambda: before.extend(ids()))
    state.final_writes.append(record)


def _count_players(state: ImportState) -> None:
    people, report = state.people, state.report
    new = [player for player in people.new if not player.merged_into]
    if len(people.by_id) > layout.MAX_PLAYERS and new:
        report.problem("unreadable", f"An import can bring a league up to {layout.MAX_PLAYERS:,} players at most.")
        return
    report.players.new, report.players.already = len(new), len(people.met - {player.id for player in new})
    report.new_players = [player.name for player in new[:MAX_LISTED]]
    pairs = alike((each.name for each in new if not each.erased), (each.name for each in people.before))
    report.alike = [AlikeNames(*pair) for pair in pairs]
