"""Rules 5 and 6: slamming a Battlestack, and confrontations."""

import pytest

from games.engine.rules.decide import play
from games.engine.rules.moves import Statement
from tests.games.engine.rules.position import (
    BLUE,
    RED,
    after,
    attack,
    battle_slam,
    circles,
    confront,
    draw,
    fight,
    fought,
    ids,
    refusal,
    slammer,
)


def down_to_two(**options):
    """Only a6 and d6 are unflipped, nothing is waiting, and it is Blue's slam."""
    return after(fight(flipped="a1-5 d1-5", **options), confront("a1-5", "d1-5"))


def outcome(table, move):
    confronted = play(table, move)[0]
    return confronted.totals, confronted.winner


@pytest.mark.parametrize(
    ("option", "flipped", "next_slam"),
    [
        ("alternate", "a1", 1),
        ("alternate", "", 1),
        ("until_miss", "", 1),
        ("until_miss", "d1", 0),
        ("until_miss", "a1-5 d1-4", 0),
        ("until_miss", "a1-5 d1-5", 1),
    ],
)
def test_who_slams_next(option, flipped, next_slam):
    assert fight(flipped=flipped, battle_slams=option).battle.next_slam == next_slam


def test_a_slam_counts_in_the_box_score_whoever_owns_the_kaps():
    box = after(fight(flipped="d1 d2"), battle_slam(BLUE), battle_slam(RED, "d3")).seats[0].box
    assert (box.battle_slams, box.battle_faced, box.battle_flipped) == (2, 22, 3)


def test_confrontations_go_on_while_both_sides_have_kaps_waiting():
    table = after(fight(flipped="a1-6 d1-6"), confront("a1-5", "d1-4"))
    assert refusal(table, battle_slam(BLUE)) == "confrontation_due"
    play(table, confront("a6", "d5"))
    assert (table.battle, table.series.leftovers) == (None, ["d6"])


def test_a_side_with_every_kap_waiting_is_still_in_the_fight():
    assert refusal(fight(flipped="a1-6"), battle_slam(BLUE, "d1")) is None


def test_a_battlestack_ends_when_one_side_has_nothing_left():
    table = fought()
    assert (table.battle, circles(table), table.series.leftovers) == (None, [7, 0], ids("a2-6"))
    assert (table.seats[0].box.attacks_won, table.seats[1].box.defenses, table.seats[1].box.defenses_won) == (1, 1, 0)


def test_the_last_two_kaps_get_four_slams_and_a_flip_does_not_restart_the_count():
    table = after(down_to_two(), battle_slam(BLUE), battle_slam(RED, "a6"), battle_slam(BLUE))
    assert table.battle
    play(table, battle_slam(RED))
    assert (table.battle, table.series.leftovers) == (None, ["a6", "d6"])


def test_the_fourth_slam_still_gets_its_confrontation():
    table = after(down_to_two(), battle_slam(BLUE), battle_slam(RED), battle_slam(BLUE), battle_slam(RED, "a6 d6"))
    play(table, confront("a6", "d6"))
    assert circles(table) == [12, 0]


def test_conquered_kaps_stay_in_play_until_the_battlestack_ends():
    table = down_to_two()
    assert (circles(table), len(table.in_play)) == ([0, 0], 12)


@pytest.mark.parametrize(
    ("fights", "boards"),
    [([("a1", "d1-6")], {}), ([("a1-6", "d1-6")], {"b": 2}), ([("a1", "d1-5"), ("a2-6", "d6")], {"b": 2})],
    ids=["lost", "won", "level"],
)
def test_a_board_is_lost_only_when_the_defender_conquers_more(fights, boards):
    table = fight("board b 2", board="b", flipped="a1-6 d1-6")
    after(table, *(confront(*sent) for sent in fights))
    assert table.battle is None and table.seats[0].boards == boards


def test_the_latest_slam_adds_a_point_in_every_confrontation_after_it():
    table = after(fight(flipped="a1 a2"), battle_slam(BLUE, "d1-3"))
    assert outcome(table, confront("a1", "d1 d2")) == ((4, 7), "defender")
    assert outcome(table, confront("a2", "d3")) == ((4, 4), None)


