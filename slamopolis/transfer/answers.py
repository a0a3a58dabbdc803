"""What an organiser can say about a sheet. The page, the command and the API all fill in this one shape."""

import codecs
import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from games.leagues.names import MAX_NAME, tidy

MAX_SEATS = 12  # read, so that a game of too many can be listed

DateOrder = Literal["dmy", "mdy", "ymd"]
Outcome = Literal["win", "loss", "draw", "player3", "player4", "skip", "score"]
GamesBy = Literal["number", "block", "2", "3", "4"]
Text = Annotated[str, Meta(max_length=MAX_NAME, pattern=r"^[^\x00]*$")]

MEANING_GROUPS = {
    "": {"ignore": "Not used"},
    "When": {"date": "Date", "time": "Time", "game": "Game number", "group": "Table or round"},
    "Who": {"player": "Player", "opponent": "Opponent", **{f"player{n}": f"Player {n}" for n in (2, 3, 4)}},
    "Who won": {
        **{"winner": "Winner", "loser": "Loser or 2nd", "third": "3rd place", "fourth": "4th place"},
        **{"result": "Result", "draw": "Draw (yes/no)", "rank": "Rank", **{f"rank{n}": f"Rank {n}" for n in (2, 3, 4)}},
    },
    "Several names in one cell": {"players": "Players", "losers": "Losers"},
    "Kaps": {"score": "Score", **{f"score{n}": f"Score {n}" for n in (2, 3, 4)}},
    "The heading is a player": {"scores": "Their score", "ranks": "Their rank"},
    "A roster, with no games": {"name": "Name", "email": "E-mail"},
}
MEANINGS = {meaning: label for group in MEANING_GROUPS.values() for meaning, label in group.items()} | {
    f"{role}{seat}": f"{role.title()} {seat}"
    for role in ("player", "score", "rank")
    for seat in range(1, MAX_SEATS + 1)
}
ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "mac-roman": "Older Mac",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1257": "Baltic",
    "cp850": "MS-DOS",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}

# How each answer is given on the command line.
USAGE = {
    "columns": "--column HEADING=MEANING (such as C=player2 or rank=ignore), or all in order with --columns",
    "headings": "--headings scores or --headings ranks",
    "date": "--date YYYY-MM-DD",
    "dates": "--dates dmy, mdy or ymd",
    "codes": "--code CODE=win, loss, draw or skip (or score, in a player’s own column)",
    "encoding": "--encoding, such as windows-1252, windows-1250, windows-1251 or mac-roman",
    "leave_out": "--leave-out, which imports the rest",
    "games_by": "--games-by block, number, 2, 3 or 4",
    "sides": "--sides both or --sides one",
    "trust": "--trust scores or --trust ranks",
    "rank_by": "--rank-by highest or --rank-by lowest",
    "rematches": "--rematches, if these are further games",
}
_ONLY_THIS_TIME = ("date", "rematches", "skip")


class Answers(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to read a sheet. A column is called by its heading, its letter, or its number like `#3`."""

    columns: Annotated[dict[Text, Text], Meta(max_length=400)] = {}
    headings: Literal["scores", "ranks"] | None = None
    header_row: Annotated[int, Meta(ge=0, le=2**20)] | None = None
    date: datetime.date | None = None
    dates: DateOrder | None = None
    codes: Annotated[dict[Text, Outcome], Meta(max_length=400)] = {}
    names: Annotated[dict[Text, Text], Meta(max_length=2000)] = {}
    encoding: Text | None = None
    leave_out: bool | None = None
    games_by: GamesBy | None = None
    sides: Literal["both", "one"] | None = None
    trust: Literal["scores", "ranks"] | None = None
    rank_by: Literal["kaps", "highest", "lowest"] | None = None
    newest_first: bool | None = None
    rematches: bool | None = None
    skip: bool | None = None

    def __post_init__(self) -> None:
        if unknown := [meaning for meaning in self.columns.values() if meaning not in MEANINGS]:
            known = ", ".join(meaning for group in MEANING_GROUPS.values() for meaning in group)
            raise ValueError(f"A column cannot mean {unknown[0]!r}. Choose from: {known}")
        if not all(map(tidy, self.names.values())):
            raise ValueError("A name cannot be matched to an empty one")
        if self.date and self.date.year < 1900:
            raise ValueError("The date must be in 1900 or later")
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise ValueError(f"{self.encoding!r} is no encoding. Try one of: {', '.join(ENCODINGS)}") from None

    @property
    def stated(self) -> dict[str, Any]:
        return {name: value for name in Answers.__struct_fields__ if (value := getattr(self, name)) not in (None, {})}

    def __or__(self, later: "Answers") -> "Answers":
        both = self.stated | later.stated
        for name in ("columns", "codes", "names"):
            own, theirs = getattr(self, name), getattr(later, name)
            both[name] = {key: value for key, value in own.items() if key not in theirs} | theirs
        return Answers(**both)

    @property
    def lasting(self) -> "Answers":
        """Those that hold for next week's sheet too."""
        return structs.replace(self, **dict.fromkeys(_ONLY_THIS_TIME))


class AllAnswers(Answers, kw_only=True):
    """Answers for all the sheets of an import. `sheets` has those for one alone, by its `id` in the report."""

    sheets: Annotated[dict[Text, Answers], Meta(max_length=200)] = {}
    worksheets: Annotated[list[Text], Meta(max_length=200)] = []

    def updated(self, later: "AllAnswers") -> "AllAnswers":
        sheets = self.sheets | {id: self.sheets.get(id, Answers()) | each for id, each in later.sheets.items()}
        return AllAnswers(**(self | later).stated, sheets=sheets, worksheets=later.worksheets or self.worksheets)
