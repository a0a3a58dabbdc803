"""Brings a sheet's games into the league, and recognises those that it has already."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import pairwise

from django.utils import timezone

from games.engine.log.entries import Placed
from games.store.log import repository
from games.store.log.models import Game
from games.store.service import drafts
from games.store.service.results import outranked
from slamopolis.transfer.existing_games import (
    ANY_ZONE,
    EXPORTED_RESULT,
    RESULT,
    Duplicates,
    ExistingGame,
    Figure,
    origin_of,
)
from slamopolis.transfer.report import MAX_LISTED, GamePreview, GameState, counted, printable, quoted
from slamopolis.transfer.sheets.games import NO_DATE, SheetGame, folded, listed, place
from slamopolis.transfer.sheets.layouts import ResultSheet
from slamopolis.transfer.state import ImportState

NOON = time(12)
GAMES_SHOWN = 8


@dataclass(slots=True)
class Found:
    """A game of a sheet, and what the league has of it."""

    sheet: ResultSheet
    game: SheetGame
    origin: str = ""
    existing: ExistingGame | None = None
    nearly: ExistingGame | None = None


def _plain_origin(game: SheetGame) -> str:
    return origin_of(EXPORTED_RESULT, game.id) if game.id else origin_of(RESULT, game.when.day, folded(game.label))


def _origin(game: SheetGame, repeats: Counter[str]) -> str:
    """Goes by the game's numbers where the sheet has them, or else by its players and figures.

    Unless a game number is all, it starts with what the sheet tells games apart by, and a digest of their values.
    """
    groups = [folded(each) for each in game.groups if each]
    if game.id or (game.numbered and not groups):
        return _plain_origin(game)
    clock = None if game.label or groups else game.when.clock
    scheme = ("g" if game.numbered else "n") * bool(game.label) + "t" * bool(groups) + "c" * bool(clock)
    start = f"{RESULT}{scheme}:{origin_of('', folded(game.label), sorted(groups), clock)[:8]}:"
    if game.numbered:
        return origin_of(start, game.when.day, folded(game.label), groups)
    seats = zip(game.entrants, game.placed, strict=True)
    origin = origin_of(start, game.when.day, sorted((each.key, own.rank, own.circle) for each, own in seats))
    repeats[origin] += 1
    return origin_of(start, origin, repeats[origin])


def _may_be_same(origin: str, other: ExistingGame) -> bool:
    """Two games that sheets number in the same way are told apart by those numbers."""
    own, theirs = origin.split(":")[1:-1], other.origin.split(":")[1:-1]
    if not other.origin.startswith(RESULT):
        return bool(own)
    return own[:1] != theirs[:1] or (bool(own) and own == theirs)


class Results:
    def __init__(self, state: ImportState, progress: Callable[[float], object]) -> None:
        self.state, self._progress, self._zone = state, progress, state.league.zone
        self._last_day = timezone.localdate(timezone=self._zone) + timedelta(1)  # the league's zone may not be set yet
        self._latest: dict[date, time] = {}
        for existing in state.existing.by_origin.values():
            if existing.origin.startswith(RESULT):
                local = existing.played_at.astimezone(self._zone)
                self._latest[local.date()] = max(local.time(), self._latest.get(local.date(), time.min))

    def take(self, sheets: dict[ResultSheet, list[SheetGame]]) -> None:
        """The games of one file."""
        found: list[Found] = []
        players_of: dict[str, set[str]] = {}
        for sheet, games in sheets.items():
            repeats = Counter[str]()
            for game in _in_playing_order(sheet, games):
                self._check(sheet, game)
                found.append(each := Found(sheet, game, _origin(game, repeats) if game.placed else ""))
                players = {entrant.key for entrant in game.entrants}
                if (
                    game.numbered
                    and game.placed
                    and not game.id
                    and players.isdisjoint(players_of.setdefault(each.origin, players))
                ):
                    game.groups += (sheet.grid.title,)  # a worksheet for each division, each with its own game 1
                    each.origin = _origin(game, repeats)
            if alike := sum(repeats.values()) - len(repeats):
                cause = "the same day, players and result as an earlier row. Each was read as a game of its own"
                sheet.report.note(f"{sheet.name} has {counted(alike, 'game')} with {cause}.")
        self._recognise([each for each in found if each.origin])
        asked: set[tuple[str, str]] = set()
        states: dict[SheetGame, GameState] = {}
        for done, each in enumerate(found):
            self._progress(done / len(found))
            states[each.game] = self._take(each, asked)
        for sheet, games in sheets.items():
            _describe(sheet, games, states)

    def _check(self, sheet: ResultSheet, game: SheetGame) -> None:
        seen = set()
        for seat, entrant in enumerate(game.entrants[:MAX_LISTED]):
            player = self.state.people.find(entrant.name)
            if (who := player or folded(entrant.name)) in seen and len(game.entrants) <= 4:
                return game.doubt(
                    "leave_out", f"in {game}: {quoted(entrant.name)} is in it twice.", entrant.column, seat
                )
            seen.add(who)
            if not player and not sheet.is_standard and sheet.is_no_player(entrant):
                cause = f"{quoted(entrant.name)} does not look like one player. If it is, add them to the league first."
                game.doubt("leave_out", cause, entrant.column, seat)
        place(game, sheet.answers)
        if game.when.day > self._last_day and not game.id:
            game.doubt("leave_out", f"{game} is in the future. Correct its date.", "date")
        return None

    def _recognise(self, found: list[Found]) -> None:
        """By origin, or else by day, players and figures: a game may have come in another layout, or by an export."""
        existing, taken = self.state.existing, set[ExistingGame]()
        for each in found:
            game = each.game
            each.existing = existing.by_origin.get(each.origin) or (existing.by_uuid.get(game.id) if game.id else None)
        duplicates = Duplicates(existing)
        duplicates.reserve(each.existing for each in found)
        unknown = [each for each in found if not each.existing]
        for each in unknown:
            # Tables and rounds were once no part of an origin, and a change of zone can move a moment to another day.
            earlier = existing.by_origin.get(_plain_origin(each.game)) if each.game.label else None
            moment = existing.at(self._moment(each.game), 0) if each.game.when.zoned else []
            for other in filter(None, (earlier, *moment)):
                if other not in taken and self._agrees(each.game, other):
                    each.existing = other
                    taken.add(other)
                    break
        duplicates.reserve(taken)
        repeated = Counter[ResultSheet]()
        for each in (unknown := [each for each in unknown if not each.existing]):
            day, figures = each.game.when.day, list(self._figures(each.game))
            each.existing = duplicates.take(day, figures, partial(self._is_candidate, each))
            if each.existing:
                repeated[each.sheet] += 1
            elif each.game.id:
                each.existing = duplicates.take(day, figures, lambda other: other.moves > 0, ANY_ZONE)
        for sheet, count in repeated.items():
            sheet.report.note(
                f"{sheet.name}: {counted(count, 'game')} added nothing, as the league has the same day, players and "
                "figures under another number or id."
            )
        for each in unknown:
            if not each.existing and not each.sheet.answers.rematches:
                wanted = partial(self._may_have_changed, each, bool(repeated))
                each.nearly = duplicates.nearly(each.game.when.day, self._figures(each.game), wanted)

    def _is_candidate(self, found: Found, other: ExistingGame) -> bool:
        return not other.moves if found.game.id else _may_be_same(found.origin, other)

    def _may_have_changed(self, found: Found, repeats_history: bool, other: ExistingGame) -> bool:
        """Whether a game that is nearly the same is more likely this one, corrected, than another."""
        if found.game.id or other.from_exported_sheet:
            return repeats_history and not other.moves
        if not other.origin.startswith(RESULT) or not _may_be_same(found.origin, other):
            return False
        own, theirs = list(self._figures(found.game)), self.state.existing.figures(self.state.existing.seats(other))
        same_figures = own[0][2] is not None and Counter(each[1:] for each in own) == Counter(
            each[1:] for each in theirs
        )
        return same_figures or {each[0] for each in own} == {each[0] for each in theirs}

    def _figures(self, game: SheetGame) -> Iterator[Figure]:
        for name, each in zip(game.names, game.placed, strict=True):
            yield self.state.people.find(name), each.rank, each.circle

    def _take(self, found: Found, asked: set[tuple[str, str]]) -> GameState:
        state, sheet, game = self.state, found.sheet, found.game
        existing = found.existing or state.existing.by_origin.get(found.origin)
        # An origin that is made of the players and figures cannot be had by a game with others.
        if existing and (
            (existing.origin == found.origin and not game.numbered and not game.id) or self._agrees(game, existing)
        ):
            state.report.games.already += 1
            return "already"
        if game.doubts:
            return _raise_doubts(sheet, game, asked)
        if sheet.columns.proposed or game.when == NO_DATE or "sides" in sheet.preview.questions:
            return "unsure"
        where = sheet.at(game.line, "game") if game.label else f"{sheet.name}, row {game.line.number}"
        if existing:
            cause = f"{game} conflicts with {self._described(existing)}. Give it another number, or leave it out"
            state.report.problem(
                "conflict", f"{where}: {cause}: only a ruling, or undoing its import, changes a result."
            )
        elif found.nearly:
            cause = f"{game} looks like {self._described(found.nearly)}, changed since. If so, take it out of the sheet"
            state.report.ask(sheet.preview, "rematches", f"{where}: {cause}, or undo the earlier import.", "conflict")
        else:
            self._add(found)
            return "new"
        return "unsure"

    def _add(self, found: Found) -> None:
        state, game = self.state, found.game
        circles = [each.circle for each in game.placed if each.circle is not None]
        for pair in outranked(circles, [each.rank for each in game.placed])[:1]:
            one, other = (quoted(game.names[seat]) for seat in pair)
            state.report.note(
                f"{found.sheet.name}, {game}: {one} ranks below {other} with more Kaps, as if they conceded."
            )
        moment, players = self._moment(game), state.people.table(game.names)
        self._latest[moment.date()] = max(moment.time(), self._latest.get(moment.date(), time.min))
        local = not game.when.zoned
        state.add(drafts.from_result(state.league, state.caller, players, game.placed, moment, found.origin, local))

    def _moment(self, game: SheetGame) -> datetime:
        """A game with no time is put at noon, or just after the day's latest."""
        day, clock, _ = game.when
        moment = datetime.combine(day, clock or NOON, self._zone)
        if not clock and day in self._latest:
            moment = max(moment, datetime.combine(day, self._latest[day], self._zone) + timedelta(microseconds=1))
        return moment

    def _agrees(self, game: SheetGame, existing: ExistingGame) -> bool:
        people = self.state.people
        seats = {people.person(seat.player): seat for seat in self.state.existing.seats(existing)}
        found = [seats.get(player) if (player := people.find(name)) else None for name in game.names]
        return (
            len(seats) == len(found)
            and all(seat and _fits(own, seat.rank, seat.circle) for own, seat in zip(game.placed, found, strict=True))
        ) or _is_as_first_entered(game, existing)

    def _described(self, existing: ExistingGame) -> str:
        figures = "; ".join(
            f"{player}, rank {rank or 'none'}" + ("" if circle is None else f", score {circle}")
            for player, rank, circle in self.state.existing.figures(self.state.existing.seats(existing))
        )
        return f"{'the one that the league has' if existing.pk else 'an earlier one in this import'} ({figures})"


