"""Which sheet a header announces, and which of its cells holds each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.leagues.names import folded
from slamopolis.transfer.report import BadFile, quoted

HEADER_WITHIN = 50  # rows that are not empty

_PLAYER = "player playername name fullname players member"
_SYNONYMS = {
    "game": "gameno gamenumber gamenr gameid match matchno matchnumber matchid",
    "date": "played playedon playedat dateplayed gamedate matchdate datetime day",
    "player": _PLAYER,
    "score": "scores finalscore kaps circle winnerscircle",
    "rank": "place position placing finish pos ranking",
    "attack": "att atk attackpoints",
    "defense": "defence def defensepoints defencepoints",
    "kind": "type kaptype",
    "statement": "effect",
    "tube": "tubename gametube",
    "kap": "kapname kaps",
    "count": "quantity qty copies",
    "email": "mail emailaddress",
}


class SheetKind(NamedTuple):
    slug: str
    title: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    telling: tuple[str, ...]  # columns that hint at this sheet
    extra_synonyms: dict[str, str]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    def spellings(self, column: str) -> list[str]:
        return f"{_SYNONYMS.get(column, '')} {self.extra_synonyms.get(column, '')}".split()


RESULTS = SheetKind("results", "results", ("game", "date", "player"), ("score", "rank"), ("game", "score", "rank"), {})
KAPS = SheetKind(
    *("kaps", "Kap catalogue", ("name", "attack", "defense"), ("kind", "statement"), ("attack", "defense")),
    {"name": "kap kapname"},
)
TUBES = SheetKind("tubes", "tube lists", ("player", "tube", "kap"), ("count",), ("tube", "kap"), {"player": "owner"})
ROSTER = SheetKind("roster", "roster", ("name",), ("email",), (), {"name": _PLAYER})
KINDS = {kind.slug: kind for kind in (RESULTS, KAPS, TUBES, ROSTER)}

_KNOWN = {word for kind in KINDS.values() for each in kind.columns for word in (each, *kind.spellings(each))}


@dataclass
class Header:
    kind: SheetKind
    cells: Sequence[object]
    found: dict[str, list[int]]

    @property
    def missing(self) -> list[str]:
        missing = [column for column in self.kind.required if column not in self.found]
        return missing + ["score or rank"] * (self.kind is RESULTS and not self.found.keys() & {"score", "rank"})

    @property
    def places(self) -> dict[str, int]:
        return {column: places[0] for column, places in self.found.items()}

    @property
    def synonyms(self) -> dict[str, str]:
        """The columns that go by another name, with that name."""
        named = {column: self.cells[place] for column, place in self.places.items()}
        return {column: str(cell).strip() for column, cell in named.items() if word(cell) not in (column, "defence")}


def word(cell: object) -> str:
    """Letters and digits alone, less any remark in brackets."""
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", folded(cell[:80])) if isinstance(cell, str) else ""


def likeness_to_header(cells: Sequence[object]) -> int:
    return len({word(cell) for cell in cells[:1000]} & _KNOWN)


def read_as(kind: SheetKind, cells: Sequence[object]) -> Header:
    """A column's own name wins over its synonyms, which are then extra columns."""
    words = [word(cell) for cell in cells]

    def places(names: Sequence[str]) -> list[int]:
        return [index for index, each in enumerate(words) if each in names]

    found = {column: places([column]) or places(kind.spellings(column)) for column in kind.columns}
    if kind is RESULTS and not found["score"] and not found["rank"]:
        found["score"] = places(["points", "pts"])  # beside a rank, these would be league points
    return Header(kind, cells, {column: at for column, at in found.items() if at})


class NoHeader(BadFile):
    def __init__(self, message: str, nearly: bool = False) -> None:
        super().__init__(message)
        self.nearly = nearly  # one column short, so a slip and not some other table


def find_header(rows: Sequence[tuple[int, Sequence[object]]]) -> tuple[int, Header]:
    """The header's index among the rows. What comes before it is titles."""
    read = [(at, read_as(kind, row[1])) for at, row in enumerate(rows[:HEADER_WITHIN]) for kind in KINDS.values()]
    whole = [each for each in read if not each[1].missing]
    best = max(whole, key=lambda each: (len(each[1].found), -len(each[1].synonyms)), default=None)
    first = next((each for each in whole if each[1].kind is not ROSTER), best)
    # A roster needs only a name, so any other sheet with a column missing would pass for one.
    if not first or first[1].kind is ROSTER:
        beyond = len(first[1].found) if first else 1
        hinted = [each for each in read if len(each[1].found) > beyond and each[1].found.keys() & each[1].kind.telling]
        if nearest := max(hinted, key=lambda each: len(each[1].found), default=None):
            raise NoHeader(_lacking(rows[nearest[0]][0], nearest[1]), nearly=len(nearest[1].missing) == 1)
    if not first:
        sheets = "; ".join(f"{kind.title} ({', '.join(kind.columns)})" for kind in KINDS.values())
        raise NoHeader(f"has no header row that names the columns of one of the sheets: {sheets}.")
    _refuse_doubles(rows[first[0]][0], first[1])
    return first


def _lacking(number: int, header: Header) -> str:
    return (
        f"has no {' and no '.join(header.missing)} column in its header, row {number}. "
        f"The {header.kind.title} sheet has these columns: {', '.join(header.kind.columns)}."
    )


def _refuse_doubles(number: int, header: Header) -> None:
    for column, places in header.found.items():
        if len(places) > 1:
            names = " and ".join(quoted(header.cells[place]) for place in places[:2])
            raise BadFile(f"has two {column} columns in its header, row {number}: {names}. Rename or remove one.")
