"""Rules 4, 7 and 8: series, Bonus Battleboards and the Mercenary Rule."""

import pytest

from games.engine.rules.decide import play
from games.engine.rules.moves import Concede, EndAttacks
from tests.games.engine.rules.position import (
    BLUE,
    GREEN,
    RED,
    after,
    attack,
    battle_slam,
    buy_board,
    circles,
    confront,
    draw,
    fight,
    fought,
    ids,
    mercenary,
    refusal,
    to_armory,
)

EIGHT_STACKS = " | ".join(f"{number}: r{stem}1-6" for number, stem in enumerate("abcdefgh", 1))


def test_an_attack_takes_both_stacks_into_a_battlestack():
    table = fight()
    assert sorted(table.in_play) == ids("a1-6 d1-6")
    assert table.seats[0].armory == table.seats[1].armory == {}


def test_building_with_an_empty_tube_gives_up_the_turns_attacks():
    table = after(draw("tube 0 | 1: a1-5 | line a6", "1: d1-6"), to_armory(RED, 1, "a6"))
    assert refusal(table, attack(RED, BLUE)) == "attack_too_late"


def test_each_opponent_can_be_fought_in_one_turn():
    table = after(fought("2: b1-6", "2: e1-6", "1: g1-6"), EndAttacks(RED))
    assert refusal(table, attack(RED, BLUE, 2, 2)) == "already_fought"
    assert refusal(table, attack(RED, GREEN, 2, 1)) is None


def test_leftovers_join_the_next_battlestack_and_keep_their_owner():
    table = fought("2: b1-6", "2: e1-6")
    play(table, attack(BLUE, RED, 2, 2))
    assert table.battle.attacker.unflipped == ids("e1-6")
    assert table.battle.defender.unflipped == ids("a2-6 b1-6")
    assert table.battle.next_slam == 1


@pytest.mark.parametrize(("allowed", "code"), [(True, None), (False, "no_counter_attacks")])
def test_counter_attacks_are_a_league_option(allowed, code):
    assert refusal(fought("2: b1-6", "2: e1-6", counter_attacks=allowed), attack(BLUE, RED, 2, 2)) == code


def test_leftovers_go_to_whoever_attacked_last():
    table = after(fought("2: b1-6", "2: e1-6:9/9"), attack(BLUE, RED, 2, 2), battle_slam(BLUE, "e1-6 b1"))
    play(table, confront("e1-6", "b1"))
    assert refusal(table, EndAttacks(BLUE)) == "not_your_turn"
    play(table, EndAttacks(RED))
    assert circles(table) == [7, 7 + 10]


@pytest.mark.parametrize(
    ("rows", "banked"),
    [
        (("tube 0", "tube 0 | 2: e1-6"), [7, 5]),
        (("tube 0", "tube 1 | 2: e1-6"), [12, 0]),
        (("tube 0 | 2: b1-6", "tube 0 | 2: e1-6"), [12, 0]),
        (("tube 0", "tube 0"), [12, 0]),
        (("tube 0", "tube 0 | 2: e1-6", "tube 1"), [12, 0, 0]),
        (("tube 0", "tube 0 | 2: e1-6", "tube 0 | 1: g1-6"), [7, 5, 0]),
    ],
)
def test_with_all_tubes_empty_leftovers_go_to_the_only_one_with_a_filled_stack(rows, banked):
    assert circles(after(fought(*rows), EndAttacks(RED))) == banked


def test_the_tube_of_a_player_who_conceded_does_not_count_as_left():
    table = after(fought("tube 0", "tube 0 | 2: e1-6", "tube 9"), Concede(GREEN), EndAttacks(RED))
    assert circles(table) == [7, 5, 0]


def test_with_enemy_spoils_a_takers_own_leftovers_are_trashed():
    table = after(fought(spoils="enemy"), EndAttacks(RED))
    assert (table.seats[0].circle, table.trash) == (ids("d1-6"), ids("a1-6"))


def test_a_board_is_paid_for_without_change():
    table = after(draw("line x:9/0 y:9/0 z", ""), buy_board(RED, "b", "x y z", points=4))
    assert (table.seats[0].boards, table.seats[0].line, table.trash) == ({"b": 4}, [], ["x", "y", "z"])


def test_buying_a_board_is_not_building():
    table = after(draw("line x:10/0 | 1: a1-6", "1: d1-6"), buy_board(RED, "b", "x"))
    assert refusal(table, attack(RED, BLUE, board="b")) is None


def test_a_board_is_bought_between_battlestacks_by_the_player_whose_turn_it_is():
    rows = "line x:10/0", "line y:10/0 | board b 2"
    assert refusal(fight(*rows), buy_board(RED, "b", "x")) == "battle_under_way"
    assert refusal(fought(*rows), buy_board(RED, "b", "x")) is None
    assert refusal(fought(*rows), buy_board(BLUE, "c", "y")) == "not_your_turn"


def test_the_mercenary_rule_regroups_the_opponent():
    table = draw(EIGHT_STACKS, "1: d1-5 | 2: e1-4 | line x1-7")
    play(table, mercenary(RED, BLUE, (1, "d1-5 x1"), (3, "e1-3 x2-4")))
    assert table.seats[1].armory == {1: ids("d1-5 x1"), 2: ["e4"], 3: ids("e1-3 x2-4")}
    assert table.seats[1].line == ids("x5-7")


def test_only_five_of_the_line_count_towards_regrouping():
    assert refusal(draw(EIGHT_STACKS, "line x1-10"), mercenary(RED, BLUE, (1, "x1-6"))) == "nothing_to_regroup"


@pytest.mark.parametrize(("needed", "code"), [(8, "too_few_stacks"), (3, "too_few_stacks"), (2, None), (1, None)])
def test_the_stacks_that_a_mercenary_needs_are_a_league_option(needed, code):
    table = draw("1: a1-6 | 2: b1-6 | 3: c1-5", "1: d1-6", mercenary_stacks=needed)
    assert refusal(table, mercenary(RED, BLUE)) == code


def test_a_mercenary_series_can_start_midway_and_lasts_until_one_side_has_no_stack():
    table = after(fought("2: b1-6:9/9 | 3: c1-6", "2: e1-6", mercenary_stacks=2), mercenary(RED, BLUE))
    assert refusal(table, EndAttacks(RED)) == "mercenary_unfinished"
    after(table, attack(RED, BLUE, 2, 2), battle_slam(RED, "b1-6 e1-6"), confront("b1-6", "e1-6"))
    assert refusal(table, EndAttacks(RED)) is None


def test_the_attacked_player_cannot_declare_the_mercenary_rule():
    assert refusal(fought("2: b1-6", "2: e1-6", mercenary_stacks=1), mercenary(BLUE, RED)) == "not_your_turn"
