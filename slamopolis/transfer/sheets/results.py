"""The results sheet. A result is known by its date and `game`, so the same one with other figures is a conflict."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from games.engine.log.entries import Placed
from games.leagues.names import folded
from games.store.log import repository
from games.store.log.models import Game
from games.store.service import drafts
from games.store.service.results import BadResult, outranked, placings
from slamopolis.transfer.existing_games import (
    ANY_ZONE,
    EXPORTED_RESULT,
    RESULT,
    Duplicates,
    ExistingGame,
    Figure,
    origin_of,
)
from slamopolis.transfer.report import counted, quoted
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.cells import Line, Sheet
from slamopolis.transfer.sheets.dates import DateOrder, Dates, When
from slamopolis.transfer.state import ImportState

NOON = time(12)
_NOTHING = ("-", "–", "—", "n/a", "na")


class Entrant(NamedTuple):
    line: Line
    name: str
    score: int | None
    rank: int | None


@dataclass
class Result:
    label: str
    when: When
    entrants: list[Entrant] = field(default_factory=list)
    spoilt: bool = False  # a bad cell, after which a word about the game as a whole would only mislead
    placed: list[Placed] = field(default_factory=list)
    duplicate: ExistingGame | None = None
    nearly: ExistingGame | None = None

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @cached_property
    def id(self) -> UUID | None:
        """An exported sheet calls each game by its id."""
        with suppress(ValueError):
            return UUID(self.label)
        return None

    @cached_property
    def origin(self) -> str:
        if self.id:
            return origin_of(EXPORTED_RESULT, self.id)
        return origin_of(RESULT, self.when.day, folded(self.label))

    def __str__(self) -> str:
        return f"game {quoted(self.label)} of {self.when.day}"


class Results:
    def __init__(self, state: ImportState, order: DateOrder | None, progress: Callable[[float], object]) -> None:
        self.state, self._order, self._progress = state, order, progress
        self._latest: dict[date, datetime] = {}
        for existing in state.existing.by_origin.values():
            if existing.origin.startswith(RESULT):
                day = existing.played_at.astimezone(state.league.zone).date()
                self._latest[day] = max(existing.played_at, self._latest.get(day, existing.played_at))

    def take(self, sheets: list[Sheet]) -> None:
        """The worksheets of one file, which settle each other's dates."""
        lines = {sheet: _filled_down(sheet, sheet.lines()) for sheet in sheets}
        written = (line.cells["date"] for each in lines.values() for line in each if "date" in line.cells)
        dates = Dates(written, self.state.league.zone, sheets[0].epoch, self._order)
        if dates.looks_half_converted:
            self.state.report.note(
                f"{sheets[0].name}: some dates are text and others are date cells. Check that the spreadsheet has not "
                "swapped day and month in the date cells."
            )
        results = [(sheet, result) for sheet in sheets for result in _gathered(sheet, lines[sheet], dates)]
        self.state.report.ambiguous_dates |= dates.ambiguous
        sound = [(sheet, result) for sheet, result in results if not result.spoilt and self._place(sheet, result)]
        self._find_duplicates([result for _, result in results], sheets[0])
        for done, (sheet, result) in enumerate(sound):
            self._progress(done / len(sound))
            self._take(sheet, result)

    def _place(self, sheet: Sheet, result: Result) -> bool:
        entrants = result.entrants = self._without_repeats(result.entrants)
        scores, ranks = [each.score for each in entrants], [each.rank for each in entrants]
        try:
            self._check_different(result)
            result.placed = placings(result.names, scores, ranks)
        except BadResult as error:
            sheet.problem(entrants[error.seat].line, error.column, f"in {result}: {error.message}")
        return bool(result.placed)

    def _find_duplicates(self, results: list[Result], sheet: Sheet) -> None:
        """An export calls a game by an id that a club's own sheet, a record or another league's export does not have.

        Two games of a club's own sheets are never duplicates: their numbers tell them apart.
        """
        existing = self.state.existing
        bare = Duplicates(existing, lambda each: not each.moves)
        exported = Duplicates(existing, lambda each: each.from_exported_sheet)
        played = Duplicates(existing, lambda each: each.moves > 0)
        known = [self._known(result) for result in results]
        for duplicates in bare, exported, played:
            duplicates.reserve(known)
        unknown = [result for result, found in zip(results, known, strict=True) if result.placed and not found]
        for result in unknown:
            result.duplicate = (bare if result.id else exported).take(result.when.day, self._figures(result))
        if count := sum(bool(result.duplicate) for result in unknown):
            sheet.report.note(
                f"{sheet.name}: {counted(count, 'game')} added nothing, as the league has the same day, players and "
                "figures under another number or id."
            )
        for result in unknown:
            if result.id and not result.duplicate:
                result.duplicate = played.take(result.when.day, self._figures(result), ANY_ZONE)
        # The file tells a history that the league has, so a game that is nearly the same has been changed since.
        for result in unknown if count else ():
            if not result.duplicate:
                result.nearly = (bare if result.id else exported).nearly(result.when.day, self._figures(result))

    def _figures(self, result: Result) -> Iterator[Figure]:
        for name, each in zip(result.names, result.placed, strict=True):
            yield self.state.people.find(name), each.rank, each.circle

    def _take(self, sheet: Sheet, result: Result) -> None:
        state, placed = self.state, result.placed
        if result.nearly:
            cause = f"{result} looks like {self._described(result.nearly)}, changed since. Leave it out"
            advice = "or if it is another game, import it in a sheet of its own."
            sheet.problem(result.entrants[0].line, "game", f"{cause}, {advice}", "conflict")
        elif not (existing := self._known(result) or result.duplicate):
            self._note_concession(sheet, result, placed)
            players, moment = state.people.table(result.names), self._moment(result)
            state.add(drafts.from_result(state.league, state.caller, players, placed, moment, result.origin))
        elif self._is_as_stored(result, placed, existing) or self._is_as_first_entered(result, placed, existing):
            state.report.games.already += 1
        else:
            cause = f"{result} conflicts with {self._described(existing)}. Give it another number, or leave it out"
            sheet.problem(result.entrants[0].line, "game", f"{cause}: only a ruling changes a result.", "conflict")

    def _without_repeats(self, entrants: list[Entrant]) -> list[Entrant]:
        """A game pasted twice is one game. A single repeated row may hide a mistyped name, so it stays an error."""
        rows = [(folded(each.name), each.score, each.rank) for each in entrants]
        size = len(set(rows))
        return entrants[:size] if size > 1 and rows == rows[:size] * (len(rows) // size) else entrants

    def _check_different(self, result: Result) -> None:
        seen = set()
        for seat, name in enumerate(result.names):
            if (who := self.state.people.find(name) or folded(name)) in seen:
                raise BadResult(f"{quoted(name)} is in it twice.", "player", seat)
            seen.add(who)

    def _known(self, result: Result) -> ExistingGame | None:
        existing = self.state.existing
        return existing.by_origin.get(result.origin) or (existing.by_uuid.get(result.id) if result.id else None)

    def _note_concession(self, sheet: Sheet, result: Result, placed: list[Placed]) -> None:
        circles = [each.circle for each in placed if each.circle is not None]
        if pairs := outranked(circles, [each.rank for each in placed]):
            one, other = (quoted(result.names[seat]) for seat in pairs[0])
            sheet.report.note(f"{sheet.name}, {result}: {one} ranks below {other} with more Kaps, as if they conceded.")

    def _moment(self, result: Result) -> datetime:
        """Each game of a day comes after the one before it, whatever times the sheet gives."""
        day, clock = result.when
        moment = datetime.combine(day, clock or NOON, self.state.league.zone).astimezone(UTC)
        if day in self._latest:
            moment = max(moment, self._latest[day] + timedelta(microseconds=1))
        self._latest[day] = moment
        return moment

    def _is_as_stored(self, result: Result, placed: list[Placed], existing: ExistingGame) -> bool:
        people = self.state.people
        seats = {people.person(seat.player): seat for seat in self.state.existing.seats(existing)}
        found = [seats.get(player) if (player := people.find(name)) else None for name in result.names]
        return len(seats) == len(found) and all(
            seat and _agrees(given, seat.rank, seat.circle) for given, seat in zip(placed, found, strict=True)
        )

    def _is_as_first_entered(self, result: Result, placed: list[Placed], existing: ExistingGame) -> bool:
        """Rulings, renames and erasures change a game, and the sheet that it came from is still no conflict."""
        if not existing.pk:
            return False
        game = Game.objects.get(pk=existing.pk)
        [first] = repository.entries(game, 1, 1)
        if not first.setup or not first.result or len(first.result) != len(placed):
            return False
        sealed = {digest: folded(text) for digest, text in game.seals.values_list("digest", "text")}
        return all(
            sealed.get(seated.name) in (None, folded(name)) and _agrees(given, was.rank, was.circle)
            for name, given, seated, was in zip(result.names, placed, first.setup.players, first.result, strict=True)
        )

    def _described(self, existing: ExistingGame) -> str:
        figures = "; ".join(
            f"{self.state.people.person(seat.player)}, rank {seat.rank or 'none'}"
            + ("" if seat.circle is None else f", score {seat.circle}")
            for seat in self.state.existing.seats(existing)
        )
        whose = "the one that the league has" if existing.pk else "an earlier one in this import"
        return f"{whose} ({figures})"


def _agrees(given: Placed, rank: int | None, circle: int | None) -> bool:
    return given.rank == rank and given.circle in (None, circle)


def _filled_down(sheet: Sheet, lines: list[Line]) -> list[Line]:
    """Merged cells give a value once. Where a column repeats its values, an empty cell is a slip, and stays empty."""
    for column in ("game", "date"):
        pairs = list(pairwise(line.cells for line in lines))
        if any(column in above and above[column] == below.get(column) for above, below in pairs):
            continue
        for above, below in pairs:
            if column in above and column not in below:
                below[column] = above[column]
                sheet.report.note(f"{sheet.name}: each empty {column} cell was read as the one above it.")
    return lines


def _gathered(sheet: Sheet, lines: list[Line], dates: Dates) -> list[Result]:
    results: dict[tuple[date, str], Result] = {}
    bad_dates: set[object] = set()
    broken: list[tuple[When | None, str | None]] = []
    for line in lines:
        before = sheet.report.problem_count
        label, written = sheet.read(line, "game", cells.label), line.cells.get("date")
        when = None if written in bad_dates else sheet.read(line, "date", dates.read)
        name = sheet.read(line, "player", cells.name)
        score, rank = sheet.read(line, "score", _or_none(cells.score)), sheet.read(line, "rank", _or_none(cells.place))
        if when and label:
            result = results.setdefault((when.day, folded(label)), Result(label, when))
            result.entrants.append(Entrant(line, name or "", score, rank))
            result.spoilt |= sheet.report.problem_count > before
        else:
            broken.append((when, label))
            if written is not None and not when:
                bad_dates.add(written)
    # A row that lost its date or its game leaves some other game a player short.
    labels, days = {folded(label) for _, label in broken if label}, {when.day for when, _ in broken if when}
    return [result for (day, label), result in results.items() if label not in labels and day not in days]


def _or_none(reader: Callable[[object], int]) -> Callable[[object], int | None]:
    return lambda cell: None if cells.text(cell).casefold() in _NOTHING else reader(cell)
