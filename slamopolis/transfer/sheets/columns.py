"""Which row is a sheet's header and what each column means: by its heading, by what it holds, or by an answer."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from openpyxl.utils import get_column_letter

from games.leagues.names import folded
from slamopolis.transfer import layout
from slamopolis.transfer.answers import Answers
from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.cells import is_number
from slamopolis.transfer.sheets.dates import is_clock, is_date
from slamopolis.transfer.sheets.grid import Row, is_filled
from slamopolis.transfer.sheets.headers import (
    HEADER_WITHIN,
    PLACES,
    RESULTS,
    ROSTER,
    Heading,
    heading,
    likeness_to_header,
    read_as,
    word,
)

SAMPLE = 300  # rows by which a column is judged
REPEATABLE = ("ignore", "group", "result", "scores", "ranks")
_ABOUT_PEOPLE = re.compile(r"age|year|born|birth|join|since|class|grade|phone|mobile|member|paid|fee|zip|post|^no$|id$")
_VERSUS = re.compile(r"\w (vs?\.?|versus) \w")
_TALLIES = re.compile(r"(games|matches)?(played|won|lost|drawn|wins|losses|draws)|[pwdl]|pld|gp")


def header_index(rows: list[Row]) -> int | None:
    """What comes before the header is titles. None if the sheet starts with a game."""
    first = rows[:HEADER_WITHIN]
    for at, row in enumerate(first):
        if not read_as(RESULTS, row.cells).missing:
            return at
    widths = [sum(map(is_filled, row.cells)) for row in first]
    usual = max(Counter(widths).items(), key=lambda each: each[0] * each[1])[0]

    def fitness(at: int) -> tuple[int, int, bool]:
        row = first[at].cells
        known, names = likeness_to_header(row), read_as(ROSTER, row).found.get("name")
        is_title = widths[at] == 1 and usual > 1 and not (names and usual == 2)
        if is_title or (known < 2 and not names and _has_figures(row)):
            known = 0
        return known, widths[at], "name" in map(word, row)

    at = max(range(len(first)), key=fitness)
    widest = next(index for index, width in enumerate(widths) if width >= usual)
    if not fitness(at)[0] or (fitness(at)[0] == 1 and at > widest and widths[at] <= usual > 2):
        at = widest
    own = [folded(str(cell)) for cell in first[at].cells if is_filled(cell)]
    below = {folded(str(cell)) for row in first[at + 1 :] for cell in row.cells}
    is_a_game = _has_figures(first[at].cells) or 0 < len(below & {*own}) < len(own) or len({*own}) < len(own)
    return None if is_a_game and fitness(at)[0] < 2 and not read_as(ROSTER, first[at].cells).found else at


def _has_figures(row: Sequence[object]) -> bool:
    return any(is_number(cell) or is_date(cell) for cell in row if is_filled(cell))


def header_key(rows: list[Row], at: int | None) -> str:
    """The same for next week's sheet. One with no header is known by the kinds of its cells."""
    if at is None:
        row = max(rows[:HEADER_WITHIN], key=lambda row: sum(map(is_filled, row.cells)))
        words = ["0" if is_number(cell) else "1" if is_date(cell) else "a" for cell in row.cells if is_filled(cell)]
    else:
        words = [folded(str(cell)) for cell in rows[at].cells]
    return layout.digest("\n".join(words).rstrip().encode())[:32]


def seat_of(meaning: str) -> tuple[str, int]:
    """("score", 2) for "score2". The seat is 0 for a column that is about the whole game."""
    if found := re.fullmatch(r"(player|score|rank)(\d*)", meaning):
        return found[1], int(found[2] or 1)
    return ("player", 2) if meaning == "opponent" else (meaning, 0)


def meaning_at(role: str, seat: int) -> str:
    return role if seat == 1 else f"{role}{seat}"


