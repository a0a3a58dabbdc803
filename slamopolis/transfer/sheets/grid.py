"""A file's bytes as rows of cells: CSV with any of the usual separators, or each worksheet of an xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from typing import NamedTuple

from bs4.dammit import UnicodeDammit
from openpyxl import load_workbook
from openpyxl.utils.datetime import WINDOWS_EPOCH

from games.common.downloads import restored
from slamopolis.transfer.report import BadFile
from slamopolis.transfer.sheets.headers import HEADER_WITHIN, likeness_to_header
from slamopolis.transfer.sources import ZIP_MAGIC, check_zip

MAX_BYTES = 16 * 2**20
MAX_UNPACKED = 96 * 2**20
MAX_PARTS = 2000
MAX_ROWS = 200_000
MAX_COLUMNS = 200
EXCELS_ROWS = 2**20

_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
ENCODINGS = ["utf-8", "windows-1252"]
_MARKED = ["utf-16le", "utf-16be"]  # known by their byte-order mark
_SAVE_AS = "Save it as .xlsx or CSV, and import that."
_TOO_MANY_ROWS = f"has more than the limit of {MAX_ROWS:,} rows. Split it into several files."
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_END = "\0"  # a line after the last, which only a quotation mark that is never closed can swallow

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no values


class Row(NamedTuple):
    number: int
    cells: Sequence[object]


@dataclass
class Grid:
    """Empty rows are left out. `separator` is None for a worksheet."""

    name: str
    rows: list[Row]
    separator: str | None = None
    epoch: datetime = WINDOWS_EPOCH


def read_grids(name: str, content: bytes) -> list[Grid]:
    if len(content) > MAX_BYTES:
        raise BadFile(f"is larger than the limit of {MAX_BYTES // 2**20} MB for a sheet.")
    if content.startswith(_OLE_MAGIC):
        raise BadFile(f"is an old .xls workbook, or has a password. {_SAVE_AS}")
    if not content.startswith(ZIP_MAGIC):
        return [_read_csv(name, content)]
    try:
        return _read_workbook(name, content)
    except BadFile:
        raise
    except Exception:  # openpyxl passes on whatever zipfile, the XML parser and its own checks raise
        raise BadFile(f"is a damaged workbook, or not one at all. {_SAVE_AS}") from None


def _read_csv(name: str, content: bytes) -> Grid:
    # Tried in order, not by likelihood, which takes a short UTF-8 sheet with one Chinese name for Windows-1252.
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    if (text := decoded.unicode_markup) is None or decoded.original_encoding not in ENCODINGS + _MARKED or "\0" in text:
        raise BadFile("is not a record, a log or a sheet. Save a sheet as .xlsx or as CSV in UTF-8.")
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[stated.end() :], stated[1]
    else:
        # A tab comes first: where the header is one cell, it is the separator that cuts no name in two.
        separator = max("\t,;|", key=lambda each: _fit(text[: 2**16], each))
    return Grid(name, _filled(_csv_rows(text, separator)), separator)


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _fit(text: str, separator: str) -> tuple[int, int]:
    rows = islice(filter(any, _reader(io.StringIO(text, newline=""), separator)), HEADER_WITHIN)
    return max(((likeness_to_header(row), len(row)) for row in rows), default=(0, 0))


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(_reader(chain(io.StringIO(text, newline=""), [_END]), separator), 1):
            if cells == [_END]:
                return
            if any(cells):
                yield Row(number, [restored(cell) for cell in cells] if "'" in "".join(cells) else cells)
    except csv.Error:
        number += 1
    raise BadFile(f"has, in row {number}, a quotation mark that is never closed or a cell that is far too long.")


def _filled(rows: Iterable[Row]) -> list[Row]:
    kept = []
    for row in rows:
        if any(map(is_filled, row.cells)):
            if any(map(is_filled, row.cells[MAX_COLUMNS:])):
                raise BadFile(f"has more than the limit of {MAX_COLUMNS} columns, in row {row.number}.")
            kept.append(row)
            if len(kept) > MAX_ROWS + HEADER_WITHIN:
                raise BadFile(_TOO_MANY_ROWS)
    return kept


def is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _read_workbook(name: str, content: bytes) -> list[Grid]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.namelist()
        if not any(part.startswith("xl/") and part.endswith(".xml") for part in parts):
            kind = "an OpenDocument (.ods) file" if "mimetype" in parts else "not an Excel workbook"
            raise BadFile(f"is {kind}. {_SAVE_AS}")
        check_zip(archive, MAX_PARTS, MAX_UNPACKED)
        # Counted in the XML first, since openpyxl takes many seconds over that many rows.
        sheets = (archive.read(part) for part in parts if part.startswith("xl/worksheets/"))
        if sum(map(_rows_with_values, sheets)) > MAX_ROWS + HEADER_WITHIN:
            raise BadFile(_TOO_MANY_ROWS)
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    grids = []
    for sheet in shown:
        sheet.reset_dimensions()  # some programs state them wrongly, which would cut rows off
        cells = islice(sheet.iter_rows(max_col=MAX_COLUMNS + 1, values_only=True), EXCELS_ROWS)
        rows = (Row(number, _trimmed(row)) for number, row in enumerate(cells, 1) if row.count(None) < len(row))
        title = f"{name}, worksheet “{sheet.title}”" if len(shown) > 1 else name
        grids.append(Grid(title, _filled(rows), epoch=book.epoch))
    return grids


def _rows_with_values(xml: bytes) -> int:
    return sum(b"</v>" in row[0] or b"</is>" in row[0] for row in re.finditer(rb"<row.*?(?:</row>|\Z)", xml, re.DOTALL))


def _trimmed(cells: Sequence[object]) -> Sequence[object]:
    empty = cells.count(None)
    return cells[: len(cells) - empty] if cells[len(cells) - empty :].count(None) == empty else cells
