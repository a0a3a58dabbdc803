"""Reads an xlsx, xls or ods workbook, in a process of its own whose memory and time are capped.

calamine fills the whole rectangle between a worksheet's furthest cells, and aborts its process when that does not fit.
A file of a few kilobytes can ask for gigabytes in that way. This module is run as a script, and so imports no other.
"""

import io
import pickle
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

if sys.platform != "win32":
    import resource

UNSAVED = "#UNSAVED!"  # stands for a formula whose value the file does not hold

Worksheet = tuple[str, list[tuple[int, list[object]]]]  # its title, and its filled rows with their numbers

_FORMULA = rb"(<c\b[^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*"
_NO_VALUE = re.compile(_FORMULA + rb"(?:<v\s*/>|<v></v>)?\s*</c>")
_ZERO = re.compile(_FORMULA + rb"<v>0</v>\s*</c>")
_ODS_CELL = re.compile(rb"<table:table-cell\b[^>]*table:formula=[^>]*>")
_ODS_VALUE = re.compile(rb'\s(?:office|calcext):[a-z-]*value[a-z-]*="[^"]*"')


def _marked_xlsx(cell: re.Match[bytes]) -> bytes:
    if b't="str"' in cell[1] and b"<v" in cell[0]:  # the saved value is an empty text
        return cell[0]
    return re.sub(rb'\st="\w+"', b"", cell[1]) + b' t="str"><v>' + UNSAVED.encode() + b"</v></c>"


def _marked_ods(cell: re.Match[bytes]) -> bytes:
    failed = b'value-type="error"' in cell[0]
    if b"office:value-type" in cell[0] and not failed:
        return cell[0]
    mark = b'-cell office:value-type="string" office:string-value="%s"' % (b"#ERROR!" if failed else UNSAVED.encode())
    return _ODS_VALUE.sub(b"", cell[0]).replace(b"-cell", mark, 1)


def _marked_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    names = archive.namelist()
    never_calculated = "xl/workbook.xml" in names and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    for name in names:
        if name == "content.xml" and b"table:formula=" in (xml := archive.read(name)):
            yield name, _ODS_CELL.sub(_marked_ods, xml)
        elif name.startswith("xl/worksheets/") and b"<f" in (xml := archive.read(name)):
            # Some programs that cannot calculate save 0 for every formula.
            if never_calculated and sum(1 for _ in _ZERO.finditer(xml)) == xml.count(b"<f>") + xml.count(b"<f "):
                xml = _ZERO.sub(_marked_xlsx, xml)
            yield name, _NO_VALUE.sub(_marked_xlsx, xml)


def _with_formulas_marked(content: bytes) -> bytes:
    """calamine gives a formula without a value as an empty cell, and has no way to tell the two apart."""
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not (marked := dict(_marked_parts(archive))):
            return content
        with zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, marked.pop(name) if name in marked else archive.read(name))
    return out.getvalue()


def _read(content: bytes, most_rows: int, most_columns: int) -> list[Worksheet] | str:
    """The visible worksheets, or the name of the limit that they pass."""
    book, worksheets = CalamineWorkbook.from_filelike(io.BytesIO(_with_formulas_marked(content))), []
    texts: dict[object, object] = {}  # equal texts are sent once
    for index, about in enumerate(book.sheets_metadata):
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet, rows = book.get_sheet_by_index(index, load_merged_cells=False), []
        top, left = sheet.start or (0, 0)
        read: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.start else []
        for number, row in enumerate(read, 1):
            if number <= top or row.count("") == len(row):
                continue
            cells: list[object] = [""] * (left + sheet.width - len(row))
            cells += [texts.setdefault(cell, cell) if isinstance(cell, str) else cell for cell in row]
            while cells[-1] == "":
                cells.pop()
            if len(cells) > most_columns:
                return "columns"
            if (most_rows := most_rows - 1) < 0:
                return "rows"
            rows.append((number, ["#ERROR!" if isinstance(cell, CellError) else cell for cell in cells]))
        worksheets.append((about.name, rows))
    return worksheets


def _main(most_bytes: int, most_seconds: int, most_rows: int, most_columns: int) -> None:
    if sys.platform != "win32":
        caps = {resource.RLIMIT_AS: most_bytes, resource.RLIMIT_CPU: most_seconds, resource.RLIMIT_CORE: 0}
        for limit, most in caps.items():
            with suppress(ValueError, OSError):  # a lower cap is in force already
                resource.setrlimit(limit, (most, most))
    try:
        answer = _read(sys.stdin.buffer.read(), most_rows, most_columns)
    except MemoryError:
        answer = "size"
    except PasswordError:
        answer = "password"
    except BaseException as error:  # a panic in Rust is no `Exception`
        answer = "size" if "limit exceeded" in str(error) else "damaged"
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
