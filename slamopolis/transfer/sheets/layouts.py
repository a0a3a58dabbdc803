"""Turns the rows of a results sheet into games, in each of the layouts that clubs use."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, time, tzinfo
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from slamopolis.transfer.answers import MAX_SEATS, Outcome
from slamopolis.transfer.report import ImportReport, SheetPreview, printable, quoted
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.cells import TOTALS, BadCell, Line, Sheet
from slamopolis.transfer.sheets.columns import REPEATABLE, Columns, meaning_at, seat_of
from slamopolis.transfer.sheets.dates import Ambiguous, Dates, When, is_date, read_clock
from slamopolis.transfer.sheets.games import NO_DATE, Claim, Entrant, SheetGame, folded
from slamopolis.transfer.sheets.grid import Grid, Row, is_filled
from slamopolis.transfer.sheets.grouping import games_of_players_rows, pair_sides
from slamopolis.transfer.sheets.headers import PLACES, Header, SheetKind, word
from slamopolis.transfer.sheets.workbook import UNSAVED

T = TypeVar("T")

MAX_CODES = 20
_YES, _NO = {"yes", "y", "true", "x", "1", "✓", "✔", "*"}, {"no", "n", "false", "0"}
_NOBODY = {"bye", "(bye)", "nobody", "none"}
_NO_NAME = re.compile(r"^(\W+|draw|tie|tbd|tba|ditto|unknown)$|[^\W\d_] ?[&+/] ?[^\W\d_]| and ", re.IGNORECASE)
_ONE_NIL: dict[str, Outcome] = {"1-0": "win", "0-1": "loss", "1:0": "win", "0:1": "loss"}


def _header(columns: Columns) -> Header:
    # In a CSV file, a cell beyond the last heading is most likely half of one that holds a comma.
    headings = (
        columns.written
        if columns.written and max(columns.answered, default=0) < len(columns.written)
        else columns.headings
    )
    used = [(at, each) for at, each in enumerate(columns.meanings) if each not in ("", "ignore")]
    keys = {
        at: "player2" if each == "opponent" else f"{each}#{at}" if each in REPEATABLE else each for at, each in used
    }
    required = [each for each in ("game", "date", "player") if each in keys.values()] if columns.is_plain else ["date"]
    return Header(SheetKind("results", "results", tuple(required)), headings, {k: [at] for at, k in keys.items()})


class ResultSheet(Sheet):
    def __init__(
        self, grid: Grid, columns: Columns, rows: list[Row], report: ImportReport, preview: SheetPreview
    ) -> None:
        super().__init__(grid, _header(columns), rows, report)
        self.columns, self.preview, self.answers = columns, preview, preview.answers
        self._codes = {cells.code(code): outcome for code, outcome in self.answers.codes.items()}
        self.matched = {folded(written): name for written, name in self.answers.names.items()}
        self._dates_above: dict[int, object] = {}  # by the row number of a heading that is a date
        self._bad_dates: set[object] = set()
        self.is_standard = columns.is_plain and bool(columns.where("game"))  # as the league's own sheet is
        self.left_out: list[int] = []  # the rows of games that were left out by choice
        self.lost: list[tuple[When | None, str | None]] = []  # what is left of rows with a bad date or game

    def ask(self, option: str, cause: str) -> None:
        self.report.ask(self.preview, option, f"{self.name} {cause}")

    def keys(self, meaning: str) -> list[str]:
        return [key for key in self.header.found if key.partition("#")[0] == meaning]

    def _header_again(self, row: Row) -> Header | None:
        words, own = [word(cell) for cell in row.cells], [word(cell) for cell in self.columns.headings]
        places = self.header.places
        if all(at < len(words) and words[at] == own[at] for at in places.values()):
            return self.header
        if all(own[at] and words.count(own[at]) == 1 for at in places.values()):
            return Header(self.header.kind, row.cells, {key: [words.index(own[at])] for key, at in places.items()})
        again = _header(Columns(row.cells, [], lambda name: None))
        return again if again.found.keys() == places.keys() else None

    @cached_property
    def _first_place(self) -> int:
        return next((at for at, cell in enumerate(self.header.cells) if is_filled(cell)), 0)

    @cached_property
    def _written_names(self) -> Counter[object]:
        places = [*self.columns.seats("player").values(), *self.columns.where(*PLACES)]
        return Counter(row.at(at) for row in self.rows for at in places)

    def is_no_player(self, entrant: Entrant) -> bool:
        """A team, a list of players or a mark, unless the organiser has said who it is."""
        parts = entrant.name.split(",")
        is_list = len(parts) > 1 and any(self._written_names[part.strip()] for part in parts)
        return entrant.key not in self.matched and (is_list or bool(_NO_NAME.search(entrant.name)))

    def _is_aside(self, row: Row, cells: dict[str, object]) -> bool:
        filled = [cell for cell in row.cells if is_filled(cell)]
        if word(filled[0]) in TOTALS and (
            row is self.rows[-1] or self._written_names[filled[0]] < 2 or not cells.get("date")
        ):
            return self._left_aside(row, filled[0])
        if len(filled) > 1 or (cells and row.at(self._first_place) is None):
            return False
        if is_date(filled[0]):
            self._dates_above[row.number] = filled[0]
            return True
        is_name = "player" in cells if self.columns.is_plain else self._written_names[filled[0]] > 1
        return not is_name and (not cells or self._left_aside(row, filled[0]))

    @cached_property
    def filled_lines(self) -> list[Line]:
        lines = self.lines()
        self._date_by_headings(lines)
        for key in (*self.keys("players"), *self.keys("losers")):
            self._split_names(lines, key)
        for key in ("date", *(("game", *self.keys("group")) if self.columns.is_plain else ())):
            self._fill_down(lines, key)
        if "date" not in self.header.found:
            day = self.answers.date or (self.grid.title if is_date(self.grid.title) else None)
            for line in lines if day else ():
                line.cells.setdefault("date", day)
            if day and not self.answers.date:
                self.report.note(f"{self.name}: its games were dated by the worksheet’s name.")
            if not self._dates_above or not all("date" in line.cells for line in lines):
                self.preview.offers.append("date")
            if not all("date" in line.cells for line in lines):
                self.ask("date", "has no date column. Give the day on which its games were played.")
        return lines

    def _split_names(self, lines: list[Line], key: str) -> None:
        """As if each had a column of their own."""
        for line in lines:
            names = self.read(line, key, cells.several_names) or []
            winner = [self.read(line, "winner", cells.name)] if key == "losers" else []
            line.cells |= {meaning_at("player", seat): name for seat, name in enumerate([*winner, *names], 1) if name}

    def _date_by_headings(self, lines: list[Line]) -> None:
        headings, above = sorted(self._dates_above.items(), reverse=True), None
        for line in lines if headings else ():
            while headings and headings[-1][0] < line.number:
                above = headings.pop()[1]
            if "date" in line.cells:
                above = None
            elif above is not None:
                line.cells["date"] = above
                self.report.note(f"{self.name}: rows with no date were dated by the heading above them.")

    def _fill_down(self, lines: list[Line], key: str) -> None:
        """Merged cells give a value once. Where a column repeats its values, an empty cell is a slip, and stays so."""
        pairs = list(pairwise(line.cells for line in lines))
        repeats = [above[key] == below[key] for above, below in pairs if key in above and key in below]
        if any(repeats) or sum(key not in line.cells for line in lines) < len(lines) / 4:
            return
        for above, below in pairs:
            if key in above and key not in below:
                below[key] = above[key]
        if any(key in line.cells for line in lines):
            self.report.note(f"{self.name}: each empty {key.partition('#')[0]} cell was read as the one above it.")

    def games(self, dates: Dates, zone: tzinfo) -> list[SheetGame]:
        """In the sheet's order. Those with a bad cell are reported, and left out."""
        games = list(self._row_by_row(dates, zone))
        if self.columns.is_plain:
            games = games_of_players_rows(games, self.columns, self.answers, self.preview.offers)
            # A row that lost its date or its game leaves some other game a player short.
            labels = {folded(label) for _, label in self.lost if label is not None}
            days = {when.day for when, _ in self.lost if when}
            games = [game for game in games if folded(game.label) not in labels and game.when.day not in days]
        else:
            games, question = pair_sides(games, bool(self.columns.where("opponent")), self.answers, self.preview.offers)
            if question:
                self.ask("sides", question)
        return [game for game in games if not game.spoilt]

    def _row_by_row(self, dates: Dates, zone: tzinfo) -> Iterator[SheetGame]:
        groups, seats, is_plain = self.keys("group"), self._seats(), self.columns.is_plain
        verdicts = [
            *self.keys("draw"),
            *self.keys("result"),
            *(self.keys("winner") if seats[0][3] is None else ()),
        ]
        for line in self.filled_lines:
            before = self.report.problem_count
            label = self.read(line, "game", cells.label) if "game" in self.header.found else ""
            if not (when := self._when(line, dates, zone)) or (label is None and is_plain):
                self.lost.append((when, label))
                continue
            game = SheetGame(line, when, label or "")
            game.groups = tuple(self._read_softly(game, key, cells.label) or "" for key in groups)
            self._seat_players(game, seats, is_plain)
            for key in verdicts:
                self._read_verdict(game, key, is_plain)
            game.spoilt = self.report.problem_count > before
            yield game

    def _read_softly(self, game: SheetGame, key: str, reader: Callable[[object], T]) -> T | None:
        """For a column without which the game can still be told, so that a bad cell matters only if it is new."""
        try:
            return self.value(game.line, key, reader) if key in game.line.cells else None
        except BadCell as error:
            game.doubt("", str(error), key)
            return None

    def _when(self, line: Line, dates: Dates, zone: tzinfo) -> When | None:
        if (written := line.cells.get("date")) is None and "date" not in self.header.found:
            return NO_DATE
        if written in self._bad_dates:
            return None
        clock: time | None = None
        if "time" in line.cells:
            with suppress(BadCell):
                clock = read_clock(line.cells["time"], zone)
            if not clock:
                self.report.note(f"{self.at(line, 'time')}: {quoted(line.cells['time'])} is no time, and was not used.")
        if written is not None:
            try:
                return dates.read(written, clock)
            except Ambiguous as error:
                self._bad_dates.add(written)
                self.report.ask(self.preview, "dates", f"{self.at(line, 'date')}: {error}")
                return None
            except BadCell:
                self._bad_dates |= {written} - {UNSAVED}
        return self.read(line, "date", dates.read)

    def _seats(self) -> list[tuple[str, str, str, int | None]]:
        """For each player, the keys of their name, score and rank, and the place that their column stands for."""
        if own := self.keys("scores") + self.keys("ranks"):
            return [(key, key * key.startswith("scores"), key * key.startswith("ranks"), None) for key in own]
        seats = {seat: meaning_at("player", seat) for seat in self.columns.seats("player")}
        if self.columns.where("players", "losers"):
            seats = {seat: meaning_at("player", seat) for seat in range(1, MAX_SEATS + 1)}
        if in_order := 1 not in seats:
            seats = {seat: key for seat, key in enumerate(PLACES, 1) if key in self.header.found} | seats
        return [
            (key, meaning_at("score", seat), meaning_at("rank", seat), seat if in_order else None)
            for seat, key in seats.items()
        ]

    def _seat_players(self, game: SheetGame, seats: list[tuple[str, str, str, int | None]], is_plain: bool) -> None:
        line, outcomes = game.line, {}
        for key, score_key, rank_key, place in seats:
            cell, by_heading = line.cells.get(key), "#" in key
            if not is_plain and (cell is None or cells.is_nothing(cell) or cells.code(cell) in _NOBODY):
                if (
                    not by_heading
                    and cell is None
                    and any(cells.shown(line.cells.get(each)).strip("0-") for each in (score_key, rank_key))
                ):
                    self.problem(line, key, "it is empty, though the row has a figure for that player.")
                continue
            try:
                written = cells.name(self.columns.headings[self.header.places[key]]) if by_heading else None
            except BadCell as error:
                self.problem(line, key, f"its heading is no name: {error}")
            if not (written := written if by_heading else self.read(line, key, cells.name)):
                continue
            entrant = Entrant(line, written, self.matched.get(folded(written), written), column=key)
            if by_heading and self._is_code(cell):
                outcomes[entrant.key] = self._outcome(game, key, cell)
            else:
                entrant.score, entrant.rank = (
                    self._score(game, score_key),
                    place or self._figure(line, rank_key, cells.place),
                )
            if outcomes.get(entrant.key) != "skip":
                game.entrants.append(entrant)
            game.in_order = place is not None
        if first := [key for key, outcome in outcomes.items() if outcome in ("win", "draw")]:
            game.claims.append(Claim(seats[0][0], frozenset(first)))
            if list(outcomes.values()).count("win") > 1:
                game.doubt("leave_out", f"{game} has more than one winner, as a game between teams has.")

    def _is_code(self, cell: object) -> bool:
        """In a player's own column. Where no cell is ever empty, 0 may be for those who did not play."""
        if (code := cells.code(cell)) in self._codes:
            self._list_code(code)
            return self._codes[code] != "score"
        return self._has_no_gaps if code == "0" else not cells.is_number(cell) and not _is_place(cell)

    @cached_property
    def _has_no_gaps(self) -> bool:
        own = self.keys("scores") + self.keys("ranks")
        given = (line.cells.get(key) for line in self.filled_lines for key in own)
        return len(own) > 2 and all(map(cells.is_number, given))

    def _list_code(self, code: str) -> None:
        if printable(code) not in self.preview.codes and len(self.preview.codes) < MAX_CODES:
            self.preview.codes.append(printable(code))

    def _figure(self, line: Line, key: str, reader: Callable[[object], T]) -> T | None:
        return None if key not in line.cells or cells.is_nothing(line.cells[key]) else self.read(line, key, reader)

    def _score(self, game: SheetGame, key: str) -> float | None:
        line, cell = game.line, game.line.cells.get(key)
        if self.answers.rank_by in ("highest", "lowest"):
            return self._figure(line, key, cells.number)
        try:
            return None if cell is None else cells.score(cell)
        except BadCell as error:
            if cells.is_number(cell):
                self.report.ask(self.preview, "rank_by", f"{self.at(line, key)}: {error}")
                return None
        return self._figure(line, key, cells.score)

    @cached_property
    def _known_codes(self) -> dict[str, Outcome]:
        """Those that a sheet's own headings and habits explain."""
        known: dict[str, Outcome] = {}
        outcomes: list[Outcome] = ["win", "loss", "player3", "player4"]
        for (_, at), outcome in zip(self.columns.seats("player").items(), outcomes, strict=False):
            if not self.columns.is_plain and (own := cells.code(self.columns.headings[at])):
                known |= dict.fromkeys((own, f"{own}win", f"{own}wins"), outcome)
        if any(each.startswith("home") for each in known):
            known |= {"h": "win", "home": "win", "a": "loss", "away": "loss"}
        written = {line.cells[key] for line in self.filled_lines for key in self.keys("result") if key in line.cells}
        scorelines = {cells.code(cell) for cell in written if cells.is_scoreline(cell)}
        if scorelines and scorelines <= _ONE_NIL.keys():
            known |= _ONE_NIL
            self.report.note(f"{self.name}: 1-0 and 0-1 were read as who won, and not as Kaps.")
        return known

    def _outcome(self, game: SheetGame, key: str, cell: object) -> Outcome | None:
        code = cells.code(cell)
        outcome = self._codes.get(code) or self._known_codes.get(code)
        if (
            not outcome
            and (outcome := cells.outcome(cell)) == "loss"
            and len(game.entrants) > 2
            and key.startswith("result")
        ):
            outcome = None  # it does not say who won
        if code in self._codes or not outcome:
            self._list_code(code)
        if not outcome:
            game.doubt(
                "codes",
                f"what does {quoted(cells.shown(cell))} mean? Say so, or choose another meaning for the column.",
                key,
            )
        return outcome

    def _read_verdict(self, game: SheetGame, key: str, is_plain: bool) -> None:
        """A winner, result or draw cell."""
        cell, players = game.line.cells.get(key), [each.key for each in game.entrants]
        if cell is None or not players or (cells.is_nothing(cell) and cells.code(cell) not in self._codes):
            return
        code, outcome = cells.code(cell), None
        if cell == UNSAVED or isinstance(cell, date | time):
            self._read_softly(game, key, _no_date)
        elif code in self._codes or code in self._known_codes:
            outcome = self._outcome(game, key, cell)
        elif key == "draw" and code in _YES | _NO:
            outcome = "draw" if code in _YES else None
        elif (
            is_plain
            and code in _YES | _NO
            and word(self.columns.headings[self.header.places[key]]) in ("winner", "win", "won")
        ):
            outcome = "win" if code in _YES else "loss"
        elif (key == "winner" or not cells.outcome(cell)) and (winner := self._named(cell, players, is_plain)):
            game.claims.append(Claim(key, frozenset([winner])))
        elif (
            not is_plain
            and not cells.outcome(cell)
            and (found := cells.scoreline(cell))
            and len(found[0]) == len(players)
        ):
            for entrant, score in zip(game.entrants, found[0], strict=True):
                if entrant.score not in (None, score):
                    game.doubt("columns", f"the columns disagree about {entrant.name}’s score in {game}.", key)
                entrant.score = score
            outcome = self._outcome(game, key, found[1]) if found[1] else None
        elif len(players) > 1 or is_plain:
            outcome = self._outcome(game, key, cell)
        if outcome:
            self._claim(game, key, outcome, is_plain)

    def _named(self, cell: object, players: list[str], is_plain: bool) -> str | None:
        for name in (written := cells.shown(cell), re.sub(r"\s+(won|wins)$", "", written)):
            if folded(name) in players or (is_plain and folded(name) in self._players):
                return folded(name)
        return None

    @cached_property
    def _players(self) -> set[str]:
        return {folded(cells.shown(line.cells.get("player"))) for line in self.filled_lines}

    def _claim(self, game: SheetGame, key: str, outcome: Outcome, is_plain: bool) -> None:
        seat = {"win": 1, "loss": 2, "player3": 3, "player4": 4}.get(outcome, 0)
        seated = {seat_of(each.column)[1] or at: each.key for at, each in enumerate(game.entrants, 1)}
        if outcome == "skip":
            game.doubt("skip", f"{game} is marked {quoted(cells.shown(game.line.cells[key]))}.")
        elif outcome == "score":
            game.doubt("columns", "to read this column as scores, say that it holds them.", key)
        elif is_plain:
            game.entrants[0].outcome = key, outcome
        elif not seat or seat in seated:
            game.claims.append(Claim(key, frozenset([seated[seat]] if seat else [])))


def _is_place(cell: object) -> bool:
    with suppress(BadCell):
        return cells.place(cell) > 0
    return cell == UNSAVED


def _no_date(cell: object) -> None:
    raise BadCell(
        f"the spreadsheet has turned this result into a date or time ({cell}). Format it as text, and type it again."
    )
