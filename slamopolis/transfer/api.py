"""Importing, and exporting a league or one of its sheets."""

from datetime import datetime
from io import BytesIO
from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.api.endpoints import Download, Endpoint, Paged, Paging, operation
from games.common import downloads
from games.leagues.roles import Role
from slamopolis.transfer import jobs
from slamopolis.transfer.answers import AllAnswers
from slamopolis.transfer.export import ROWS, zip_download
from slamopolis.transfer.models import ImportJob
from slamopolis.transfer.report import ImportReport
from slamopolis.transfer.sheets.headers import KINDS
from slamopolis.transfer.undo import undo_import


class ImportFile(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=200)]
    content: bytes


class ImportAsked(AllAnswers, kw_only=True):
    """With `confirm`, the files are imported without waiting at a preview."""

    files: Annotated[list[ImportFile], Meta(min_length=1, max_length=jobs.MAX_FILES)]
    confirm: bool = False


class UndoAsked(Struct, forbid_unknown_fields=True):
    """With `anyway`, it goes ahead though some of the games have been used since."""

    anyway: bool = False


class ImportListed(Struct):
    """`progress` runs from 0 to 1, once while checking and again while importing."""

    id: UUID
    state: str
    progress: float
    files: list[str]
    created_at: datetime
    report: ImportReport | None


class ImportFilters(Paging):
    state: Literal["checking", "ready", "importing", "done", "failed", "undone"] | None = None


class SheetAsked(Struct):
    sheet: Literal["results", "kaps", "tubes", "roster"]
    kind: Literal["csv", "xlsx"] = "csv"


def listed(job: ImportJob) -> ImportListed:
    return ImportListed(job.id, job.state, job.progress, job.names, job.created_at, None if job.working else job.report)


class Imports(Endpoint):
    @operation(Role.ORGANISER, query=ImportFilters, answer=Paged[ImportListed], name="imports_list")
    def get(self, query: ImportFilters) -> Paged[ImportListed]:
        """The imports of the last week and those that can be undone, latest first."""
        imports = self.league.imports.filter(state=query.state) if query.state else self.league.imports.all()
        return self.paged(imports.defer("added"), query, listed, "-created_at")

    @operation(Role.ORGANISER, body=ImportAsked, answer=ImportListed, status=202, name="imports_create")
    def post(self, body: ImportAsked) -> ImportListed:
        """Hand records, logs, sheets or zips of them to the worker. Read the import until it stops working."""
        files = [(file.name, BytesIO(file.content)) for file in body.files]
        return listed(jobs.start(self.league, self.caller, files, AllAnswers().updated(body), body.confirm))


class OneImport(Endpoint):
    @operation(Role.ORGANISER, answer=ImportListed, name="import_read")
    def get(self, job: UUID) -> ImportListed:
        """An import's state, progress and report."""
        return listed(get_object_or_404(self.league.imports, pk=job))

    @operation(Role.ORGANISER, body=AllAnswers, answer=ImportListed, status=202, name="import_check_again")
    def patch(self, job: UUID, body: AllAnswers) -> ImportListed:
        """Check the files again, with these answers added to those given before."""
        found = get_object_or_404(self.league.imports, pk=job)
        jobs.check_again(found, self.caller, body)
        return listed(found)

    @operation(Role.ORGANISER, status=204, name="import_discard")
    def delete(self, job: UUID) -> None:
        """Forget an import and its files. What it has imported stays, and can no longer be undone."""
        jobs.discard(get_object_or_404(self.league.imports, pk=job))


class ImportConfirmation(Endpoint):
    @operation(Role.ORGANISER, answer=ImportListed, status=202, name="import_confirm")
    def post(self, job: UUID) -> ImportListed:
        """Import files that are `ready`."""
        found = get_object_or_404(self.league.imports, pk=job)
        jobs.confirm(found, self.caller)
        return listed(found)


class ImportUndoing(Endpoint):
    @operation(Role.ORGANISER, body=UndoAsked, answer=ImportListed, name="import_undo")
    def post(self, job: UUID, body: UndoAsked) -> ImportListed:
        """Take out what an import added. Refused with `games_in_use` if any of its games has been used since."""
        found = get_object_or_404(self.league.imports, pk=job)
        undo_import(found, self.caller, body.anyway)
        return listed(found)


class LeagueExport(Download):
    @operation(Role.ORGANISER, files=["application/zip"], name="export_league")
    def get(self) -> HttpResponseBase:
        """Everything that the league has, as a zip that imports into another installation."""
        return zip_download(self.league)


class SheetExport(Download):
    @operation(
        Role.ORGANISER, query=SheetAsked, files=["text/csv", downloads.CONTENT_TYPES["xlsx"]], name="export_sheet"
    )
    def get(self, query: SheetAsked) -> HttpResponseBase:
        """One of the four sheets, in the form in which it imports."""
        rows = ROWS[query.sheet](self.league)
        return downloads.download_as(query.kind, f"{self.league.slug}-{query.sheet}", KINDS[query.sheet].columns, rows)