def test_every_term_adds_to_its_side():
    table = fight("board b 5 | line x:7/1! p:4/0", "line y:1/6! q:6/0", board="b", flipped="a1 a2 d1")
    move = confront(
        "a1 a2",
        "d1",
        attacker={"action": "x", "slammer": slammer(2, "p"), "board": True},
        defender={"action": "y", "slammer": slammer(3, "q"), "point": True},
    )
    assert outcome(table, move) == ((4 + 4 + 1 + 5 + 7 + 2, 3 + 1 + 6 + 3), "attacker")
    assert (table.battle.attacker.conquered, sorted(table.trash)) == (ids("a1 a2 d1"), ids("p q x y"))


def test_a_bonus_marked_false_is_not_used_up():
    table = fight("board b 5", board="b", flipped="a1 a2 d1 d2")
    assert outcome(table, confront("a1", "d1", attacker={"board": False}, defender={"point": False}))[0] == (5, 3)
    assert outcome(table, confront("a2", "d2", attacker={"board": True}, defender={"point": True}))[0] == (10, 4)


@pytest.mark.parametrize(("per", "code"), [("battle", "slammer_used"), ("confrontation", None)])
def test_how_often_a_side_may_use_a_grand_slammer(per, code):
    table = fight("line p q", "line r", flipped="a1 a2 d1 d2", grand_slammer=per)
    play(table, confront("a1", "d1", attacker={"slammer": slammer(1, "p")}))
    assert refusal(table, confront("a2", "d2", attacker={"slammer": slammer(1, "q")})) == code
    assert refusal(table, confront("a2", "d2", defender={"slammer": slammer(1, "r")})) is None


@pytest.mark.parametrize(("option", "code"), [("groups", None), ("single", "one_kap_only")])
def test_whether_a_side_may_send_several_kaps(option, code):
    assert refusal(fight(flipped="a1 d1 d2", confrontations=option), confront("a1", "d1 d2")) == code


def test_a_statement_replaces_its_kaps_points_and_may_take_a_total_below_zero():
    table = fight("", "line y:9/9!!", flipped="a1 d1")
    move = confront("a1", "d1", Statement("y", attacker=-8, defender=1), defender={"action": "y"})
    assert outcome(table, move) == ((-3, 4), "defender")


def test_a_statement_that_names_a_winner_outranks_the_totals():
    table = after(draw("1: a1-6:9/9", "1: d1-6!!"), attack(RED, BLUE), battle_slam(RED, "a1 d1"))
    assert outcome(table, confront("a1", "d1", Statement("d1", winner="defender"))) == ((10, 0), "defender")


@pytest.mark.parametrize(("spoils", "conquered", "trash"), [("all", "a1 d1 d2", ""), ("enemy", "a1", "d1 d2")])
def test_what_the_winner_conquers(spoils, conquered, trash):
    table = after(fight(flipped="a1 d1 d2", spoils=spoils), confront("a1", "d1 d2"))
    assert (table.battle.defender.conquered, table.trash) == (ids(conquered), ids(trash))


@pytest.mark.parametrize(("ties", "tied", "conquered"), [("standoff", "a1", ""), ("defender", "", "a1 d1")])
def test_equal_totals(ties, tied, conquered):
    table = after(fight(flipped="a1", ties=ties), battle_slam(BLUE, "d1"), confront("a1", "d1"))
    assert (table.battle.attacker.tied, table.battle.defender.conquered) == (ids(tied), ids(conquered))
    assert [seat.box.confrontations for seat in table.seats] == [1, 1]


def test_tied_kaps_fight_no_more_and_are_left_over():
    table = after(fight(flipped="a1"), battle_slam(BLUE, "d1"), confront("a1", "d1"), battle_slam(RED, "a2-6 d2-6"))
    assert refusal(table, confront("a1", "d2")) == "kap_not_waiting"
    play(table, confront("a2-6", "d2-6"))
    assert table.series.leftovers == ["a1", "d1"]
