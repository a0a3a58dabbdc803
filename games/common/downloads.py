"""Any table as a CSV or xlsx download, in which people's text stays text.

    if wants_download(request):
        return download(request, "standings", ["place", "player"], rows)

The page offers it with `{% include "parts/downloads.html" %}`, which keeps the page's filters. Where a page has
several tables, add `with table="kaps"` and read `request.GET["table"]`; `with url=…` links to another address.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

Cell = str | int | float | date | None
Rows = Iterable[Sequence[Cell]]

MAX_ROWS = 1_000_000  # a worksheet holds little more
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def defused(text: str) -> str:
    """CSV has no types, so text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{text}" if _FORMULA.match(text) else text


def restored(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def wants_download(request: HttpRequest) -> bool:
    return request.GET.get("format") in CONTENT_TYPES


def download(request: HttpRequest, name: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    """Answers `?format=xlsx` with a workbook, and anything else with CSV. `name` has no extension."""
    return download_as("xlsx" if request.GET.get("format") == "xlsx" else "csv", name, header, rows)


def download_as(kind: str, name: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    content = (as_xlsx if kind == "xlsx" else as_csv)(header, _within_limit(rows))
    disposition = content_disposition_header(True, f"{' '.join(name.split())}.{kind}")
    return HttpResponse(content, content_type=CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})


def streamed_csv(name: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    """For any number of rows. They are read after the request, so their times must be local already."""
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv"), "Cache-Control": "no-store"}
    return StreamingHttpResponse(_csv_parts(header, rows), content_type=CONTENT_TYPES["csv"], headers=headers)


def as_csv(header: Sequence[str], rows: Rows) -> bytes:
    return b"".join(_csv_parts(header, rows))


def _csv_parts(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # without the mark, Excel garbles accents
    lines = chain([header], rows)
    while some := list(islice(lines, 500)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [defused(cell) if isinstance(cell, str) else _local(cell) for cell in row] for row in some
        )
        yield text.getvalue().encode()


def as_xlsx(header: Sequence[str], rows: Rows) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Slamopolis")
    sheet.freeze_panes = "A2"
    for index, title in enumerate(header[:26]):
        sheet.column_dimensions[chr(ord("A") + index)].width = max(14, len(title) + 2)

    def text_cell(text: str, bold: bool = False) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", re.sub("[\ufffe\uffff]", " ", text)))
        cell.data_type = "s"
        if bold:
            cell.font = Font(bold=True)
        return cell

    sheet.append([text_cell(title, bold=True) for title in header])
    for row in rows:
        sheet.append([text_cell(cell) if isinstance(cell, str) else _local(cell) for cell in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _local(cell: Cell) -> Cell:
    """Spreadsheets know no time zones, so a moment is written as the clock in the current zone shows it."""
    if isinstance(cell, datetime) and cell.tzinfo:
        return timezone.make_naive(cell).replace(microsecond=0)
    return cell


def _within_limit(rows: Rows) -> Iterator[Sequence[Cell]]:
    for count, row in enumerate(rows, 1):
        if count > MAX_ROWS:
            raise BadRequest(f"A download holds {MAX_ROWS:,} rows at most.")
        yield row