class Columns:
    """`meanings` has an empty text for a column that nothing is known about."""

    def __init__(self, headings: Sequence[object], rows: list[Row], is_player: Callable[[str], object]) -> None:
        self.written, self.rows, self._is_player = headings, rows[:SAMPLE], is_player
        width = max(len(headings), max((len(row.cells) for row in self.rows), default=0))
        self.headings = [*headings, *[""] * (width - len(headings))]
        while self.headings and not is_filled(self.headings[-1]) and not self.values(len(self.headings) - 1):
            self.headings.pop()
        self.answered: set[int] = set()
        self.proposed: set[int] = set()  # taken for players' columns, which someone must confirm
        self._heads = [heading(cell) for cell in self.headings]
        self.meanings = [""] * len(self.headings)
        if self._is_roster():
            for column, places in read_as(ROSTER, self.headings).found.items():
                self._set(places, column)
        else:
            self._detect()

    def values(self, place: int) -> list[object]:
        own = self.headings[place]
        return [cell for row in self.rows if (cell := row.at(place)) is not None and cell != own]

    def called(self, place: int) -> str:
        own = self.headings[place]
        return quoted(str(own).strip()) if is_filled(own) else f"column {get_column_letter(place + 1)}"

    def where(self, *meanings: str) -> list[int]:
        return [place for place, meaning in enumerate(self.meanings) if meaning in meanings]

    def seats(self, role: str) -> dict[int, int]:
        """The places of the columns with that role, by seat."""
        found = {seat_of(meaning): place for place, meaning in enumerate(self.meanings)}
        return {seat: place for (each, seat), place in sorted(found.items()) if each == role}

    def _set(self, places: Sequence[int], meaning: str) -> None:
        for place in places:
            self.meanings[place] = meaning

    def _mostly(self, place: int, test: Callable[[object], object]) -> bool:
        values = self.values(place)[:40]
        return sum(bool(test(cell)) for cell in values) > len(values) / 2

    def _with_role(self, *roles: str) -> list[int]:
        return [place for place, head in enumerate(self._heads) if head.role in roles]

    def _detect(self) -> None:
        for role in ("ignore", "group", "result", "draw", "losers"):
            self._set(self._with_role(role), role)
        plain = read_as(RESULTS, self.headings)
        self._set(plain.found.get("game", []), "game")
        self._detect_dates(plain.found.get("date", []))
        players = [at for at in self._with_role("player", "opponent") if not self._heads[at].by_place]
        places = [at for at in self._with_role("player") if self._heads[at].by_place]
        if self._has_a_row_for_each_player(players, plain.places) and not plain.missing:
            players = plain.found["player"]
        elif len({word(self.headings[at]) for at in players}) > 1 and not any(self._heads[at].seat for at in players):
            players = plain.found.get("player", players)  # such as "player" beside "name"
        if not players:
            versus = [at for at in self.where("", "game") if self._mostly(at, lambda cell: _VERSUS.search(str(cell)))]
            self._set(versus, "players")
        if len(players) == 1 and self._heads[players[0]].role == "opponent" and places:
            self._heads[players[0]] = Heading("player", 2, True)  # the winner's opponent
            self._detect_seats([], places + players)
        elif len(players) == 1 and self._heads[players[0]].seat < 2:
            self._set(players, "player")
            self._set([at for at in places if self._heads[at].seat == 1], "winner")
            for role in ("score", "rank"):
                own = [at for at in self._with_role(role) if not self._heads[at].seat]
                self._set(plain.found.get(role, own if plain.missing else []), role)
        else:
            self._detect_seats(players, places)
        for at in self.where("score"):
            if self._mostly(at, cells.is_scoreline):
                self.meanings[at] = "result"
        points = [at for at in self._with_role("points") if self.meanings[at]]
        if self.where("result", "winner") and {cells.shown(cell) for at in points for cell in self.values(at)} <= {
            *("0", "0.5", "1", "2", "3")
        }:
            self._set(points, "ignore")  # league points, beside a column that says who won
        if all(map(self._holds_figures, players)) and not self.where("loser") and self.where(""):
            self._detect_players_columns()

    def _has_a_row_for_each_player(self, players: list[int], plain: dict[str, int]) -> bool:
        """Then a column that names the opponent only repeats another row."""
        if "game" not in plain or any(
            head.seat > 1 for head in self._heads if head.role in ("score", "points", "rank")
        ):
            return False
        sizes = Counter((row.at(plain["game"]), row.at(plain.get("date", 0))) for row in self.rows)
        figure = plain.get("score", plain.get("rank", 0))
        return bool(players) and len(sizes) < len(self.rows) * 0.75 and self._mostly(figure, is_number)

    def _detect_dates(self, by_heading: list[int]) -> None:
        def holding_dates(places: Sequence[int]) -> list[int]:
            return [at for at in places if self._mostly(at, is_date)]

        named = [at for at in by_heading if word(self.headings[at]) == "date" or not self.values(at)]
        unnamed = [at for at in self._with_role("", "group", "time") if not self._mostly(at, is_number)]
        found = named or holding_dates(by_heading) or holding_dates(self._with_role("date")) or holding_dates(unnamed)
        self._set(found, "date")
        for at in self._with_role("time"):
            if at not in found and not self.where("time") and self._mostly(at, is_clock):
                self.meanings[at] = "time"

    def _detect_seats(self, players: list[int], places: list[int]) -> None:
        seats = self._number(players, "player", range(1, len(players) + 1))
        self._set([at for at in players if self._heads[at].role == "opponent"], "opponent")
        for at in places:
            seat = self._heads[at].seat
            self.meanings[at] = PLACES[seat - 1] if seat <= len(PLACES) else meaning_at("player", seat)
        seats = seats or [self._heads[at].seat for at in places]
        for role, found in (
            ("score", self._with_role("score") or self._with_role("points")),
            ("rank", self._with_role("rank") if players else []),
        ):
            # Beside "player 1" and "player 2", the "winner's score" is either's.
            self._number([at for at in found if not (players and self._heads[at].by_place)], role, seats)

    def _number(self, places: list[int], role: str, seats: Sequence[int]) -> list[int]:
        """Columns that do not say whose they are go with the players in order."""
        stated = [self._heads[at].seat for at in places]
        in_order = not any(stated) and len(places) == len(seats)
        found = list(seats) if in_order else [seat or 1 for seat in stated]
        for at, seat in zip(places, found, strict=True):
            scoreline = role == "score" and self._mostly(at, cells.is_scoreline)
            self.meanings[at] = "result" if scoreline else meaning_at(role, seat)
        return found

    def _holds_figures(self, place: int) -> bool:
        """As a player's own column does, which is empty if they have not played yet."""

        def is_figure(cell: object) -> bool:
            return is_number(cell) or cells.is_nothing(cell) or bool(cells.outcome(cell))

        named = isinstance(self.headings[place], str) and is_filled(self.headings[place])
        return named and (self._mostly(place, is_figure) or not self.values(place))

    def _detect_players_columns(self) -> None:
        # A player may be called Red, Win or Player 7.
        found = [at for at, each in enumerate(self.meanings) if seat_of(each)[0] in ("", "player", "result")]
        found = [at for at in found if self._holds_figures(at)]
        if len(found) < 2 or self.where("score", "rank"):
            return
        rows = [{cells.shown(row.at(at)) for at in found if is_number(row.at(at))} for row in self.rows]
        like_ranks = all("1" in row and row <= {*"123456"} for row in rows if row) and any(rows)
        self._set(found, "ranks" if like_ranks else "scores")
        if like_ranks or not all(self._is_player(str(self.headings[at])) for at in found):
            self.proposed = set(found)

    def _is_roster(self) -> bool:
        """Only if nothing in it looks like results."""
        roster = read_as(ROSTER, self.headings)
        if roster.missing or not read_as(RESULTS, self.headings).missing:
            return False
        own = {at for places in roster.found.values() for at in places}
        others = [at for at in range(len(self.headings)) if at not in own and not self._is_about_people(at)]
        names = [folded(str(cell)) for cell in self.values(roster.places["name"])]
        if len(roster.found["name"]) > 1 and any(self._heads[at].role in ("score", "result") for at in others):
            return False
        telling = sum(self._heads[at].role in ("score", "points", "rank", "game") for at in others)
        figures, addressed = 0, "email" in roster.found and telling < 2
        of_games = False  # figures under a heading such as "Week 2"
        for at in others:
            role, seat, _ = self._heads[at]
            if role in ("opponent", "result") or (role == "player" and seat and word(self.headings[at]) != "home"):
                return False
            if not addressed and (telling or self._names_others(at, names)):
                return False
            if self._mostly(at, lambda cell: cells.is_scoreline(cell) or cells.outcome(cell)) and not addressed:
                return False
            if role != "ignore" and self._mostly(at, lambda cell: is_number(cell) and len(str(cell)) < 7):
                figures += 1
                called = cells.shown(self.headings[at])
                of_games |= bool(
                    role or re.search(r"\d", called) or _TALLIES.fullmatch(word(called)) or folded(called) in names
                )
        repeated = len({*names}) < len(names) and len({tuple(row.cells) for row in self.rows}) > len({*names})
        dated = any(self._mostly(at, is_date) for at in others)
        harmless = not of_games and all(map(self._is_player, names))  # it would add nobody
        return addressed or not ((figures and not harmless) or (repeated and (dated or figures)))

    def _is_about_people(self, place: int) -> bool:
        return not self._heads[place].role and bool(
            _ABOUT_PEOPLE.search(word(self.headings[place]).replace("average", ""))
        )

    def _names_others(self, place: int, names: list[str]) -> bool:
        known = set(names)
        differs = [folded(str(cell)) for cell in self.values(place)] != names
        return differs and self._mostly(place, lambda cell: folded(str(cell)) in known)

    def find(self, called: str) -> list[int]:
        """By heading, or else by letter or number."""
        if not re.fullmatch(r"#\d+", called) and (
            found := [at for at, cell in enumerate(self.headings) if folded(cells.shown(cell)) == folded(called)]
        ):
            return found
        names = [(get_column_letter(at + 1), f"#{at + 1}") for at in range(len(self.headings))]
        return [at for at, each in enumerate(names) if called.strip().upper() in each]

    def apply(self, answers: Answers) -> None:
        given = {at: meaning for called, meaning in answers.columns.items() for at in self.find(called)}
        if answers.headings:
            about_games = self.where("date", "time", "game", "group", "ignore")
            theirs = [at for at in range(len(self.headings)) if at not in about_games and self._holds_figures(at)]
            given = dict.fromkeys(theirs if len(theirs) > 1 else [], answers.headings) | given
        given = {
            at: meaning.removesuffix("1") if seat_of(meaning)[1] == 1 else meaning for at, meaning in given.items()
        }
        said = {seat_of(meaning) for meaning in given.values() if meaning not in REPEATABLE}
        roles = {role for role, _ in said}
        for at, meaning in enumerate(self.meanings):
            # An answer overrules what was detected for any other column that it cannot stand beside.
            if seat_of(meaning) in said or "name" in roles or (at in self.proposed and "player" in roles):
                self.meanings[at] = meaning if meaning == "email" and "email" not in roles else ""
            elif meaning == "name" and roles - {"name", "email"}:
                self.meanings[at] = "player"
        for at, meaning in given.items():
            self.meanings[at] = meaning
        self.answered = set(given)
        self.proposed = {at for at in self.proposed - self.answered if self.meanings[at]}

    @property
    def is_roster(self) -> bool:
        return bool(self.where("name"))

    @property
    def is_plain(self) -> bool:
        """A row for each player of each game."""
        return len(self.seats("player")) == 1 and not self.where("loser")

    @cached_property
    def says_who_won(self) -> bool:
        found = self.where("result", "winner", "scores", "ranks", "score", "rank")
        return any(map(self.values, found))

    @property
    def _has_tallies(self) -> bool:
        return sum(bool(_TALLIES.fullmatch(word(cell))) for cell in self.headings) > 1

    @property
    def is_summary(self) -> bool:
        """A league table, with a row for each player and no games."""
        if self.where("date") or len(self.seats("player")) > 1 or self.where("loser", "players", "losers"):
            return False
        return self._has_tallies or not self.where("game")

    @property
    def may_be_games(self) -> bool:
        """Whether it is worth a question, in a workbook that has other worksheets to import."""
        named = self.seats("player") or self.where("loser", "players", "losers", "scores", "ranks")
        scorelines = any(self._mostly(at, cells.is_scoreline) for at in self.where(""))
        figures = sum(self._mostly(at, is_number) for at in self.where(""))
        if named and not self.is_summary and (self.says_who_won or figures > 1):
            return bool(self.where("date")) or not self.where("scores", "ranks")
        return scorelines and bool(self.where("date"))

    def why_unreadable(self) -> str | None:
        counts = Counter(seat_of(meaning) for meaning in self.meanings if meaning and meaning not in REPEATABLE)
        with suppress(StopIteration):
            twice = next(each for each, count in counts.items() if count > 1)
            one, other = [self.called(at) for at, each in enumerate(self.meanings) if seat_of(each) == twice][:2]
            return f"has two {meaning_at(twice[0], twice[1] or 1)} columns: {one} and {other}. Say what each one is."
        players, scores, ranks = (set(self.seats(role)) for role in ("player", "score", "rank"))
        if self.is_roster:
            return None
        if self._has_tallies and self.is_summary and not self.answered:
            return "looks like a league table, which has no games. To take just its players, call their column name."
        if self.where("scores", "ranks"):
            mixed = players or scores or ranks or (self.where("scores") and self.where("ranks"))
            return "has a column for each player beside other columns of players or figures." if mixed else None
        if self.where("players", "losers"):
            if players or ranks or self.where("loser") or (self.where("players") and self.where("losers")):
                return "has several names in one column beside other columns of players or ranks."
            if not self.where("winner") and (self.where("losers") or not (self.where("result") or len(scores) > 1)):
                return "has no column that says who won. Say what each column is."
            return None
        if self.where("loser"):
            if not self.where("winner") or min(players, default=5) < 5:
                return None if len(players) > 1 and self.where("winner") else "needs a winner beside its loser column."
            players |= {seat for seat, each in enumerate(PLACES, 1) if self.where(each)}
        elif 1 not in players:
            return "has no column that is known to hold the players’ names. Say what each column is."
        elif not (scores or ranks or self.where("result", "winner")):
            return "has no score or rank column, and none with the winner or the result. Say what each column is."
        for role, seats in ("score", scores), ("rank", ranks):
            if seats and seats != players and not (self.where("opponent") and list(seats) == [1]):
                return f"has {len(players)} columns of players but {len(seats)} of {role}s, which do not pair up."
        return None

    def stray_players(self) -> list[int]:
        """Unknown columns that name players, who would be missing from their games."""
        if self.is_plain and not read_as(RESULTS, self.headings).missing:
            return []
        if self.where("scores", "ranks"):
            return [
                at
                for at in self.where("")
                if self._is_player(cells.shown(self.headings[at]))
                or any(is_number(cell) or cells.shown(cell).startswith("#") for cell in self.values(at))
            ]
        used = [*self.seats("player").values(), *self.where(*PLACES)]
        names = [folded(str(cell)) for at in used for cell in self.values(at)]
        hint = re.compile("partner|teammate|opponent|player|winner|loser")
        return [
            at
            for at in self.where("")
            if self._names_others(at, names)
            or (hint.search(word(self.headings[at])) and self._mostly(at, lambda cell: not is_number(cell)))
            or self._heads[at] in (Heading("score", 1, True), Heading("points", 1, True))
        ]
