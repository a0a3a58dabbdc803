"""Hands each sheet of each file to its reader."""

from collections.abc import Callable

from slamopolis.transfer import layout
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.inbound.sources import Source, reporting
from slamopolis.transfer.report import BadFile
from slamopolis.transfer.sheets import grid, roster
from slamopolis.transfer.sheets.catalogue import Catalogue
from slamopolis.transfer.sheets.cells import Sheet
from slamopolis.transfer.sheets.dates import DateOrder
from slamopolis.transfer.sheets.headers import KAPS, RESULTS, ROSTER, TUBES, NoHeader
from slamopolis.transfer.sheets.results import Results


class Sheets:
    """`copies` are the digests of sheets to pass over. Tube lists wait for `settle`, as their Kaps may come later."""

    def __init__(
        self, intake: Intake, order: DateOrder | None, copies: set[str], progress: Callable[[float], None]
    ) -> None:
        self.intake, self._copies = intake, copies
        self._results, self._catalogue = Results(intake, order, progress), Catalogue(intake)
        self._tube_lists: list[Sheet] = []

    def take(self, source: Source) -> None:
        content = source.read(grid.MAX_BYTES)
        if layout.digest(content) in self._copies:
            return
        sheets = self._sheets(source.name, content)
        for sheet in sheets:
            if sheet.header.kind is ROSTER:
                roster.take(self.intake, sheet)
            elif sheet.header.kind is KAPS:
                self._catalogue.take_kaps(sheet)
            elif sheet.header.kind is TUBES:
                self._tube_lists.append(sheet)
        if results := [sheet for sheet in sheets if sheet.header.kind is RESULTS]:
            self._results.take(results)

    def settle(self) -> None:
        for sheet in self._tube_lists:
            self._catalogue.take_tubes(sheet)

    def _sheets(self, name: str, content: bytes) -> list[Sheet]:
        """A workbook may have notes and summaries beside its sheets, which are passed over aloud."""
        report, sheets, others = self.intake.report, [], {}
        if not (grids := [each for each in grid.read_grids(name, content) if each.rows]):
            raise BadFile("is empty.")
        for each in grids:
            with reporting(each.name, report):
                try:
                    sheets.append(Sheet(each, report))
                except NoHeader as error:
                    others[each.name] = error
        for title, reason in others.items():
            if sheets and not reason.nearly:
                report.note(f"{title} was left out: it is none of the four sheets.")
            else:
                report.problem("unreadable", f"{title} {reason}")
        return sheets
