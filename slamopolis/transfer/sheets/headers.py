"""What a heading says about its column, and the sheets whose columns are fixed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from games.leagues.names import folded, searchable
from slamopolis.transfer.answers import MAX_SEATS
from slamopolis.transfer.report import BadFile, quoted

HEADER_WITHIN = 50  # rows that are not empty

_PLAYER = "player playername name fullname players member"
_SYNONYMS = {
    "game": "gameno gamenumber gamenr gameid gamenum match matchno matchnumber matchid matchnum matchnr",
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
    optional: tuple[str, ...] = ()
    extra_synonyms: dict[str, str] = {}

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    def spellings(self, column: str) -> list[str]:
        return f"{_SYNONYMS.get(column, '')} {self.extra_synonyms.get(column, '')}".split()


RESULTS = SheetKind("results", "results", ("game", "date", "player"), ("score", "rank"))
KAPS = SheetKind("kaps", "Kap catalogue", ("name", "attack", "defense"), ("kind", "statement"), {"name": "kap kapname"})
TUBES = SheetKind("tubes", "tube lists", ("player", "tube", "kap"), ("count",), {"player": "owner"})
ROSTER = SheetKind("roster", "roster", ("name",), ("email",), {"name": _PLAYER})
KINDS = {kind.slug: kind for kind in (RESULTS, KAPS, TUBES, ROSTER)}

_KNOWN = {word for kind in KINDS.values() for each in kind.columns for word in (each, *kind.spellings(each))}


def _index(words_of: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_of.items() for word in words.split()}


_GROUPS = "table round rd rnd division div group pool board section league stage heat session week event tournament leg"
_WHOLE_HEADINGS = _index(
    {
        "game": f"game {_SYNONYMS['game']}",
        "date": f"date {_SYNONYMS['date']} night matchnight evening when timestamp dateofgame dateofmatch",
        "time": "time start starttime started startedat kickoff",
        "group": " ".join(
            group + tail for group in _GROUPS.split() for tail in ("", "no", "nr", "num", "number", "id")
        ),
        "result": "result results outcome res wl wld wdl wlt winloss winlose wonlost winlossdraw win won scoreline ft",
        "draw": "draw drawn tie tied isdraw",
        "winner": "wonby whowon victor",
        "loser": "runnerup defeated",
        "losers": "losers",
        "score": "winnerscircle",
        "ignore": "notes note comment comments remarks venue location referee umpire scorekeeper scorer host total "
        "totals sum average duration minutes id no nr enteredby recordedby reportedby",
    }
)
_ROLES = _index(
    {
        "player": "player p name team member competitor participant",
        "score": "score scores s kaps circle goals",
        "points": "points pts",
        "rank": "rank place position pos placing finish",
    }
)
_SEATS = _index(
    {
        "1": "a one home h white red east for my own your",
        "2": "b two away visitor visitors visiting guest black blue south against their",
        "3": "c three west",
        "4": "d four north",
    }
) | {str(seat): str(seat) for seat in range(1, MAX_SEATS + 1)}
_PLACES = _index(
    {"1": "winner winning w 1st first", "2": "loser losing l 2nd second", "3": "3rd third", "4": "4th fourth"}
    | {"5": "5th fifth", "6": "6th sixth"}
)
_OPPONENT = {"opponent", "opponents", "opp", "oppo", "opposition", "vs", "versus"}
PLACES = ("winner", "loser", "third", "fourth")


class Heading(NamedTuple):
    """`role` is empty for an unknown heading. `seat` is 0 where it does not say whose column it is."""

    role: str = ""
    seat: int = 0
    by_place: bool = False  # "winner's score", as against "home score"


@lru_cache(4096)
def heading(cell: object) -> Heading:
    if not isinstance(cell, str):
        return Heading()
    if (parsed := _parsed(cell[:80])).seat and word(cell) != "winnerscircle":
        return parsed
    if role := _WHOLE_HEADINGS.get(word(cell)):
        return Heading("player", PLACES.index(role) + 1, True) if role in PLACES else Heading(role)
    return _parsed(re.sub(r"(?<=.)\(.*\)", "", cell[:80]))


def _parsed(text: str) -> Heading:
    text = searchable(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"['’]s\b", "", text)))
    text = re.sub(r"(player|score|name|points|team|rank|winner|loser)(s\b)?", r" \1\2 ", text)
    tokens = [each for each in re.findall(r"\d(?:st|nd|rd|th)|\d+|[^\W\d_]+", text) if each not in ("of", "final")]
    roles = {_ROLES[each] for each in tokens if each in _ROLES}
    seats = [int(_SEATS[each]) for each in tokens if each in _SEATS]
    places = [int(_PLACES[each]) for each in tokens if each in _PLACES]
    against = sum(each in _OPPONENT for each in tokens)
    if sum(each in _ROLES for each in tokens) + len(seats + places) + against < len(tokens) or len(seats + places) > 1:
        return Heading()
    if not tokens or (len(tokens) == 1 and (len(tokens[0]) == 1 or tokens[0].isdigit() or tokens == ["team"])):
        return Heading()
    role = next((each for each in ("score", "points", "rank") if each in roles), "player")
    if places and ("name" in tokens and "first" in tokens):
        return Heading()
    if places:
        is_seat = "player" in tokens and not {"winner", "winning", "loser", "losing"} & {*tokens}
        return Heading("player" if role == "rank" and "place" in tokens else role, places[0], not is_seat)
    if against:
        return Heading("opponent" if role == "player" and not seats else role, min(MAX_SEATS, 1 + (seats or [1])[0]))
    if tokens in (["for"], ["against"]):
        role = "score"
    return Heading(role, seats[0] if seats else 0)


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


def word(cell: object) -> str:
    """Letters and digits alone, less any remark in brackets."""
    return _word(cell[:80]) if isinstance(cell, str) else ""


@lru_cache(4096)
def _word(text: str) -> str:
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", folded(text))


def likeness_to_header(cells: Sequence[object]) -> int:
    return len({cell for cell in cells[:1000] if word(cell) in _KNOWN or heading(cell).role})


def read_as(kind: SheetKind, cells: Sequence[object]) -> Header:
    """A column's own name wins over its synonyms, which are then extra columns."""
    words = [word(cell) for cell in cells]

    def places(names: Sequence[str]) -> list[int]:
        return [index for index, each in enumerate(words) if each in names]

    found = {column: places([column]) or places(kind.spellings(column)) for column in kind.columns}
    if kind is RESULTS and not found["score"] and not found["rank"]:
        found["score"] = places(["points", "pts"])  # beside a rank, these would be league points
    return Header(kind, cells, {column: at for column, at in found.items() if at})


def catalogue_header(number: int, cells: Sequence[object]) -> Header | None:
    """Of a Kap catalogue or of tube lists. One that lacks a single column is a slip, and not some other table."""
    headers = [read_as(kind, cells) for kind in (KAPS, TUBES)]
    with suppress(StopIteration):
        return without_doubles(number, next(header for header in headers if not header.missing))
    for header in headers:
        if len(header.missing) == 1 and header.found.keys() & {"attack", "defense", "tube"}:
            raise Incomplete(
                f"has no {header.missing[0]} column in its header, row {number}. "
                f"The {header.kind.title} sheet has these columns: {', '.join(header.kind.columns)}."
            )
    return None


class Incomplete(BadFile):
    pass


def without_doubles(number: int, header: Header) -> Header:
    for column, places in header.found.items():
        if len(places) > 1:
            names = " and ".join(quoted(header.cells[place]) for place in places[:2])
            raise BadFile(f"has two {column} columns in its header, row {number}: {names}. Rename or remove one.")
    return header
