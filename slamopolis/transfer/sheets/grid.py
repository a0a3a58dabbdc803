"""A file's bytes as rows of cells: CSV with any of the usual separators, or each worksheet of a workbook."""

import csv
import io
import pickle
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from typing import NamedTuple

from bs4.dammit import UnicodeDammit
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from games.common.downloads import restored
from slamopolis import children
from slamopolis.transfer.report import BadFile
from slamopolis.transfer.sheets import workbook
from slamopolis.transfer.sheets.headers import HEADER_WITHIN, likeness_to_header
from slamopolis.transfer.sources import ZIP_ERRORS, ZIP_MAGIC, open_zip

MAX_BYTES = 16 * 2**20
MAX_UNPACKED = 96 * 2**20
MAX_PARTS = 2000
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_ELEMENTS = 8_000_000  # of XML: more than filled cells can make of `MAX_UNPACKED`
MAX_LINES = 2**20 + 1
MAX_LINE = 2**20
BASE_MEMORY = 180 * 2**20  # for reading a workbook, which gets more in proportion to its size
MAX_SECONDS = 60

_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_SAVE_AS = "Save it as .xlsx or CSV, and import that."
_COPY = "Copy the results alone into a new workbook."
_REFUSALS = {
    "rows": f"has more than the limit of {MAX_ROWS:,} rows. Split it into several files.",
    "columns": f"has more than the limit of {MAX_COLUMNS} columns.",
    "cells": f"has more than the limit of {MAX_ELEMENTS:,} cells and values, counting empty cells. {_COPY}",
    "size": f"is past the limit on memory or time: it has cells very far apart, or very many. {_COPY}",
    "password": "has a password. Save it without one, and import that.",
    "damaged": f"is a damaged workbook, or not one at all. {_SAVE_AS}",
}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_END = "\0"  # a line after the last, which only a quotation mark that is never closed can swallow


class Row(NamedTuple):
    number: int
    cells: Sequence[object]

    def at(self, place: int) -> object:
        """None for an empty cell."""
        return self.cells[place] if place < len(self.cells) and is_filled(self.cells[place]) else None


@dataclass
class Grid:
    """Empty rows are left out."""

    name: str
    rows: list[Row]
    separator: str | None = None  # None for a worksheet
    encoding: str | None = None  # of a text that is not Unicode, and so does not say how to read its letters
    title: str = ""
    epoch: datetime = WINDOWS_EPOCH


def is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def read_grids(name: str, content: bytes, encoding: str | None = None) -> list[Grid]:
    """`encoding` is for a text that is not Unicode."""
    if len(content) > MAX_BYTES:
        raise BadFile(f"is larger than the limit of {MAX_BYTES // 2**20} MB for a sheet.")
    if content.startswith((ZIP_MAGIC, _OLE_MAGIC)):
        return _read_workbook(name, content)
    return [_read_csv(name, content, encoding)]


def _read_csv(name: str, content: bytes, encoding: str | None) -> Grid:
    # Tried in order, not by likelihood, which takes a short UTF-8 sheet with one Chinese name for Windows-1252.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", encoding or "windows-1252", "mac-roman"])
    text = decoded.unicode_markup or ""
    if decoded.unicode_markup is None or "\0" in text:
        raise BadFile("is not a record, a log or a sheet. Save a sheet as .xlsx or as CSV in UTF-8.")
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[stated.end() :], stated[1]
    else:
        # A tab comes first: where the header is one cell, it is the separator that cuts no name in two.
        separator = max("\t,;|", key=lambda each: _fit(text[: 2**16], each))
    text = text.rstrip(f"{separator}\r\n ") + "\n"
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise BadFile(_REFUSALS["rows"])
    # Counted before any is kept, so that a file past the limits costs no memory.
    if sum(1 for _ in islice(_csv_rows(text, separator), MAX_ROWS + HEADER_WITHIN + 1)) > MAX_ROWS + HEADER_WITHIN:
        raise BadFile(_REFUSALS["rows"])
    rows = [
        Row(number, [restored(cell) for cell in cells] if "'" in "".join(cells) else cells)
        for number, cells in _csv_rows(text, separator)
    ]
    used = decoded.original_encoding or ""
    return Grid(name, rows, separator, None if used.startswith("utf") else used)


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _fit(text: str, separator: str) -> tuple[int, int]:
    rows = list(islice(filter(any, _reader(io.StringIO(text, newline=""), separator)), HEADER_WITHIN))
    likeness = max(map(likeness_to_header, rows), default=0)
    return likeness, sum(len(row) > 1 for row in rows) if not likeness else len(max(rows, key=likeness_to_header))


def _lines(text: str) -> Iterator[str]:
    for line in io.StringIO(text, newline=""):
        if len(line) > MAX_LINE:
            raise BadFile(f"has a row longer than the limit of {MAX_LINE:,} characters.")
        yield line


def _csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(_reader(chain(_lines(text), [_END]), separator), 1):
            if cells == [_END]:
                return
            if "".join(cells).strip():
                if "".join(cells[MAX_COLUMNS:]).strip():
                    raise BadFile(f"has more than the limit of {MAX_COLUMNS} columns, in row {number}.")
                yield number, cells[:MAX_COLUMNS]
    except csv.Error:
        number += 1
    raise BadFile(f"has, in row {number}, a quotation mark that is never closed or a cell that is far too long.")


def _read_workbook(name: str, content: bytes) -> list[Grid]:
    try:
        size, epoch = _measure(content) if content.startswith(ZIP_MAGIC) else (4 * len(content), WINDOWS_EPOCH)
    except BadFile:
        raise
    except (*ZIP_ERRORS, ValueError, OSError):
        raise BadFile(_REFUSALS["damaged"]) from None
    limits = BASE_MEMORY + 4 * size, MAX_SECONDS, MAX_ROWS + HEADER_WITHIN, MAX_COLUMNS
    command = [sys.executable, "-P", workbook.__file__, *map(str, limits)]
    output = children.run_capped(command, content, *limits[:2])
    answer: list[workbook.Worksheet] | str = "size" if output is None else pickle.loads(output)
    if isinstance(answer, str):
        raise BadFile(_REFUSALS[answer])
    return [
        Grid(
            f"{name}, worksheet “{title}”" if len(answer) > 1 else name,
            [Row(*row) for row in rows if any(map(is_filled, row[1]))],
            title=title,
            epoch=epoch,
        )
        for title, rows in answer
    ]


def _measure(content: bytes) -> tuple[int, datetime]:
    """A workbook's unpacked size and its first day. Counting in the XML is many times quicker than parsing it."""
    size, elements, rows, epoch = 0, 0, 0, WINDOWS_EPOCH
    with open_zip(io.BytesIO(content), MAX_PARTS, MAX_UNPACKED) as archive:
        for part in archive.infolist():
            size += part.file_size
            with archive.open(part) as file:
                while part.filename.endswith((".xml", ".rels")) and (xml := file.read(2**20)):
                    elements += xml.count(b"<") - xml.count(b"</")
                    rows += sum(map(xml.count, (b"</v></c></row>", b"</is></c></row>")))
                    if elements > MAX_ELEMENTS or rows > MAX_ROWS + HEADER_WITHIN:
                        raise BadFile(_REFUSALS["cells" if elements > MAX_ELEMENTS else "rows"])
                    if part.filename == "xl/workbook.xml" and re.search(rb'date1904="(1|true)"', xml):
                        epoch = MAC_EPOCH
    return size, epoch
