"""Known games, written in every layout with the usual noise, come back the same or bring a question."""

import csv
import io
from collections import Counter
from datetime import date, timedelta
from itertools import pairwise
from random import Random
from typing import NamedTuple

import pytest
from django.db import transaction

from tests.slamopolis.transfer.samples import asked, games, messages, nothing_written, workbook

NAMES = ["Ada", "Bo", "Zoë Müller", "Łukasz", "O'Neil", "May", "Win", "Li, Wei", "Иван", "Player 7"]


class Known(NamedTuple):
    day: date
    number: int
    names: list[str]
    scores: list[int]

    @property
    def ranks(self):
        return [1 + sum(other > own for other in self.scores) for own in self.scores]

    def outcome(self, seat):
        return "Loss" if self.ranks[seat] > 1 else "Win" if self.ranks.count(1) == 1 else "Draw"

    def words(self, scored):
        order = sorted(zip(self.ranks, self.names, self.scores, strict=True))
        signs = ["", *(" = " if a[0] == b[0] else " > " for a, b in pairwise(order))]
        seats = (f"{sign}{name}{f' {score}' * scored}" for sign, (_, name, score) in zip(signs, order, strict=True))
        return f"{self.day.day} {self.day:%b}: {''.join(seats)}"


def padded(values):
    return [*values, *[None] * (4 - len(values))]


def by_player(row):
    return lambda game: [row(game, seat) for seat in range(len(game.names))]


def best_first(game):
    return [
        each for seat in sorted((0, 1), key=game.ranks.__getitem__) for each in (game.names[seat], game.scores[seat])
    ]


# The headings after the date, a game's rows, the most players, and whether it has scores.
LAYOUTS = {
    "numbered": ("Game,Player,Score", by_player(lambda g, s: [g.number, g.names[s], g.scores[s]]), 4, True),
    "ranked": ("Match,Name,Place", by_player(lambda g, s: [g.number, g.names[s], g.ranks[s]]), 4, False),
    "tables": ("Table,Player,Kaps", by_player(lambda g, s: [g.number, g.names[s], g.scores[s]]), 4, True),
    "divisions": (
        "Division,Game,Player,Score",
        by_player(lambda g, s: ["AB"[g.number % 2], g.number // 2, g.names[s], g.scores[s]]),
        4,
        True,
    ),
    "unknown divisions": (
        "Klasse,Game,Player,Score",
        by_player(lambda g, s: ["AB"[g.number % 2], g.number // 2, g.names[s], g.scores[s]]),
        2,
        True,
    ),
    "unnumbered": ("Player,Score", by_player(lambda g, s: [g.names[s], g.scores[s]]), 4, True),
    "outcomes": ("Game,Player,Result", by_player(lambda g, s: [g.number, g.names[s], g.outcome(s)]), 2, False),
    "row for each game": (
        "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2,Score 3,Score 4",
        lambda g: [padded(g.names) + padded(g.scores)],
        4,
        True,
    ),
    "home and away": ("Home,Away,Home score,Away score", lambda g: [g.names + g.scores], 2, True),
    "winner and loser": ("Winner,Winner score,Loser,Loser score", lambda g: [best_first(g)], 2, True),
    "one cell": ("Player,Opponent,Score", lambda g: [[*g.names, "{}-{}".format(*g.scores)]], 2, True),
    "one side": ("Player,Opponent,Result", lambda g: [[*g.names, g.outcome(0)]], 2, False),
    "both sides": (
        "Player,Opponent,Result",
        by_player(lambda g, s: [g.names[s], g.names[1 - s], g.outcome(s)]),
        2,
        False,
    ),
    "column for each player": (
        None,
        lambda g: [[dict(zip(g.names, g.scores, strict=True)).get(name) for name in NAMES]],
        4,
        True,
    ),
}
MAY_ALWAYS_ASK = ("unknown divisions", "unnumbered")


def known_games(random, most):
    day = date(2025, 1, 1) + timedelta(random.randrange(300))
    for _ in range(random.randint(1, 3)):
        day += timedelta(7)
        for number in range(2, random.randint(3, 5)):
            names = random.sample(NAMES, random.randint(2, most))
            yield Known(day, number, names, [random.randint(2, 14) for _ in names])


def written(random, headings, rows):
    """As a file, with some of the ways in which people and spreadsheets vary it."""
    spell = random.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %B %Y", "%a %d-%b-%y"])
    as_book, order = random.random() < 0.08, list(range(len(headings)))
    random.shuffle(order)
    case = random.choice([str, str.upper, str.lower]) if "Ada" not in headings else str
    head, table = [case(headings[at]) for at in order], []
    for day, *cells in rows:
        cells = [float(cell) if isinstance(cell, int) and random.random() < 0.1 else cell for cell in cells]
        cells = [f" {cell} " if isinstance(cell, str) and random.random() < 0.1 else cell for cell in cells]
        table.append([[day if as_book else day.strftime(spell), *cells][at] for at in order])
        table += random.choices([[], [[]], [head]], [30, 1, 1])[0]
    table = [head, *table]
    if random.random() < 0.3:
        table = [
            [*row, "Notes" if row is head else random.choice([None, "close", "late start"])] if row else row
            for row in table
        ]
    table = random.choice([[], [["Thursday club results"], []]]) + table
    if as_book:
        return workbook(Results=table)
    text = io.StringIO()
    csv.writer(text, delimiter=random.choice(",;\t"), lineterminator=random.choice(["\n", "\r\n"])).writerows(table)
    return text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_known_games_come_back_or_bring_a_question(club, bring, layout):
    headings, rows_of, most, scored = LAYOUTS[layout]
    outcomes = Counter()
    for seed in range(12):
        random = Random(f"{layout} {seed}")
        known = list(known_games(random, most))
        rows = [[game.day, *row] for game in known for row in rows_of(game)]
        content = written(random, ["Date", *(headings.split(",") if headings else NAMES)], rows)
        with transaction.atomic():
            report = bring(a_csv=content, answers={} if headings else {"headings": "scores"})
            if report.problems:
                assert "" not in asked(report) and nothing_written(), (seed, messages(report))
            else:
                assert games(club.league) == [game.words(scored) for game in known], (seed, content)
            outcomes[bool(report.problems)] += 1
            transaction.set_rollback(True)
    assert outcomes[False] >= 4 or layout in MAY_ALWAYS_ASK
