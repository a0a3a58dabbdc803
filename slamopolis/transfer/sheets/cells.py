"""One sheet's rows under its header, and each cell as a name or a number. A bad cell is reported by row and column."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import TypeVar

from openpyxl.utils import get_column_letter

from games.leagues.names import MAX_NAME, tidy
from slamopolis.transfer.report import ImportReport, ProblemKind, quoted
from slamopolis.transfer.sheets.grid import Grid, Row, is_filled
from slamopolis.transfer.sheets.headers import Header, find_header, read_as, word

T = TypeVar("T")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_ERRORS = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!", "#ERROR!"}
_TOTALS = ("total", "totals", "sum", "grandtotal", "subtotal")
_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d{0,20})?(e[+-]?\d\d?)?", re.IGNORECASE)
_PLACE = re.compile(r"(?:[=tT]-?\s*)?(\d{1,3})(?:st|nd|rd|th)?=?", re.IGNORECASE)


class BadCell(ValueError):
    pass


@dataclass(slots=True)
class Line:
    """A row's filled cells, by column name."""

    number: int
    cells: dict[str, object]
    header: Header


class Sheet:
    def __init__(self, grid: Grid, report: ImportReport) -> None:
        self.name, self.epoch, self.report, self._separator = grid.name, grid.epoch, report, grid.separator
        start, self.header = find_header(grid.rows)
        self._rows = grid.rows[start + 1 :]
        for column, name in self.header.synonyms.items():
            report.note(f"{self.name}: the column {quoted(name)} was read as {column}.")

    def lines(self) -> list[Line]:
        lines = list(self._lines())
        if not self._rows:
            self.report.note(f"{self.name} has a header and no rows.")
        return lines

    def _lines(self) -> Iterator[Line]:
        header, places = self.header, self.header.places
        first = header.kind.required[0]
        own = {word(header.cells[place]) for place in places.values()} | set(header.kind.columns)
        for row in self._rows:
            cells = {
                column: cell
                for column, at in places.items()
                if at < len(row.cells) and is_filled(cell := row.cells[at])
            }
            lead = cells.get(first)
            if isinstance(lead, str) and not lead.isdigit() and word(lead) in own:
                again = read_as(header.kind, row.cells)
                if not again.missing:  # sheets pasted one below another, perhaps with their columns in another order
                    header, places = again, again.places
                    continue
            if cells and not self._is_aside(row, cells) and self._fits(row, header):
                yield Line(row.number, cells, header)

    def _is_aside(self, row: Row, cells: dict[str, object]) -> bool:
        """A heading between the rows, or a total below them."""
        if row is not self._rows[-1] and all(column in cells for column in self.header.kind.required):
            return False
        filled = [cell for cell in row.cells if is_filled(cell)]
        is_heading = len(filled) == 1 and is_filled(row.cells[0]) and not cells.keys() & {"player", "name"}
        if aside := is_heading or word(filled[0]) in _TOTALS:
            self.report.note(f"{self.name}, row {row.number} ({quoted(filled[0])}) was left out as a heading or total.")
        return aside

    def _fits(self, row: Row, header: Header) -> bool:
        if not self._separator or not any(map(is_filled, row.cells[len(header.cells) :])):
            return True
        self.report.problem(
            "unreadable",
            f"{self.name}, row {row.number}, column {get_column_letter(len(header.cells) + 1)}: the header has no such "
            f"column. Give it a heading, or put a cell that holds {self._separator!r} in quotation marks.",
        )
        return False

    def problem(self, line: Line, column: str, cause: str, kind: ProblemKind = "unreadable") -> None:
        place = line.header.places.get(column)
        where = column if place is None else f"{get_column_letter(place + 1)} ({column})"
        self.report.problem(kind, f"{self.name}, row {line.number}, column {where}: {cause}")

    def read(self, line: Line, column: str, reader: Callable[[object], T]) -> T | None:
        """None for a cell that is empty or bad, which is reported unless it is just an optional one left empty."""
        if column not in line.cells:
            if column in self.header.kind.required:
                self.problem(line, column, "it is empty.")
            return None
        try:
            return reader(line.cells[column])
        except BadCell as error:
            self.problem(line, column, str(error))
            return None


def text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    written = str(cell).translate(_INVISIBLE).strip()
    if written in _ERRORS:
        raise BadCell(f"it holds the spreadsheet's error {written}. Type the value in.")
    return written


def name(cell: object) -> str:
    if isinstance(cell, date | time):
        raise BadCell(
            f"the spreadsheet has turned this name into a date ({cell}). Format it as text and type it again."
        )
    written = text(cell)
    if re.search(r"[\r\n].*[,;\t]|[,;\t].*[\r\n]", written):
        raise BadCell(f"{quoted(written)} runs over several rows. Look for a stray quotation mark.")
    if not 0 < len(written := tidy(written)) <= MAX_NAME:
        raise BadCell(f"a name has 1 to {MAX_NAME} characters.")
    return written


def whole(cell: object) -> int:
    written = text(round(cell, 9) if isinstance(cell, float) else cell)
    plain = re.sub(r"(?<=\d)\s(?=\d{3}$)", "", written).replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(plain) or (number := Decimal(plain)) != int(number):
        raise BadCell(f"{quoted(written)} is not a whole number.")
    return int(number)


def score(cell: object) -> int:
    """The one figure that can pass a thousand, so that 1.000 may be either."""
    if found := re.fullmatch(r"([12])[.,](\d{3})", written := text(cell)):
        raise BadCell(
            f"{quoted(written)} is ambiguous. Write it with no separator, as {found[1]}{found[2]} or {found[1]}."
        )
    return whole(cell)


def place(cell: object) -> int:
    found = _PLACE.fullmatch(text(cell))
    return int(found[1]) if found else whole(cell)


def label(cell: object) -> str:
    """A game's number or name, the same however a spreadsheet dresses a number."""
    if not 0 < len(written := tidy(text(cell))) <= MAX_NAME:
        raise BadCell(f"a game's number or name has 1 to {MAX_NAME} characters.")
    with suppress(BadCell):
        return written if re.fullmatch(r"\d+[.,]\d{3}|\d+[eE]\d+", written) else str(whole(written))
    return written
