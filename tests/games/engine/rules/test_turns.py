"""Rules 1 to 3: the Basestack, Chills and building."""

import pytest

from games.engine.rules.decide import play
from games.engine.rules.moves import EndTurn
from tests.games.engine.rules.position import (
    BLUE,
    GREEN,
    RED,
    after,
    draw,
    fought,
    ids,
    refusal,
    slam,
    to_armory,
    to_line,
)


@pytest.mark.parametrize(("tube", "faced"), [(30, 10), (10, 10), (7, 7)])
def test_a_basestack_is_ten_kaps_or_what_is_left(tube, faced):
    table = draw(f"tube {tube}", "")
    play(table, slam(RED, "a b"))
    seat = table.seats[0]
    assert (seat.unslammed, seat.unplaced) == (tube - 2, ["a", "b"])
    assert (seat.box.base_slams, seat.box.base_faced, seat.box.base_flipped) == (1, faced, 2)


def test_play_goes_round_the_table():
    table = draw("", "", "")
    order = [after(table, slam(player), EndTurn(player)).turn.seat for player in (RED, BLUE, GREEN)]
    assert order == [1, 2, 0]


def test_a_chill_earns_a_slam_that_may_follow_building():
    table = after(draw("", ""), slam(RED, "a1-10"), to_line(RED, "a1-10"))
    assert table.seats[0].box.chills == 1
    assert refusal(table, slam(RED)) is None


def test_the_extra_slam_may_be_left_and_does_not_carry_over():
    table = after(draw("", ""), slam(RED, "a1-10"), to_line(RED, "a1-10"), EndTurn(RED))
    after(table, slam(BLUE), EndTurn(BLUE), slam(RED))
    assert refusal(table, slam(RED)) == "no_slam_left"


def test_clearing_a_short_basestack_is_no_chill():
    [slammed] = play(draw("tube 9", ""), slam(RED, "a1-9"))
    assert not slammed.chill and not slammed.extra_slam


@pytest.mark.parametrize(("chain", "third_slam"), [(False, "no_slam_left"), (True, None)])
def test_a_second_chill_earns_a_slam_only_in_a_chain(chain, third_slam):
    table = after(draw("", "", chill_chain=chain), slam(RED, "a1-10"), slam(RED, "b1-10"))
    assert table.seats[0].box.chills == 2
    assert refusal(table, slam(RED)) == third_slam


def test_a_chill_that_empties_the_tube_leaves_nothing_to_slam():
    table = after(draw("tube 10", ""), slam(RED, "a1-10"))
    assert refusal(table, slam(RED)) == "nothing_to_slam"


def test_with_an_empty_tube_a_player_builds_without_slamming():
    table = draw("tube 0 | line a b", "")
    after(table, to_armory(RED, 1, "a"), EndTurn(RED))
    assert (table.seats[0].armory, table.seats[0].line) == ({1: ["a"]}, ["b"])


def test_nobody_builds_during_a_series():
    assert refusal(fought("tube 0 | line x"), to_armory(RED, 2, "x")) == "series_open"


def test_a_stack_takes_flipped_kaps_and_kaps_from_the_line_on_top():
    table = after(draw("line x | 7: a", ""), slam(RED, "y"))
    play(table, to_armory(RED, 7, "y x"))
    assert table.seats[0].armory == {7: ["a", "y", "x"]}


def test_a_full_line_has_room_again_once_a_kap_is_stacked():
    table = after(draw("line a1-10", ""), slam(RED, "x"), to_armory(RED, 1, "a1"), to_line(RED, "x"))
    assert table.seats[0].line == ids("a2-10 x")


def test_a_stacked_kap_cannot_move_to_another_stack():
    table = after(draw("1: a", ""), slam(RED))
    assert refusal(table, to_armory(RED, 2, "a")) == "kap_not_at_hand"


def test_filling_a_stack_makes_room_for_a_fifth():
    table = after(draw("1: a1-5 | 2: b | 3: c | 4: d", ""), slam(RED, "x1-7"))
    assert refusal(table, to_armory(RED, 5, "x1-6")) == "too_many_stacks"
    play(table, to_armory(RED, 1, "x7"))
    assert refusal(table, to_armory(RED, 5, "x1-6")) is None
