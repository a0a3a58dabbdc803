"""A game as a sheet gives it, and who won it where several columns have a say."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from games.engine.log.entries import Placed
from games.engine.rules.table import SEAT_IDS
from games.leagues import names
from games.store.service.results import BadResult, outranked, placings
from slamopolis.transfer.answers import Answers, Outcome
from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets.cells import Line
from slamopolis.transfer.sheets.dates import When

NO_DATE = When(date.min)
folded = lru_cache(2**15)(names.folded)


@dataclass(slots=True)
class Entrant:
    line: Line
    written: str  # the name in the sheet, which an answer may have matched to another
    name: str
    score: float | None = None
    rank: int | None = None
    column: str = "player"
    outcome: tuple[str, Outcome] | None = None  # a column that says how this player did, and what it says

    @property
    def key(self) -> str:
        return folded(self.written)


class Doubt(NamedTuple):
    """Stops the import unless the league has the game already. `option` is the answer that settles it, if any."""

    option: str
    cause: str
    line: Line
    column: str = ""


class Claim(NamedTuple):
    """What a winner or result column says: the one winner, those who drew, or nobody for a draw of unnamed players."""

    column: str
    first: frozenset[str]


@dataclass(slots=True, eq=False)
class SheetGame:
    line: Line
    when: When
    label: str = ""
    groups: tuple[str, ...] = ()
    entrants: list[Entrant] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    numbered: bool = False  # its day, label and groups tell it from every other game
    in_order: bool = False  # the sheet names its players from the winner down
    spoilt: bool = False  # a bad cell, after which a word about the game as a whole would only mislead
    placed: list[Placed] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def id(self) -> UUID | None:
        """An exported sheet calls each game by its id."""
        if len(self.label) >= 32:
            with suppress(ValueError):
                return UUID(self.label)
        return None

    def doubt(self, option: str, cause: str, column: str = "", seat: int = 0) -> None:
        line = self.entrants[seat].line if seat < len(self.entrants) else self.line
        self.doubts.append(Doubt(option, cause, line, column))

    def __str__(self) -> str:
        called = f"game {quoted(' '.join((*self.groups, self.label)).strip())}" if self.label or self.groups else ""
        return (called or "the game") + (f" of {self.when.day}" if self.when != NO_DATE else "")

    @property
    def words(self) -> str:
        day, clock, _ = self.when
        when = "No date" if self.when == NO_DATE else f"{day.day} {day:%b}{f' {clock:%H:%M}' if clock else ''}"
        return f"{when}: {_result_in_words(self.names, self.placed) if self.placed else listed(self.names) or 'nobody'}"


def listed(things: Iterable[str]) -> str:
    *rest, last = list(things) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def _result_in_words(players: list[str], placed: list[Placed]) -> str:
    order = sorted(zip(players, placed, strict=True), key=lambda each: each[1].rank)
    first = [name for name, each in order if each.rank == 1]
    rest = listed(name for name, each in order if each.rank > 1)
    scores = "–".join(str(each.circle) for _, each in order if each.circle is not None)
    if len(first) == 1:
        return f"{first[0]} beat {rest} {scores}".strip()
    return f"{listed(first)} drew{f' ahead of {rest}' if rest else ''} {scores}".strip()


def _ranks(order: Sequence[float]) -> list[int]:
    return [1 + sum(other < own for other in order) for own in order]


def place(game: SheetGame, answers: Answers) -> None:
    """Fills in `placed` where the sheet gives a result, and adds a doubt for all that is wrong with it."""
    entrants = game.entrants
    if not 2 <= len(entrants) <= len(SEAT_IDS):
        who = f" ({listed(game.names[:6])})" if entrants else ""
        cause = f"a game has 2 to {len(SEAT_IDS)} players, not {len(entrants)}{who}."
        return game.doubt("leave_out", f"in {game}: {cause}" if game.label or game.groups else cause)
    figures, ranks = [each.score for each in entrants], [each.rank for each in entrants]
    if not game.claims and not any(each is not None for each in (*figures, *ranks)):
        return game.doubt("leave_out", f"{game} between {listed(game.names)} has no result.")
    only_ranking = answers.rank_by in ("highest", "lowest")
    scores = [None if figure is None or only_ranking else int(figure) for figure in figures]
    given = [figure if answers.rank_by == "lowest" else -figure for figure in figures if figure is not None]
    by_score = _ranks(given) if len(given) == len(entrants) else None
    if only_ranking and given and not by_score:
        return game.doubt("", f"in {game}: {game.names[figures.index(None)]} has no score.", "score")
    try:
        stated = [each.rank for each in placings(game.names, [None] * len(ranks), ranks)] if any(ranks) else None
        final = _agreed_ranks(game, stated, by_score, answers)
        game.placed = placings(game.names, scores, final or ranks)
    except BadResult as error:
        lacking = error.column == "score" and None in scores
        option = "columns" if error.column == "rank" else "leave_out" if lacking else "rank_by"
        game.doubts = [doubt for doubt in game.doubts if doubt.option != "trust"]
        game.doubt(option, f"in {game}: {error.message}", error.column, error.seat)
    return None


def _agreed_ranks(
    game: SheetGame, stated: list[int] | None, by_score: list[int] | None, answers: Answers
) -> list[int] | None:
    if by_score and answers.trust == "scores":
        return by_score
    keys, ranks = [each.key for each in game.entrants], stated
    for column, first in game.claims:
        if game.in_order and not first and ranks == stated and ranks:
            ranks, game.in_order = [1, 1, *ranks[2:]], False
        base = ranks or by_score or [1] * len(keys)
        top = {key for key, rank in zip(keys, base, strict=True) if rank == 1}
        first = first or frozenset(top if len(top) > 1 else keys)
        if ranks and top != first:
            says = [listed(each.name for each in game.entrants if each.key in who) for who in (first, top)]
            cause = f"the columns disagree about {game}: this one puts {says[0]} first, and another {says[1]}."
            game.doubt("columns", f"{cause} Correct the sheet, or do not use the wrong column.", column)
        elif not ranks:
            ranks = _ranks([0 if key in first else rank for key, rank in zip(keys, base, strict=True)])
    if ranks and by_score and not answers.trust and not game.id:
        for one, other in outranked([-rank for rank in by_score], ranks)[:1]:
            cause = f"{game.names[one]} has a better score than {game.names[other]}, but is not placed above them."
            game.doubt("trust", f"the columns disagree about {game}: {cause}", "score", one)
        if game.in_order and by_score.count(1) > 1:
            game.doubt("trust", f"{game} names a winner, but the scores are level.", "score")
    return ranks or by_score
