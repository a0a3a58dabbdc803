from collections.abc import Callable
from typing import IO, cast
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message
from games.common import downloads
from games.engine.rejections import Rejected
from games.leagues.roles import Role
from slamopolis.tables.rows import TABLES
from slamopolis.transfer import jobs
from slamopolis.transfer.answers import ORDERS, AllAnswers
from slamopolis.transfer.export import ROWS, zip_download
from slamopolis.transfer.forms import SheetForm
from slamopolis.transfer.models import ImportJob, State
from slamopolis.transfer.report import counted, plural
from slamopolis.transfer.sheets import grid
from slamopolis.transfer.sheets.headers import KINDS, SheetKind
from slamopolis.transfer.undo import InUse, undo_import


@league_page(Role.ORGANISER)
def start(request: LeagueRequest) -> HttpResponse:
    error = None
    if request.method == "POST":
        files = [(file.name or "", cast(IO[bytes], file)) for file in request.FILES.getlist("files")]
        try:
            return redirect(jobs.start(request.league, request.caller, files))
        except Rejected as rejection:
            error = rejection.message
    context = {
        "error": error,
        "recent": request.league.imports.defer("findings", "added").order_by("-created_at")[: 2 * jobs.MAX_OPEN],
        "most_files": jobs.MAX_FILES,
        "most_megabytes": settings.MAX_UPLOAD // 2**20,
        "sheet_megabytes": grid.MAX_BYTES // 2**20,
        "sheet_rows": grid.MAX_ROWS,
    }
    return render(request, "transfer/import.html", context)


@league_page(Role.ORGANISER)
def preview(request: LeagueRequest, job: UUID) -> HttpResponse:
    found = get_object_or_404(request.league.imports, pk=job)
    tallies = report.tallies if (report := found.report) else {}
    sheets = report.sheets if report and found.state in (State.READY, State.FAILED) else []
    context = {
        "job": found,
        "report": report,
        "tallies": [(plural(thing), tally) for thing, tally in tallies.items()],
        "new": ", ".join(counted(tally.new, thing) for thing, tally in tallies.items() if tally.new),
        "forms": [SheetForm(sheet) for sheet in sheets],
        "matching": next((sheet.id for sheet in sheets if report and sheet.alike == report.alike), None),
        "faults": report.problem_count - report.question_count if report else 0,
    }
    return render(request, "transfer/job.html", context)


def _act(request: LeagueRequest, job: UUID, action: Callable[[ImportJob], None]) -> ImportJob:
    found = get_object_or_404(request.league.imports, pk=job)
    with refusal_as_message(request):
        action(found)
    return found


def _answers(request: LeagueRequest, job: ImportJob) -> AllAnswers:
    """A name is the same person in all the sheets."""
    sheets, names = {}, dict[str, str]()
    for sheet in report.sheets if (report := job.report) else ():
        if sheet.id in request.POST.getlist("sheet"):
            if not (form := SheetForm(sheet, request.POST)).is_valid():
                raise Rejected(
                    "bad_answer", " ".join(str(error) for errors in form.errors.values() for error in errors)
                )
            if form.answers.stated:
                sheets[sheet.id] = replace(form.answers, names={})
                names |= form.answers.names
    return AllAnswers(
        sheets=sheets, names=names, dates=next((order for order in ORDERS if order == request.POST.get("dates")), None)
    )


@league_page(Role.ORGANISER)
@require_POST
def confirm(request: LeagueRequest, job: UUID) -> HttpResponse:
    def confirm_what_was_shown(found: ImportJob) -> None:
        if found.state == State.READY and (answers := _answers(request, found)).sheets:
            jobs.check_again(found, request.caller, answers)
            messages.info(request, "You changed an answer, so look at the new preview and confirm again.")
        else:
            jobs.confirm(found, request.caller)

    return redirect(_act(request, job, confirm_what_was_shown))


@league_page(Role.ORGANISER)
@require_POST
def check_again(request: LeagueRequest, job: UUID) -> HttpResponse:
    return redirect(_act(request, job, lambda found: jobs.check_again(found, request.caller, _answers(request, found))))


@league_page(Role.ORGANISER)
@require_POST
def undo(request: LeagueRequest, job: UUID) -> HttpResponse:
    found = get_object_or_404(request.league.imports, pk=job)
    with refusal_as_message(request):
        try:
            undo_import(found, request.caller, anyway="anyway" in request.POST)
        except InUse as refusal:
            context = {
                "question": "Undo this import all the same?",
                "outcome": "Some of its games have been used since. Their disputes, rulings and sign-offs go with "
                "them, and their matches are left without a result.",
                "action": "Undo the import",
                "back": found.get_absolute_url(),
                "uses": refusal.uses,
            }
            return render(request, "transfer/undo.html", context)
    return redirect(found)


@league_page(Role.ORGANISER)
@require_POST
def discard(request: LeagueRequest, job: UUID) -> HttpResponse:
    _act(request, job, jobs.discard)
    return redirect("import", request.league.slug)


def kind_of(sheet: str) -> SheetKind:
    if sheet not in KINDS:
        raise Http404
    return KINDS[sheet]


@league_page(Role.ORGANISER)
def template(request: LeagueRequest, sheet: str) -> HttpResponse:
    return downloads.download(request, sheet, kind_of(sheet).columns, [])


@league_page(Role.ORGANISER)
def export(request: LeagueRequest) -> HttpResponse:
    return render(request, "transfer/export.html", {"sheets": KINDS.values(), "tables": TABLES.values()})


@league_page(Role.ORGANISER)
def export_zip(request: LeagueRequest) -> HttpResponseBase:
    return zip_download(request.league)


@league_page(Role.ORGANISER)
def export_sheet(request: LeagueRequest, sheet: str) -> HttpResponse:
    columns = kind_of(sheet).columns
    return downloads.download(request, f"{request.league.slug}-{sheet}", columns, ROWS[sheet](request.league))
