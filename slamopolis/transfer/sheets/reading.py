"""Finds what each sheet of each file is, with the answers given for it, and hands it to its reader."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec import structs
from openpyxl.utils import get_column_letter

from games.leagues.models import Player, is_email
from games.leagues.names import folded
from slamopolis.transfer import layout
from slamopolis.transfer.answers import ENCODINGS, MEANINGS, AllAnswers, Answers
from slamopolis.transfer.report import BadFile, ColumnPreview, RowPreview, SheetPreview, printable, quoted
from slamopolis.transfer.sheets import cells, grid
from slamopolis.transfer.sheets.catalogue import Catalogue
from slamopolis.transfer.sheets.cells import BadCell, Sheet
from slamopolis.transfer.sheets.columns import Columns, header_index, header_key
from slamopolis.transfer.sheets.dates import Dates
from slamopolis.transfer.sheets.games import listed
from slamopolis.transfer.sheets.grid import Grid, Row
from slamopolis.transfer.sheets.headers import KAPS, PLACES, ROSTER, Header, Incomplete, catalogue_header, word
from slamopolis.transfer.sheets.layouts import ResultSheet
from slamopolis.transfer.sheets.remembered import Remembered
from slamopolis.transfer.sheets.results import Results
from slamopolis.transfer.sources import Source, reporting
from slamopolis.transfer.state import ImportState

ROWS_SHOWN = 8
SHEETS_SHOWN = 12
NAMES_SHOWN = 4
# A name with no other accents reads alike in the Western and the Central European encoding, and as no name in others.
_SHARED_LETTERS = set("áäçéëíóöúüßÁÄÉÓÖÜ\xa0")


@dataclass
class Table:
    """A worksheet or CSV file, with what is known about it before its rows are read."""

    grid: Grid
    rows: list[Row]  # below the header
    columns: Columns
    preview: SheetPreview
    given: Answers  # in this import, and not remembered
    catalogue: Header | None = None

    @property
    def is_readable(self) -> bool:
        columns = self.columns
        return bool(self.catalogue) or (not columns.why_unreadable() and (columns.is_roster or columns.may_be_games))


class Sheets:
    """`copies` are the digests of sheets to pass over. Tube lists wait for `finish`, as their Kaps may come later."""

    def __init__(
        self, state: ImportState, answers: AllAnswers, copies: set[str], progress: Callable[[float], object]
    ) -> None:
        self.state, self.report, self._answers, self._copies = state, state.report, answers, copies
        self._results, self._catalogue, self._remembered = Results(state, progress), Catalogue(state), Remembered(state)
        self._tube_lists: list[Sheet] = []
        self._previews: list[tuple[SheetPreview, set[str]]] = []  # each with the names in it
        self._unused = {f"a column {quoted(each)}" for each in answers.columns}
        self._unused |= {f"a worksheet {quoted(each)}" for each in answers.worksheets}

    def read(self, source: Source) -> None:
        content = source.read(grid.MAX_BYTES)
        if layout.digest(content) in self._copies:
            return
        if not (grids := [each for each in grid.read_grids(source.name, content) if each.rows]):
            raise BadFile("is empty.")
        tables = []
        for each in filter(self._is_chosen, grids):
            with reporting(each.name, self.report):
                tables.append(self._table(each, content))
        results: list[tuple[ResultSheet, Table]] = []
        several = any(table.is_readable and not table.preview.answers.skip for table in tables) and len(tables) > 1
        for table in tables:
            if table.preview.answers.skip:
                self.report.note(f"{table.grid.name} was left out by choice.")
            elif several and self._is_beside_the_point(table):
                table.preview.offers.append("aside")
                self.report.note(f"{table.grid.name} was left out: it holds no games, players, Kaps or tubes.")
            elif sheet := self._read_table(table, content):
                results.append((sheet, table))
        if results:
            self._read_results(results)

    def _is_chosen(self, each: Grid) -> bool:
        named = [title for title in self._answers.worksheets if folded(title) == folded(each.title)]
        self._unused -= {f"a worksheet {quoted(title)}" for title in named}
        return bool(named) or not each.title or not self._answers.worksheets

    def _is_beside_the_point(self, table: Table) -> bool:
        """Notes, a league table or a list of fixtures, in a workbook that has more to offer."""
        own = self._answers.sheets.get(table.preview.id)
        chosen = self._answers.worksheets or (own and (own.columns or own.date or own.skip is False))
        return not (chosen or table.is_readable or table.columns.may_be_games)

    def _table(self, read: Grid, content: bytes) -> Table:
        at = header_index(read.rows)
        id, key = layout.digest(f"{read.name}\n{len(content)}".encode())[:12], header_key(read.rows, at)
        given, usual = self._answers | self._answers.sheets.get(id, Answers()), self._remembered.recall(key)
        answers = usual | given
        if read.encoding and answers.encoding:
            [read] = grid.read_grids(read.name, content, answers.encoding)
            at = header_index(read.rows) if read.rows else None
        if answers.header_row is not None:
            at = next((index for index, row in enumerate(read.rows) if row.number == answers.header_row), None)
        rows = read.rows if at is None else read.rows[at + 1 :]
        columns = Columns([] if at is None else read.rows[at].cells, rows, self.state.people.find)
        columns.apply(answers)
        self._unused -= {f"a column {quoted(each)}" for each in self._answers.columns if columns.find(each)}
        preview = SheetPreview(id, printable(read.name), key, answers, self._remembered.was_stored(key))
        table = Table(read, rows, columns, preview, given)
        if at is not None:
            preview.header_row = read.rows[at].number
            try:
                table.catalogue = catalogue_header(*read.rows[at])
            except Incomplete:
                if columns.why_unreadable():
                    raise
        by_number = {f"#{place + 1}": columns.meanings[place] for place in sorted(columns.answered)}
        self._remembered.note(key, structs.replace(answers, columns=by_number, headings=None))
        if not table.catalogue:
            _show(table)
        self._previews.append((preview, self._names(table)))
        return table

    def _names(self, table: Table) -> set[str]:
        columns = table.columns
        places = [*columns.seats("player").values(), *columns.where("name", *PLACES)]
        if header := table.catalogue:
            places = [at for key, at in header.places.items() if key in ("name", "player", "tube", "kap", "statement")]
        written = [row.at(at) for row in table.rows for at in places]
        for at in columns.where("players", "losers"):
            written += [name for row in table.rows for name in cells.several_names(row.at(at))]
        return {
            cells.shown(each) for each in (*written, *(columns.headings[at] for at in columns.where("scores", "ranks")))
        }

    def _read_table(self, table: Table, content: bytes) -> ResultSheet | None:
        columns, preview, name = table.columns, table.preview, table.grid.name
        if preview.remembered:
            self.report.note(f"{name} was read with the answers that were given for its header before.")
        if table.grid.encoding:
            self._check_encoding(table, table.grid.encoding)
        if table.catalogue:
            sheet = Sheet(table.grid, table.catalogue, table.rows, self.report)
            (self._catalogue.take_kaps if table.catalogue.kind is KAPS else self._tube_lists.append)(sheet)
            return None
        if why := columns.why_unreadable():
            start = "" if preview.header_row else "has no header row, and "
            headings = listed(map(columns.called, range(len(columns.headings))[:12]))
            found = f" Its headings, in row {preview.header_row}, are {headings}."
            self.report.ask(preview, "columns", f"{name} {start}{why}{found if preview.header_row else ''}")
            return None
        self._note_columns(table)
        if columns.is_roster:
            header = Header(
                ROSTER,
                columns.written or columns.headings,
                {each: columns.where(each) for each in ROSTER.columns if columns.where(each)},
            )
            _read_roster(self.state, Sheet(table.grid, header, table.rows, self.report), preview.answers)
            return None
        sheet = ResultSheet(table.grid, columns, table.rows, self.report, preview)
        if columns.proposed:
            called = listed(map(columns.called, sorted(columns.proposed)[:8]))
            sheet.ask(
                "headings",
                f"seems to have a column for each player: {called}. Say whether it holds their scores or their ranks.",
            )
        for at in columns.stray_players():
            preview.columns[at].unsure = True
            sheet.ask("columns", f"has a column, {columns.called(at)}, that may be about its players. Say what it is.")
        return sheet

    def _note_columns(self, table: Table) -> None:
        columns = table.columns
        used = [(at, each) for at, each in enumerate(columns.meanings) if each not in ("", "ignore", "scores", "ranks")]
        if renamed := [(at, each) for at, each in used if word(columns.headings[at]) not in (each, f"{each}1")]:
            said = listed(f"{columns.called(at)} as {MEANINGS[each].lower()}" for at, each in renamed)
            self.report.note(f"{table.grid.name}: read {said}.")
        if unused := [at for at in columns.where("", "ignore") if columns.values(at)]:
            self.report.note(f"{table.grid.name}: did not use {listed(map(columns.called, unused))}.")

    def _check_encoding(self, table: Table, used: str) -> None:
        """A text that is not Unicode does not say which letters its bytes stand for."""
        preview, chosen = table.preview, table.preview.answers.encoding
        names = sorted(name for name in self._names(table) if not name.isascii())
        unsure = [name for name in names if not self._is_certain(name)]
        if not (examples := sorted(names, key=self._is_certain)[:NAMES_SHOWN]):
            return
        for encoding in dict.fromkeys([*ENCODINGS, chosen or used]):
            with suppress(UnicodeError):
                reading = ", ".join(name.encode(used).decode(encoding) for name in examples)
                if encoding == (chosen or used) or reading == printable(reading):
                    preview.readings[encoding] = printable(reading)
        as_read = f"as {used} its names read {listed(map(quoted, examples))}"
        if chosen and codecs.lookup(chosen).name != codecs.lookup(used).name:
            self.report.ask(preview, "encoding", f"{table.grid.name} cannot be read as {chosen}, and {as_read}.")
        elif not chosen and (unsure or used != "windows-1252"):
            cause = f"is not saved as UTF-8, so its letters are not certain: {as_read}"
            self.report.ask(
                preview, "encoding", f"{table.grid.name} {cause}. Choose the encoding that spells them rightly."
            )
        else:
            self.report.note(f"{table.grid.name} is not saved as UTF-8: {as_read} (--encoding chooses another way).")

    def _is_certain(self, name: str) -> bool:
        shared = all(char.isascii() or char in _SHARED_LETTERS for char in name) and any(map(str.isascii, name))
        return shared or bool(self.state.people.find(name)) or self._catalogue.has(name)

    def _read_results(self, results: list[tuple[ResultSheet, Table]]) -> None:
        """The worksheets of one file settle each other's dates."""
        first, zone = results[0][0], self.state.league.zone
        written = (line.cells["date"] for sheet, _ in results for line in sheet.filled_lines if "date" in line.cells)
        told = next((table.given.dates for _, table in results if table.given.dates), None)
        dates = Dates(written, zone, first.grid.epoch, told, first.answers.dates)
        if dates.looks_half_converted:
            self.report.note(
                f"{first.name}: some dates are text and others are date cells. Check that the spreadsheet has not "
                "swapped day and month in the date cells."
            )
        for sheet, _ in results:
            sheet.preview.offers += ["dates"] * dates.depend_on_order + ["results"]
        self._results.take({sheet: sheet.games(dates, zone) for sheet, _ in results})

    def finish(self) -> None:
        for sheet in self._tube_lists:
            self._catalogue.take_tubes(sheet)
        for missing in sorted(self._unused):
            self.report.problem("unreadable", f"An answer is for {missing}, which none of these files has.")
        self.state.final_writes.append(self._remembered.save)

    def add_previews(self) -> None:
        """Of the sheets with one header, the first stands for the others, which take their answers from it."""
        shown: list[SheetPreview] = []
        first: dict[str, SheetPreview] = {}
        for preview, names in self._previews:
            leader = first.setdefault(preview.header, preview)
            follows = leader is not preview and (
                not preview.questions or leader.questions.keys() & {"columns", "headings"}
            )
            if (preview.columns or preview.readings) and (not follows or preview.id in self._answers.sheets):
                written = set(map(folded, names))
                preview.alike = [pair for pair in self.report.alike if {folded(pair.new), folded(pair.other)} & written]
                shown.append(preview)
        chosen = sorted(shown, key=lambda preview: not preview.questions)[:SHEETS_SHOWN]
        self.report.sheets = [preview for preview in shown if preview in chosen]


def _show(table: Table) -> None:
    columns, preview = table.columns, table.preview
    unreadable = bool(columns.why_unreadable())
    preview.columns = [
        ColumnPreview(
            get_column_letter(at + 1),
            _cut(cell),
            columns.meanings[at] or "ignore",
            at in columns.proposed or (unreadable and not columns.meanings[at]),
        )
        for at, cell in enumerate(columns.headings)
    ]
    width, preview.row_count = len(columns.headings), len(table.rows)
    preview.rows = [
        RowPreview(row.number, [_cut(row.at(at)) for at in range(width)]) for row in table.rows[:ROWS_SHOWN]
    ]


def _cut(cell: object) -> str:
    return printable(cells.shown(cell)[:60])


def _read_roster(state: ImportState, sheet: Sheet, answers: Answers) -> None:
    addressed, matched = [], {folded(written): name for written, name in answers.names.items()}
    for line in sheet.lines():
        name, email = sheet.read(line, "name", cells.name), sheet.read(line, "email", _email)
        player = state.people.player(matched.get(folded(name), name)) if name else None
        if not player or not email or player.erased:
            continue
        if not player.email:
            player.email = email
            addressed.append(player)
            state.addressed.append(player)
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
