"""Imports by page or API. The request stores the files and queues a job."""

import logging
import shutil
import time
from collections.abc import Callable, Sequence
from typing import IO, Any
from uuid import UUID

import msgspec
from django.db import transaction

from games.common import outbox
from games.common.models import Job
from games.engine.log.entries import Actor
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import tidy
from games.leagues.roles import Role
from games.store.service.callers import Caller
from slamopolis.transfer.answers import AllAnswers
from slamopolis.transfer.importing import ImportOptions, import_lock, require_importer, run_import
from slamopolis.transfer.models import WORKING, ImportJob, State
from slamopolis.transfer.report import ImportReport
from slamopolis.transfer.sources import InputPath

MAX_FILES = 100  # as many as Django takes in one request
MAX_OPEN = 10
MAX_ATTEMPTS = 3
KEPT_DAYS = 7
PROGRESS_EVERY = 0.4  # seconds
LOOK_AGAIN = 2

log = logging.getLogger(__name__)


def start(
    league: League,
    caller: Caller,
    files: Sequence[tuple[str, IO[bytes]]],
    answers: AllAnswers | None = None,
    confirmed: bool = False,
) -> ImportJob:
    require_importer(league, caller)
    if not 0 < len(files) <= MAX_FILES:
        raise Rejected("bad_files", f"Choose from 1 to {MAX_FILES} files. Put more than that in a zip.")
    _make_room(league)
    job = ImportJob(league=league, by=_id_of(caller), names=[tidy(name)[-200:] or "file" for name, _ in files])
    job.answers = msgspec.to_builtins(answers or {})
    job.state = State.IMPORTING if confirmed else State.CHECKING
    try:
        job.folder.mkdir(mode=0o700, parents=True)
        for index, (_, file) in enumerate(files):
            with (job.folder / str(index)).open("wb") as kept:
                shutil.copyfileobj(file, kept)
        with transaction.atomic():
            job.save()
            import_files.enqueue([job.pk])
            delete_upload.enqueue([job.pk], delay=KEPT_DAYS * 24 * 3600)
    except BaseException as error:
        shutil.rmtree(job.folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise Rejected("not_stored", f"The server could not store the files: {error.strerror}.") from None
        raise
    return job


def _make_room(league: League) -> None:
    """A failed import keeps its files, to be checked again, until newer ones need the room."""
    failed = league.imports.filter(state=State.FAILED).order_by("-created_at")
    league.imports.filter(pk__in=list(failed.values_list("pk", flat=True)[MAX_OPEN:])).delete()
    if league.imports.exclude(state__in=(State.DONE, State.UNDONE, State.FAILED)).count() >= MAX_OPEN:
        raise Rejected("too_many_imports", f"{MAX_OPEN} imports are waiting already. Confirm or discard one first.")


def _id_of(caller: Caller) -> UUID | None:
    return caller.actor.id if caller.actor else None


def confirm(job: ImportJob, caller: Caller) -> None:
    """Confirming twice is harmless."""
    _requeue(job, caller, [State.READY], state=State.IMPORTING, by=_id_of(caller))
    if job.state not in (State.IMPORTING, State.DONE):
        raise Rejected("not_ready", "Only an import that has been checked, and has no problem, can be confirmed.")


def check_again(job: ImportJob, caller: Caller, answers: AllAnswers) -> None:
    """The answers add to those given before."""
    both = msgspec.to_builtins(job.given.updated(answers))
    _requeue(job, caller, [State.READY, State.FAILED], state=State.CHECKING, answers=both)
    if job.state != State.CHECKING:
        raise Rejected("already_confirmed", "That import has been confirmed already.")


@transaction.atomic
def _requeue(job: ImportJob, caller: Caller, states: list[State], **changes: Any) -> None:
    require_importer(job.league, caller)
    if job.league.imports.filter(pk=job.pk, state__in=states).update(progress=0, **changes):
        import_files.enqueue([job.pk])
    job.refresh_from_db()


def discard(job: ImportJob) -> None:
    if not job.league.imports.filter(pk=job.pk).exclude(state=State.IMPORTING).delete()[0]:
        raise Rejected("importing", "That import is being written, and can no longer be stopped.")


@outbox.kind("Deleting uploads after a week", outbox.Priority.LOW)
def delete_upload(job: Job) -> float | None:
    """An import that can be undone stays. Its files are gone already."""
    upload = ImportJob.objects.filter(pk=job.key, added__isnull=True)
    upload.exclude(state__in=WORKING).delete()
    return outbox.SLOWEST_RETRY if upload.exists() else None


@outbox.kind("Checking and importing files")
def import_files(job: Job) -> float | None:
    """An import may outlast its lease, so it is the imports' lock that keeps a second worker out."""
    with import_lock(wait=False) as ours:
        if ours and (upload := ImportJob.objects.filter(pk=job.key, state__in=WORKING).first()):
            _work(upload, job.attempts)
    return None if ours else LOOK_AGAIN


def _work(job: ImportJob, attempt: int) -> None:
    """After a killed worker it simply starts over: nothing was published."""
    row, dry_run = ImportJob.objects.filter(pk=job.pk, state=job.state), job.state == State.CHECKING

    options = ImportOptions(dry_run, job.given, job.pk, _throttled(lambda share: row.update(progress=share)))
    report = _attempt(job, options, attempt)
    if report.problem_count or dry_run:
        state = State.FAILED if report.problem_count else State.READY
        row.update(state=state, progress=1, findings=msgspec.to_builtins(report))
    else:
        shutil.rmtree(job.folder, ignore_errors=True)


def _attempt(job: ImportJob, options: ImportOptions, attempt: int) -> ImportReport:
    paths = [InputPath(name, job.folder / str(index)) for index, name in enumerate(job.names)]
    try:
        if attempt > MAX_ATTEMPTS:
            raise Rejected("interrupted", f"The import was cut short {MAX_ATTEMPTS} times. Try fewer files at once.")
        return run_import(job.league, Caller(Role.ORGANISER, Actor("import", job.by)), paths, options)
    except Rejected as rejection:
        message = rejection.message
    except outbox.DATABASE_AWAY:
        raise
    except Exception:
        log.exception("Import %s failed", job.pk)
        message = "The import met a fault in Slamopolis itself. The server's log has the details."
    report = ImportReport()
    report.problem("unreadable", message)
    return report


def _throttled(report: Callable[[float], object]) -> Callable[[float], None]:
    due = 0.0

    def throttled(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            report(share)
            due = time.monotonic() + PROGRESS_EVERY

    return throttled
