"""One sheet's rows under its header, and each cell as a name or a number. A bad cell is reported by row and column."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from openpyxl.utils import get_column_letter

from games.leagues.names import MAX_NAME, tidy
from slamopolis.transfer.answers import Outcome
from slamopolis.transfer.report import ImportReport, ProblemKind, quoted
from slamopolis.transfer.sheets.grid import Grid, Row, is_filled
from slamopolis.transfer.sheets.headers import Header, read_as, word
from slamopolis.transfer.sheets.workbook import UNSAVED

T = TypeVar("T")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_ERRORS = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!", "#ERROR!"}
TOTALS = ("total", "totals", "sum", "grandtotal", "subtotal", "average")
_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d{0,20})?(e[+-]?\d\d?)?", re.IGNORECASE)
_PLACE = re.compile(r"(?:[=tT]-?\s*)?(\d{1,3})(?:st|nd|rd|th)?=?", re.IGNORECASE)
_NOTHING = ("-", "–", "—", "--", "n/a", "na")
_SCORELINE = re.compile(
    r"(?:([a-z]+) ?)?\(?(\d{1,4}(?: ?(?:[-–—−:x/]|to|vs?\.?) ?\d{1,4}){1,5})\)?(?: ?\(?([a-z]+)\)?)?"
)
_OUTCOMES: dict[Outcome, str] = {
    "win": "w win won wins winner victory beat",
    "loss": "l loss lost lose loses loser",
    "draw": "d t draw drawn drew tie tied ½-½ 1/2-1/2 0.5-0.5 0,5-0,5 ½ ½:½",
}
_OUTCOME_OF = {each: outcome for outcome, words in _OUTCOMES.items() for each in words.split()}


class BadCell(ValueError):
    pass


@dataclass(slots=True)
class Line:
    """A row's filled cells, by column name. `block` changes at each empty row, heading and repeated header."""

    row: Row
    cells: dict[str, object]
    header: Header
    block: int

    @property
    def number(self) -> int:
        return self.row.number


class Sheet:
    """`rows` are those below the header."""

    def __init__(self, grid: Grid, header: Header, rows: list[Row], report: ImportReport) -> None:
        self.name, self.grid, self.header, self.rows, self.report = grid.name, grid, header, rows, report

    def lines(self) -> list[Line]:
        if not self.rows:
            self.report.note(f"{self.name} has a header and no rows.")
        return list(self._lines())

    def _lines(self) -> Iterator[Line]:
        header, places = self.header, self.header.places
        own = {word(cell) for cell in header.cells} - {""} | set(header.kind.columns)
        lead, block, above = min(places.values(), default=0), 0, 0
        for row in self.rows:
            block, above = block + (row.number != above + 1), row.number
            # Sheets pasted one below another, perhaps with their columns in another order.
            if word(row.at(lead)) in own and (again := self._header_again(row)):
                header, places, block = again, again.places, block + 1
                continue
            cells = {column: cell for column, at in places.items() if (cell := row.at(at)) is not None}
            if self._is_aside(row, cells):
                block += 1
            elif cells and self._fits(row, header):
                yield Line(row, cells, header, block)

    def _header_again(self, row: Row) -> Header | None:
        again = read_as(self.header.kind, row.cells)
        return None if again.missing else again

    def _is_aside(self, row: Row, cells: dict[str, object]) -> bool:
        """A heading between the rows, or a total below them."""
        if not cells or (row is not self.rows[-1] and all(column in cells for column in self.header.kind.required)):
            return False
        filled = [cell for cell in row.cells if is_filled(cell)]
        is_heading = len(filled) == 1 and is_filled(row.cells[0]) and not cells.keys() & {"player", "name"}
        return (is_heading or word(filled[0]) in TOTALS) and self._left_aside(row, filled[0])

    def _left_aside(self, row: Row, first: object) -> bool:
        self.report.note(f"{self.name}, row {row.number} ({quoted(first)}) was left out as a heading or total.")
        return True

    def _fits(self, row: Row, header: Header) -> bool:
        if not self.grid.separator or not any(map(is_filled, row.cells[len(header.cells) :])):
            return True
        self.report.problem(
            "unreadable",
            f"{self.name}, row {row.number}, column {get_column_letter(len(header.cells) + 1)}: the header has no such "
            f"column. Give it a heading, or put a cell that holds {self.grid.separator!r} in quotation marks.",
        )
        return False

    def at(self, line: Line, column: str) -> str:
        place, meaning = line.header.places.get(column), column.partition("#")[0]
        where = meaning if place is None else f"{get_column_letter(place + 1)} ({meaning})"
        return f"{self.name}, row {line.number}, column {where}"

    def problem(self, line: Line, column: str, cause: str, kind: ProblemKind = "unreadable") -> None:
        self.report.problem(kind, f"{self.at(line, column)}: {cause}")

    def read(self, line: Line, column: str, reader: Callable[[object], T]) -> T | None:
        """None for a cell that is empty or bad, which is reported unless it is just an optional one left empty."""
        if column not in line.cells:
            if column in self.header.kind.required:
                self.problem(line, column, "it is empty.")
            return None
        try:
            return self.value(line, column, reader)
        except BadCell as error:
            self.problem(line, column, str(error))
            return None

    def value(self, line: Line, column: str, reader: Callable[[object], T]) -> T:
        if line.cells[column] == UNSAVED and column in line.header.found:
            cell = f"{get_column_letter(line.header.places[column] + 1)}{line.number}"
            raise BadCell(
                f"the cell {cell} has a formula with no saved value. Open the file in a spreadsheet and save it."
            )
        return reader(line.cells[column])