def _fits(given: Placed, rank: int | None, circle: int | None) -> bool:
    return given.rank == rank and given.circle in (None, circle)


def _is_as_first_entered(game: SheetGame, existing: ExistingGame) -> bool:
    """Rulings, renames and erasures change a game, and the sheet that it came from is still no conflict."""
    if not existing.pk:
        return False
    stored = Game.objects.get(pk=existing.pk)
    [first] = repository.entries(stored, 1, 1)
    if not first.setup or not first.result or len(first.result) != len(game.placed):
        return False
    sealed = {digest: folded(text) for digest, text in stored.seals.values_list("digest", "text")}
    return all(
        sealed.get(seated.name) in (None, folded(each.name), each.key) and _fits(given, was.rank, was.circle)
        for each, given, seated, was in zip(game.entrants, game.placed, first.setup.players, first.result, strict=True)
    )


def _raise_doubts(sheet: ResultSheet, game: SheetGame, asked: set[tuple[str, str]]) -> GameState:
    """Raises the one that the others are most likely to follow from."""
    order = ("skip", "", "codes", "games_by", "columns")
    option, cause, line, column = min(game.doubts, key=lambda each: (*order, each.option).index(each.option))
    unfit = next((each for each in game.doubts if each.option == "leave_out"), None)
    if option == "skip" or (unfit and sheet.answers.leave_out and option not in order):
        sheet.left_out.append(game.line.number)
        if len(sheet.preview.left_out) < MAX_LISTED:
            sheet.preview.left_out.append(
                printable(f"Row {game.line.number}: {unfit.cause if unfit and option != 'skip' else cause}")
            )
        return "left out"
    where = sheet.at(line, column) if column in line.header.found else f"{sheet.name}, row {line.number}"
    if not option:
        sheet.report.problem("unreadable", f"{where}: {cause}")
    elif (sheet.name, cause) not in asked or option != "codes":
        asked.add((sheet.name, cause))
        sheet.report.ask(sheet.preview, option, f"{where}: {cause}")
    if option == "columns" and "#" in column and not column.startswith("result"):
        sheet.preview.columns[int(column.partition("#")[2])].unsure = True
    return "unsure"


