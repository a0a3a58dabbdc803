"""What an import found and did. The command, the page and the API all show this one report."""

from typing import Literal

from msgspec import Struct, field

MAX_LISTED = 100

# Unreadable is bad input. The others are well-formed, and fail a check.
ProblemKind = Literal["unreadable", "illegal", "conflict"]


class BadFile(ValueError):
    """The rest of the file cannot be read. The text goes on from the file's name: "is empty"."""


class Tally(Struct):
    new: int = 0
    already: int = 0


class ImportProblem(Struct):
    kind: ProblemKind
    message: str


class AlikeNames(Struct):
    new: str
    other: str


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

    def problem(self, kind: ProblemKind, message: str) -> None:
        self.problem_count += 1
        self.unreadable |= kind == "unreadable"
        if len(self.problems) < MAX_LISTED:
            self.problems.append(ImportProblem(kind, _plain(message)))

    def note(self, message: str) -> None:
        if len(self.notes) < MAX_LISTED and _plain(message) not in self.notes:
            self.notes.append(_plain(message))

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


def _plain(message: str) -> str:
    """Messages quote files, whose control characters must reach neither a terminal nor the database."""
    return "".join(char if char.isprintable() else " " for char in message[:1000])
