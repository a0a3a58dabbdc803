"""Draws a position and writes moves briefly, so that a test reads as given, when, then.

A position has a row for each seat: red, blue, green, gold. Red is to play.

    draw("tube 20 | line x:5/2 y! | 1: a1-6:4/1 | board b 3 | circle 2", "tube 0 | 1: d1-6")

`a1-6` is six Kaps, `:4/1` their Attack and Defense (3/3 if left out), `!` an Action Kap and `!!` one with a statement.
"""

import re

from msgspec import UNSET

from games.engine.rules import moves as m
from games.engine.rules.decide import decide, play
from games.engine.rules.kaps import Kap
from games.engine.rules.options import Options
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

RED, BLUE, GREEN, GOLD = IDS = ("red", "blue", "green", "gold")
NAMES = [each.title() for each in IDS]
_KAPS = re.compile(r"([a-z]+)(\d*)(?:-(\d+))?(?::(\d+)/(\d+))?(!*)")


def kaps(text):
    found = []
    for word in text.split():
        stem, first, last, attack, defense, marks = _KAPS.fullmatch(word).groups()
        kind, statement = "action" if marks else UNSET, "Ask the table." if marks == "!!" else UNSET
        for number in range(int(first), int(last) + 1) if last else [first]:
            name = f"{stem}{number}"
            found.append(Kap(name, name.upper(), int(attack or 3), int(defense or 3), kind, statement))
    return found


def ids(text):
    return [kap.id for kap in kaps(text)]


def draw(*rows, **options):
    table = Table.new(IDS[: len(rows)], 30, Options(**options))
    for index, row in enumerate(rows):
        for part in filter(str.strip, row.split("|")):
            _lay(table, index, *part.split(maxsplit=1))
    return table


def _lay(table, index, place, text):
    seat = table.seats[index]
    if place == "tube":
        seat.unslammed = int(text)
    elif place == "board":
        board, points = text.split()
        seat.boards[board] = int(points)
    else:
        laid = kaps(f"{IDS[index]}1-{text}" if place == "circle" else text)
        table.kaps.update((kap.id, kap) for kap in laid)
        table.owners.update((kap.id, index) for kap in laid)
        pile = seat.armory.setdefault(int(place[:-1]), []) if place.endswith(":") else getattr(seat, place)
        pile.extend(kap.id for kap in laid)


def after(table, *moves):
    for move in moves:
        play(table, move)
    return table


def refusal(table, move):
    """The code that the move is refused with, or None if it is legal."""
    try:
        decide(table, move)
    except Refusal as refused:
        return refused.code
    return None


def fight(red="", blue="", *others, flipped=None, board=UNSET, **options):
    """Red's a1-6 (4/1) have attacked Blue's d1-6 (1/3), and Red's first slam has flipped `flipped`, if given."""
    table = draw(f"1: a1-6:4/1 | {red}", f"1: d1-6:1/3 | {blue}", *others, **options)
    play(table, attack(RED, BLUE, board=board))
    return table if flipped is None else after(table, battle_slam(RED, flipped))


def fought(red="", blue="", *others, **options):
    """The same Battlestack is over: Red conquered a1 and d1-6, the series is open, and a2-6 are left over."""
    table = fight(red, blue, *others, flipped="a1 d1-6", **options)
    table.kaps["a1"] = Kap("a1", "A1", 99, 0)
    return after(table, confront("a1", "d1-6"))


def circles(table):
    return [len(seat.circle) for seat in table.seats]


def slam(player, flipped=""):
    return m.Slam(player, kaps(flipped))


def to_line(player, placed):
    return m.ToLine(player, ids(placed))


def to_armory(player, stack, placed):
    return m.ToArmory(player, stack, ids(placed))


def buy_board(player, board, pay, points=3):
    return m.BuyBoard(player, board, points, ids(pay))


def attack(attacker, defender, own=1, other=1, board=UNSET):
    return m.Attack(attacker, defender, own, other, board)


def mercenary(attacker, defender, *stacks):
    return m.Mercenary(attacker, defender, [m.NewStack(number, ids(text)) for number, text in stacks])


def battle_slam(player, flipped=""):
    return m.BattleSlam(player, ids(flipped))


def slammer(bonus, pay):
    return m.Slammer(bonus, ids(pay))


def confront(attackers, defenders, *statements, attacker=None, defender=None):
    plays = m.AttackerPlay(ids(attackers), **attacker or {}), m.DefenderPlay(ids(defenders), **defender or {})
    return m.Confront(*plays, list(statements) or UNSET)


def put(placed, place, stack=UNSET):
    return m.Placing(ids(placed), place, stack)


def repair(player, *placings, found="", boards=UNSET):
    return m.SeatRepair(player, kaps(found), list(placings), boards)


def set_table(turn, *repairs, slammed=UNSET):
    return m.SetTable(turn, list(repairs), slammed)
