"""Hands each sheet of each file to its reader, and reads the roster itself."""

from collections.abc import Callable

from games.leagues.models import Player, is_email
from slamopolis.transfer import layout
from slamopolis.transfer.report import BadFile, quoted
from slamopolis.transfer.sheets import cells, grid
from slamopolis.transfer.sheets.catalogue import Catalogue
from slamopolis.transfer.sheets.cells import BadCell, Sheet
from slamopolis.transfer.sheets.dates import DateOrder
from slamopolis.transfer.sheets.headers import KAPS, RESULTS, ROSTER, TUBES, NoHeader
from slamopolis.transfer.sheets.results import Results
from slamopolis.transfer.sources import Source, reporting
from slamopolis.transfer.state import ImportState


class Sheets:
    """`copies` are the digests of sheets to pass over. Tube lists wait for `finish`, as their Kaps may come later."""

    def __init__(
        self, state: ImportState, order: DateOrder | None, copies: set[str], progress: Callable[[float], object]
    ) -> None:
        self.state, self._copies = state, copies
        self._results, self._catalogue = Results(state, order, progress), Catalogue(state)
        self._tube_lists: list[Sheet] = []

    def read(self, source: Source) -> None:
        content = source.read(grid.MAX_BYTES)
        if layout.digest(content) in self._copies:
            return
        sheets = self._sheets(source.name, content)
        for sheet in sheets:
            if sheet.header.kind is ROSTER:
                _read_roster(self.state, sheet)
            elif sheet.header.kind is KAPS:
                self._catalogue.take_kaps(sheet)
            elif sheet.header.kind is TUBES:
                self._tube_lists.append(sheet)
        if results := [sheet for sheet in sheets if sheet.header.kind is RESULTS]:
            self._results.take(results)

    def finish(self) -> None:
        for sheet in self._tube_lists:
            self._catalogue.take_tubes(sheet)

    def _sheets(self, name: str, content: bytes) -> list[Sheet]:
        """A workbook may have notes and summaries beside its sheets, which are passed over aloud."""
        report, sheets, others = self.state.report, [], {}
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


def _read_roster(state: ImportState, sheet: Sheet) -> None:
    addressed = []
    for line in sheet.lines():
        name, email = sheet.read(line, "name", cells.name), sheet.read(line, "email", _email)
        player = state.people.player(name) if name else None
        if not player or not email or player.erased:
            continue
        if not player.email:
            player.email = email
            addressed.append(player)
            state.report.emails.new += 1
        elif player.email.casefold() == email.casefold():
            state.report.emails.already += 1
        else:
            cause = f"{quoted(email)} conflicts with {quoted(player.email)}, which {player} already has."
            sheet.problem(line, "email", f"{cause} Empty the cell, or change the address on their page.", "conflict")
    state.final_writes.append(
        lambda: Player.objects.filter(erased=False).bulk_update(addressed, ["email"], batch_size=500)
    )


def _email(cell: object) -> str:
    address = cells.text(cell).removeprefix("mailto:")
    if not is_email(address):
        raise BadCell(f"{quoted(address)} is not an e-mail address. Correct it, or empty the cell.")
    return address
