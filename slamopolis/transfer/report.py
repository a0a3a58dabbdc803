"""What an import found and did. The command, the page and the API all show this one report."""

from typing import Literal

from msgspec import Struct, field

from slamopolis.transfer.answers import Answers

MAX_LISTED = 100

# Unreadable is bad input. The others are well-formed, and fail a check.
ProblemKind = Literal["unreadable", "illegal", "conflict"]
GameState = Literal["new", "already", "unsure", "left out"]


class BadFile(ValueError):
    """The rest of the file cannot be read. The text goes on from the file's name: "is empty"."""


class Tally(Struct):
    new: int = 0
    already: int = 0


class ImportProblem(Struct):
    """`option` names the answer that settles it, if one does, and `sheet` is the id of the sheet that it is for."""

    kind: ProblemKind
    message: str
    option: str = ""
    sheet: str = ""


class AlikeNames(Struct):
    new: str
    other: str


class ColumnPreview(Struct):
    letter: str
    heading: str
    meaning: str
    unsure: bool  # a question is about it


class RowPreview(Struct):
    number: int
    cells: list[str]


class GamePreview(Struct):
    row: int
    words: str
    state: GameState


class SheetPreview(Struct):
    """How a sheet of results or players was read: its first rows, and its first games in words."""

    id: str
    name: str
    header: str  # the same for sheets with the same header
    answers: Answers
    remembered: bool = False
    header_row: int = 0
    columns: list[ColumnPreview] = []
    rows: list[RowPreview] = []
    row_count: int = 0
    games: list[GamePreview] = []
    game_count: int = 0
    days: str = ""
    offers: list[str] = []  # the answers that bear on it
    questions: dict[str, list[str]] = {}  # by the answer that settles them
    left_out: list[str] = []
    codes: list[str] = []
    readings: dict[str, str] = {}  # some of its names in each encoding
    alike: list[AlikeNames] = []


class Undone(Struct):
    """What undoing an import removed. `kept` is what it made that has come into use."""

    games: int = 0
    players: int = 0
    seasons: int = 0
    kaps: int = 0
    tubes: int = 0
    kept: list[str] = []

    @property
    def removed(self) -> str:
        counts = {
            "game": self.games,
            "player": self.players,
            "season": self.seasons,
            "Kap": self.kaps,
            "tube": self.tubes,
        }
        return ", ".join(counted(count, thing) for thing, count in counts.items() if count) or "what it added"


class ImportReport(Struct):
    """Lists stop at 100 items. `problem_count` and `players.new` count them all."""

    games: Tally = field(default_factory=Tally)
    players: Tally = field(default_factory=Tally)
    kaps: Tally = field(default_factory=Tally)
    tubes: Tally = field(default_factory=Tally)
    emails: Tally = field(default_factory=Tally)
    sections: list[str] = []
    new_players: list[str] = []
    alike: list[AlikeNames] = []
    notes: list[str] = []
    problems: list[ImportProblem] = []
    problem_count: int = 0
    unreadable: bool = False
    ambiguous_dates: bool = False  # stating the dates' order would settle some of the problems
    sheets: list[SheetPreview] = []
    question_count: int = 0  # the problems that an answer would settle
    undone: Undone | None = None

    def ask(self, sheet: SheetPreview, option: str, message: str, kind: ProblemKind = "unreadable") -> None:
        self.question_count += 1
        self.ambiguous_dates |= option == "dates"
        if len(asked := sheet.questions.setdefault(option, [])) < MAX_LISTED:
            rest = message.removeprefix(sheet.name).lstrip(", ")
            asked.append(printable(rest.replace("row", "Row", 1) if rest.startswith("row") else f"This sheet {rest}"))
        self.problem(kind, message, option, sheet.id)

    def problem(self, kind: ProblemKind, message: str, option: str = "", sheet: str = "") -> None:
        self.problem_count += 1
        self.unreadable |= kind == "unreadable"
        if len(self.problems) < MAX_LISTED:
            self.problems.append(ImportProblem(kind, printable(message), option, sheet))

    def note(self, message: str) -> None:
        if len(self.notes) < MAX_LISTED and printable(message) not in self.notes:
            self.notes.append(printable(message))

    @property
    def tallies(self) -> dict[str, Tally]:
        """Those that have anything to say, by what they count."""
        named = {"game": self.games, "player": self.players, "Kap": self.kaps, "tube": self.tubes}
        return {
            name: tally for name, tally in (named | {"e-mail address": self.emails}).items() if tally != Tally(0, 0)
        }

    @property
    def adds_anything(self) -> bool:
        return bool(self.sections) or any(tally.new for tally in self.tallies.values())

    @property
    def unlisted_problems(self) -> int:
        return self.problem_count - len(self.problems)

    @property
    def unlisted_players(self) -> int:
        return self.players.new - len(self.new_players)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing if count == 1 else plural(thing)}"


def plural(thing: str) -> str:
    return f"{thing}es" if thing.endswith("s") else f"{thing}s"


def quoted(text: object) -> str:
    text = str(text)
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def printable(message: str) -> str:
    """Messages quote files, whose control characters must reach neither a terminal nor the database."""
    return "".join(char if char.isprintable() else " " for char in message[:1000])
