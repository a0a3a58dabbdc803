"""One import from start to end. Games are checked and staged file by file, and published together."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.core.files import locks
from django.db import IntegrityError

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.likeness import alike
from games.leagues.models import League
from games.leagues.sections import Unloadable
from games.store.service import batch
from games.store.service.callers import Caller
from slamopolis.transfer import layout
from slamopolis.transfer.inbound import league as whole
from slamopolis.transfer.inbound import records
from slamopolis.transfer.inbound.attachments import Attachments
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.inbound.logs import Logs
from slamopolis.transfer.inbound.sources import Given, Kind, Source, gather, reporting
from slamopolis.transfer.report import MAX_LISTED, AlikeNames, ImportReport
from slamopolis.transfer.sheets.dates import DateOrder
from slamopolis.transfer.sheets.taking import Sheets


@dataclass(frozen=True)
class Wishes:
    dry_run: bool = False
    dates: DateOrder | None = None
    progress: Callable[[float], object] = lambda share: None
    # Called inside the transaction that publishes, so that what it notes is true exactly when the import is.
    published: Callable[[ImportReport], object] = lambda report: None


@contextmanager
def turn(wait: bool = True) -> Iterator[bool]:
    """Imports take turns. The system frees the lock when its holder dies, so a free lock means that none is running."""
    with (settings.DATA_DIR / "import.lock").open("ab") as file:
        yield locks.lock(file, locks.LOCK_EX if wait else locks.LOCK_EX | locks.LOCK_NB)


def require_importer(league: League, caller: Caller) -> None:
    """An organiser is a referee too, as the rulings that records and logs may hold demand."""
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can import.")
    caller.writing_to(league)


class _Rehearsed(Exception):
    """Takes back the transaction that would have published a dry run."""


def run_import(league: League, caller: Caller, given: Iterable[Given], wishes: Wishes) -> ImportReport:
    """Nothing is written if the report has a problem. A league that is not saved yet is made. Hold `turn` around it."""
    require_importer(league, caller)
    report = ImportReport()
    batch.discard_abandoned()
    _discard_unfinished_league()
    with ExitStack() as closing:
        sources = gather(given, report, closing)
        if created := not league.pk:
            league.pk = League.objects.create(slug=League.UNFINISHED, name=league.name).pk
            closing.callback(_discard_unfinished_league)
        # Whether a section fits shows only when it is loaded beside its games, so a dry run of one is a rehearsal.
        intake = Intake(league, caller, report, only_checking=wishes.dry_run and not sources[Kind.SECTION])
        if created:
            intake.last.append(lambda: League.unfinished().update(slug=league.slug))
        try:
            with suppress(_Rehearsed), intake.batch, Attachments(sources[Kind.ATTACHMENT]) as files:
                _Reading(intake, sources, files, wishes, created).read()
                _sum_up_players(intake)
                if intake.writing:
                    intake.last.append(partial(_conclude, report, wishes))
                    intake.publish()
        except (Unloadable, Rejected) as error:
            report.problem("conflict", str(error))
        except IntegrityError:
            report.problem("conflict", "Someone added one of these players or games meanwhile. Import them again.")
    return report


def _conclude(report: ImportReport, wishes: Wishes) -> None:
    if wishes.dry_run:
        raise _Rehearsed
    wishes.published(report)


def _discard_unfinished_league() -> None:
    """That of this import if it was not published, or of an earlier one that was killed."""
    for league in League.unfinished():
        batch.discard_staged(league=league)
        league.delete()


class _Reading:
    """Players with ids come first, so that a name in a record or a sheet finds them."""

    def __init__(
        self, intake: Intake, sources: dict[Kind, list[Source]], files: Attachments, wishes: Wishes, created: bool
    ) -> None:
        self.created = created  # the league was made for this import, so it takes an exported league's name
        self.intake, self.sources, self.files, self.wishes = intake, sources, files, wishes
        self.done, self.total = 0, sum(len(sources[kind]) for kind in Kind if kind is not Kind.ATTACHMENT)

    def read(self) -> None:
        intake, exports, found = self.intake, list[layout.LeagueFile](), []

        def take_league(source: Source) -> None:
            exports.append(whole.read_league(source))
            whole.take_league(intake, source, exports[-1], self.created)

        self._each(Kind.LEAGUE, take_league)
        logs = Logs(intake, self.sources[Kind.RECORD])
        self._each(Kind.LOG, logs.take)
        logs.settle()
        self._each(Kind.RECORD, lambda source: None if source.name in logs.copies else records.take(intake, source))
        self._each(Kind.SECTION, lambda source: found.append((source, *whole.read_section(source))))
        whole.take_sections(intake, found, self.files)
        copies = {digest for file in exports for digest in file.sheets.values()} if found else set()
        sheets = Sheets(intake, self.wishes.dates, copies, self._advance)
        self._each(Kind.SHEET, sheets.take)
        sheets.settle()
        for file in exports:
            whole.note_missing_games(intake, file)

    def _each(self, kind: Kind, take: Callable[[Source], object]) -> None:
        for source in self.sources[kind]:
            with reporting(source.name, self.intake.report):
                take(source)
            self.done += 1
            self._advance(0)

    def _advance(self, share_of_file: float) -> None:
        self.wishes.progress((self.done + share_of_file) / self.total)


def _sum_up_players(intake: Intake) -> None:
    people, report = intake.people, intake.report
    new = [player for player in people.new if not player.merged_into]
    if len(people.by_id) > layout.MAX_PLAYERS and new:
        report.problem("unreadable", f"An import can bring a league up to {layout.MAX_PLAYERS:,} players at most.")
        return
    report.players.new, report.players.already = len(new), len(people.met - {player.id for player in new})
    report.new_players = [player.name for player in new[:MAX_LISTED]]
    pairs = alike((each.name for each in new if not each.erased), (each.name for each in people.before))
    report.alike = [AlikeNames(*pair) for pair in pairs]
