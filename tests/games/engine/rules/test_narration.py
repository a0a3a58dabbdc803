"""Moves in plain words, and the arithmetic of a confrontation."""

import pytest

from games.engine.rules.decide import decide
from games.engine.rules.moves import CallTime, Concede, EndAttacks, EndTurn, Forfeit, Penalty, Statement
from games.engine.rules.narration import arithmetic, sentence
from tests.games.engine.rules.position import (
    BLUE,
    NAMES,
    RED,
    after,
    attack,
    battle_slam,
    buy_board,
    confront,
    draw,
    fight,
    fought,
    mercenary,
    put,
    repair,
    set_table,
    slam,
    slammer,
    to_armory,
    to_line,
)

CASES = [
    (draw("", ""), slam(RED), "Red slams the Basestack and flips nothing."),
    (draw("", ""), slam(RED, "x y z"), "Red slams the Basestack and flips 3 of 10: X, Y and Z."),
    (draw("", ""), slam(RED, "x1-10"), "Red slams the Basestack and flips all ten: a Chill, which earns another slam!"),
    (draw("tube 10", ""), slam(RED, "x1-10"), "Red slams the Basestack and flips all ten: a Chill!"),
    (after(draw("", ""), slam(RED, "x1-10")), slam(RED, "y1-5"), "Red takes the extra slam and flips 5 of 10."),
    (draw("tube 0 | unplaced x", ""), to_line(RED, "x"), "Red puts X in the Enforcement Line."),
    (draw("tube 0 | line x1-6", ""), to_armory(RED, 2, "x1-6"), "Red puts 6 Kaps on Armorystack 2, which fills it."),
    (draw("line x:10/0", ""), buy_board(RED, "b", "x"), "Red buys a 3-point Bonus Battleboard, paying with X."),
    (
        fought("2: b1-6", "3: e1-6 | board b 4"),
        attack(BLUE, RED, 3, 2, "b"),
        "Blue counter-attacks Red, Armorystack 3 against Armorystack 2, on a 4-point Bonus Battleboard. "
        "The Battlestack also holds 5 leftovers.",
    ),
    (
        draw("1: a1-6", "1: d1-5 | line x", mercenary_stacks=1),
        mercenary(RED, BLUE, (1, "d1-5 x")),
        "Red declares the Mercenary Rule against Blue, who regroups into 1 new Armorystack.",
    ),
    (fight(), battle_slam(RED, "d1"), "Red slams the Battlestack and flips 1 of 12: D1."),
    (
        fight("board b 2", board="b", flipped="a1 d1-6"),
        confront("a1", "d1-6", attacker={"board": True}),
        "Red attacks with A1 (plus the Bonus Battleboard), and Blue defends with 6 Kaps: 7 to 18. "
        "Blue wins and conquers 7 Kaps. The Battlestack ends: Red banks 0 and Blue 7. Red loses the Bonus Battleboard.",
    ),
    (
        after(fight(flipped="a1"), battle_slam(BLUE, "d1")),
        confront("a1", "d1"),
        "Red attacks with A1, and Blue defends with D1: 4 to 4. It is a tie, and nothing is conquered.",
    ),
    (fought(), EndAttacks(RED), "Red closes the series of attacks. Red banks 5 leftovers."),
    (
        fought(spoils="enemy"),
        EndAttacks(RED),
        "Red closes the series of attacks. Red trashes 5 leftovers of their own.",
    ),
    (after(draw("", ""), slam(RED)), EndTurn(RED), "Red ends the turn. It is Blue's turn."),
    (
        after(draw("tube 0", "tube 0"), EndTurn(RED)),
        EndTurn(BLUE),
        "Blue passes. The game is played out: Red and Blue share first place.",
    ),
    (draw("", ""), Concede(RED), "Red concedes. The game ends by concession: Blue is King of Kaps."),
    (draw("", ""), CallTime(), "Time is called: this round is the last."),
    (
        after(draw("circle 1", ""), Concede(BLUE)),
        Penalty(RED, 1),
        "The referee takes 1 Kap from Red's Winner's Circle. The game is ranked again: Red is King of Kaps.",
    ),
    (draw("", "", ""), Forfeit(RED), "The referee rules that Red forfeits the game. It is Blue's turn."),
    (
        draw("line x", ""),
        set_table(BLUE, repair(RED, put("x", "trash"))),
        "The referee sets the table, placing 1 Kap. It is Blue's turn.",
    ),
]


@pytest.mark.parametrize(("table", "move", "words"), CASES, ids=[type(move).__name__ for _, move, _ in CASES])
def test_a_move_is_told_with_its_consequences(table, move, words):
    assert sentence(table, decide(table, move), NAMES[: len(table.seats)]) == words


def test_each_term_has_its_label_points_and_rule():
    table = fight("line x:7/1! p:4/0", "line y!!", flipped="a1 d1")
    extras = {"attacker": {"action": "x", "slammer": slammer(2, "p")}, "defender": {"action": "y", "point": True}}
    sums = arithmetic(table, decide(table, confront("a1", "d1", Statement("y", attacker=-2), **extras))[0])
    assert [(term.label, term.points, term.rule) for term in sums.attacker.terms] == [
        ("A1 (Attack)", 4, "6.2"),
        ("X, played from the Line (Attack)", 7, "6.2"),
        ("Made the latest slam", 1, "6.2"),
        ("Grand Slammer", 2, "6.2"),
        ("Statement of Y: “Ask the table.”", -2, "6.3"),
    ]
    assert [(term.points, term.rule) for term in sums.defender.terms] == [(3, "6.2"), (0, "6.3"), (1, "6.2")]
    assert (sums.attacker.total, sums.defender.total, sums.winner, sums.rule) == (12, 4, "attacker", "6.4")


def test_a_win_against_the_totals_is_explained():
    table = fight("", "line y!!", flipped="a1 d1")
    events = decide(table, confront("a1", "d1", Statement("y", winner="defender"), defender={"action": "y"}))
    assert arithmetic(table, events[0]).reason == "The statement of Y names the winner."
    assert "Blue wins by the statement of Y" in sentence(table, events, NAMES)


def test_a_tie_given_to_the_defender_is_explained():
    table = after(fight(flipped="a1", ties="defender"), battle_slam(BLUE, "d1"))
    events = decide(table, confront("a1", "d1"))
    assert arithmetic(table, events[0]).rule == "6.5"
    assert "4 to 4. Blue wins the tie" in sentence(table, events, NAMES)