def shown(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    written = "" if cell is None else str(cell)
    return (written if written.isascii() else written.translate(_INVISIBLE)).strip()


def text(cell: object) -> str:
    if (written := shown(cell)) in _ERRORS:
        raise BadCell(f"it holds the spreadsheet's error {written}. Type the value in.")
    return written


def code(cell: object) -> str:
    """A result as it is compared with the codes that are known."""
    return "".join(shown(cell).casefold().replace("–", "-").split())[:MAX_NAME]


def is_nothing(cell: object) -> bool:
    return code(cell) in _NOTHING


def outcome(cell: object) -> Outcome | None:
    return _OUTCOME_OF.get(code(cell))


def scoreline(cell: object) -> tuple[list[int], str] | None:
    """The scores in "9-4" or "W 9-4", and the word beside them."""
    found = _SCORELINE.fullmatch(" ".join(shown(cell).lstrip("'").casefold().split()))
    return ([int(each) for each in re.findall(r"\d+", found[2])], found[1] or found[3] or "") if found else None


def is_scoreline(cell: object) -> bool:
    found = scoreline(cell)
    return found is not None and (len(found[0]) == 2 or ("/" not in shown(cell) and max(found[0]) < 1900))


def several_names(cell: object) -> list[str]:
    return [name for name in map(str.strip, re.split(r"[,;\n]| (?:vs?\.?|versus|-|–) ", shown(cell))) if name]


def is_number(cell: object) -> bool:
    return bool(_NUMBER.fullmatch(shown(cell).replace(",", ".").replace("−", "-")))


def number(cell: object) -> float:
    """A figure that only ranks the players, and so may be any number."""
    plain = "".join(text(cell).split()).replace("−", "-")
    plain = plain.replace(",", "" if re.fullmatch(r"[+-]?\d{1,3}(,\d{3})+(\.\d*)?", plain) else ".")
    if not _NUMBER.fullmatch(plain):
        raise BadCell(f"{quoted(cell)} is not a number.")
    return float(plain)


@lru_cache(2**15, typed=True)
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


@lru_cache(4096, typed=True)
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
