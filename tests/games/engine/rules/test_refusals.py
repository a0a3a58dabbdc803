"""One position for each refusal code: the moves before the last are legal, and the last is refused."""

import pytest

from games.engine.rules.decide import decide, play
from games.engine.rules.moves import CallTime, Concede, EndAttacks, EndTurn, FinalScore, Forfeit, Penalty, Statement
from games.engine.rules.refusals import REFUSALS, Refusal
from games.engine.rules.rulebook import RULES, SECTIONS
from tests.games.engine.rules.position import (
    BLUE,
    GOLD,
    GREEN,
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

ARMED = "1: a1-6", "1: d1-6"
TWO_MORE = "2: b1-6", "2: e1-6"
BOTH = "a1 a2 d1 d2"


def regroup(blue):
    return draw("1: a1-6", blue, mercenary_stacks=1)


def stated():
    return after(draw("1: a1-6!!", "1: d1-6!!"), attack(RED, BLUE), battle_slam(RED, "a1 d1"))


CASES = {
    "unknown_player": (draw("", ""), slam(GOLD)),
    "kap_id_taken": (draw("", "line x"), slam(RED, "x")),
    "kap_named_twice": (draw("", ""), slam(RED, "x"), to_line(RED, "x x")),
    "not_your_turn": (draw("", ""), slam(BLUE)),
    "series_open": (fought(), slam(RED)),
    "nothing_to_slam": (draw("tube 0", ""), slam(RED)),
    "too_many_flipped": (draw("tube 2", ""), slam(RED, "x1-3")),
    "slam_due": (draw("", ""), EndTurn(RED)),
    "no_slam_left": (draw("", ""), slam(RED, "x1-9"), slam(RED)),
    "kap_unplaced": (draw("", ""), slam(RED, "x"), EndTurn(RED)),
    "build_before_slam": (draw("line x", ""), to_armory(RED, 1, "x")),
    "kap_not_unplaced": (draw("1: x", ""), slam(RED), to_line(RED, "x")),
    "line_full": (draw("line x1-9", ""), slam(RED, "y z"), to_line(RED, "y z")),
    "kap_not_at_hand": (draw("", "line x"), slam(RED), to_armory(RED, 1, "x")),
    "stack_full": (draw("1: a1-5", ""), slam(RED, "y z"), to_armory(RED, 1, "y z")),
    "too_many_stacks": (draw("1: a | 2: b | 3: c | 4: d", ""), slam(RED, "x"), to_armory(RED, 5, "x")),
    "self_attack": (draw(*ARMED), attack(RED, RED)),
    "attack_too_late": (draw(*ARMED), slam(RED), attack(RED, BLUE)),
    "already_fought": (fought(*TWO_MORE), EndAttacks(RED), attack(RED, BLUE, 2, 2)),
    "other_series": (fought(*TWO_MORE, "1: g1-6"), attack(RED, GREEN, 2, 1)),
    "no_counter_attacks": (fought(*TWO_MORE, counter_attacks=False), attack(BLUE, RED, 2, 2)),
    "battle_under_way": (fight(), EndAttacks(RED)),
    "stack_not_filled": (draw("1: a1-6", "1: d1-5"), attack(RED, BLUE)),
    "no_such_board": (draw("1: a1-6", "1: d1-6 | board b 2"), attack(RED, BLUE, board="b")),
    "no_series": (draw("", ""), EndAttacks(RED)),
    "no_battle": (fought(), battle_slam(BLUE)),
    "not_your_slam": (fight(), battle_slam(BLUE)),
    "kap_not_in_stack": (fight(flipped="a1"), battle_slam(BLUE, "a1")),
    "confrontation_due": (fight(flipped=BOTH), battle_slam(BLUE)),
    "no_confrontation_due": (fight(flipped="a1"), confront("a1", "d1")),
    "no_kap_sent": (fight(flipped=BOTH), confront("a1", "")),
    "one_kap_only": (fight(flipped=BOTH, confrontations="single"), confront("a1 a2", "d1")),
    "kap_not_waiting": (fight(flipped=BOTH), confront("d2", "d1")),
    "base_board": (fight("board b 2", flipped=BOTH), confront("a1", "d1", attacker={"board": True})),
    "board_used": (
        fight("board b 2", board="b", flipped=BOTH),
        confront("a1", "d1", attacker={"board": True}),
        confront("a2", "d2", attacker={"board": True}),
    ),
    "point_used": (
        fight(flipped=BOTH),
        confront("a1", "d1", defender={"point": True}),
        confront("a2", "d2", defender={"point": True}),
    ),
    "action_not_in_line": (fight("", "line x!", flipped=BOTH), confront("a1", "d1", attacker={"action": "x"})),
    "not_an_action_kap": (fight("line x", flipped=BOTH), confront("a1", "d1", attacker={"action": "x"})),
    "slammer_used": (
        fight("", "line x y", flipped=BOTH),
        confront("a1", "d1", defender={"slammer": slammer(1, "x")}),
        confront("a2", "d2", defender={"slammer": slammer(1, "y")}),
    ),
    "statement_kap_absent": (stated(), confront("a1", "d1", Statement("a2", 1))),
    "no_statement": (fight(flipped=BOTH), confront("a1", "d1", Statement("a1", 1))),
    "two_winners": (stated(), confront("a1", "d1", *(Statement(kap, winner="attacker") for kap in ("a1", "d1")))),
    "pay_not_in_line": (draw("1: x:10/0", ""), buy_board(RED, "b", "x")),
    "underpaid": (fight("line x:3/9", flipped=BOTH), confront("a1", "d1", attacker={"slammer": slammer(2, "x")})),
    "pays_and_plays": (
        fight("line x!", flipped=BOTH),
        confront("a1", "d1", attacker={"action": "x", "slammer": slammer(1, "x")}),
    ),
    "too_many_boards": (draw("board a 1 | board b 1 | line x:10/0", ""), buy_board(RED, "c", "x")),
    "board_in_play": (draw("board b 1 | line x:10/0", ""), buy_board(RED, "b", "x")),
    "board_lost": (
        fight("board b 1 | line x:10/0", board="b", flipped="a1 d1-6"),
        confront("a1", "d1-6"),
        buy_board(RED, "b", "x"),
    ),
    "too_few_stacks": (draw(*ARMED), mercenary(RED, BLUE)),
    "mercenary_twice": (regroup("1: d1-6"), mercenary(RED, BLUE), mercenary(RED, BLUE)),
    "nothing_to_regroup": (regroup("1: d1-5"), mercenary(RED, BLUE)),
    "regroup_count": (regroup("1: d1-5 | line x"), mercenary(RED, BLUE)),
    "regroup_size": (regroup("1: d1-5 | line x"), mercenary(RED, BLUE, (2, "d1-5"))),
    "regroup_source": (regroup("1: d1-5 | 2: e1-6 | line x"), mercenary(RED, BLUE, (3, "d1-5 e1"))),
    "regroup_line": (regroup("1: d | line x1-6"), mercenary(RED, BLUE, (2, "x1-6"))),
    "regroup_number": (regroup("1: d1-5 | line x y"), mercenary(RED, BLUE, (1, "d1-4 x y"))),
    "mercenary_counter": (regroup("1: d1-6"), mercenary(RED, BLUE), attack(BLUE, RED)),
    "mercenary_unfinished": (regroup("1: d1-6"), mercenary(RED, BLUE), EndAttacks(RED)),
    "time_already_called": (draw("", ""), CallTime(), CallTime()),
    "player_out": (draw("", "", ""), Concede(BLUE), Concede(BLUE)),
    "game_over": (draw("", ""), Concede(BLUE), CallTime()),
    "score_missing": (draw("", ""), FinalScore({RED: 1})),
    "score_too_large": (draw("", ""), FinalScore({RED: 30, BLUE: 31})),
    "penalty_too_large": (draw("circle 1", ""), Penalty(RED, 2)),
    "already_last": (draw("", ""), Concede(BLUE), Forfeit(BLUE)),
    "player_named_twice": (draw("", ""), set_table(RED, repair(RED), repair(RED))),
    "tube_overdrawn": (draw("tube 1", ""), set_table(RED, repair(RED, put("x y", "line"), found="x y"))),
    "unknown_kap": (draw("", ""), set_table(RED, repair(RED, put("x", "line")))),
    "not_the_owner": (draw("", "line x"), set_table(RED, repair(RED, put("x", "line")))),
    "kap_unaccounted": (fight(), set_table(RED)),
}


@pytest.mark.parametrize("code", REFUSALS)
def test_each_refusal_is_reached_cites_a_rule_and_changes_nothing(code):
    start, *moves, illegal = CASES[code]
    table = after(start.copy(), *moves)
    before = table.copy()
    with pytest.raises(Refusal) as refused:
        play(table, illegal)
    assert refused.value.code == code
    assert refused.value.rule in {*RULES, *(section.number for section in SECTIONS)}
    assert refused.value.message(NAMES).endswith(f". (Rule {refused.value.rule})")
    assert table == before


def test_a_refusal_names_the_players():
    with pytest.raises(Refusal) as refused:
        decide(draw("", ""), slam(BLUE))
    assert refused.value.message(NAMES) == "It is Red's turn, not Blue's. (Rule 2)"