def _in_playing_order(sheet: ResultSheet, games: list[SheetGame]) -> list[SheetGame]:
    """A sheet may have the newest game first. Its numbers say so, where it has any."""
    days = [game.when.day for game in games]
    same_day = [(one, other) for one, other in pairwise(games) if one.when == other.when]
    steps = [(_numbers(other) > _numbers(one)) - (_numbers(other) < _numbers(one)) for one, other in same_day]
    newest_first = sheet.answers.newest_first
    descending = days == sorted(days, reverse=True)
    if newest_first is None:
        newest_first = descending and -1 in steps and 1 not in steps
        if descending and len({*days}) > 1 and steps and not any(steps):
            sheet.report.note(
                f"{sheet.name} has its latest day first. Each day’s games were read from the top down "
                "(--newest-first turns them round)."
            )
    return games[::-1] if newest_first else games


def _numbers(game: SheetGame) -> list[int]:
    return [] if game.id else [int(each) for each in re.findall(r"\d{1,9}", " ".join((*game.groups, game.label)))]


def _describe(sheet: ResultSheet, games: list[SheetGame], states: dict[SheetGame, GameState]) -> None:
    preview = sheet.preview
    preview.games = [GamePreview(each.line.number, printable(each.words), states[each]) for each in games[:GAMES_SHOWN]]
    preview.game_count = len(games) - len(sheet.left_out)
    if days := sorted({game.when.day for game in games if game.when != NO_DATE and states[game] != "left out"}):
        preview.days = " to ".join(f"{day.day} {day:%b %Y}" for day in dict.fromkeys((days[0], days[-1])))
    if rows := sorted(sheet.left_out):
        numbers = listed([*map(str, rows[:MAX_LISTED]), *["more"] * (len(rows) > MAX_LISTED)])
        sheet.report.note(f"{sheet.name}: {counted(len(rows), 'game')} left out by choice, at row {numbers}.")
