"""Rule 10: the referee's moves."""

import pytest
from msgspec import UNSET

from games.engine.rules.decide import play
from games.engine.rules.moves import Concede, EndTurn, Forfeit, Penalty
from tests.games.engine.rules.position import (
    BLUE,
    GOLD,
    GREEN,
    RED,
    after,
    circles,
    draw,
    fight,
    ids,
    put,
    refusal,
    repair,
    set_table,
    slam,
)


def finished():
    return after(draw("tube 0 | circle 3", "tube 0 | circle 2"), EndTurn(RED), EndTurn(BLUE))


def test_a_penalty_trashes_the_latest_kaps_banked():
    table = after(draw("circle 3", ""), Penalty(RED, 2))
    assert (table.seats[0].circle, table.trash) == (["red1"], ["red2", "red3"])


@pytest.mark.parametrize(("count", "ranks"), [(1, [1, 1]), (3, [2, 1])])
def test_a_penalty_after_the_end_ranks_the_game_again(count, ranks):
    table = after(finished(), Penalty(RED, count))
    assert (table.ranks, table.ending) == (ranks, "played_out")


def test_a_forfeit_ranks_below_an_earlier_concession():
    table = after(draw("", "", ""), Concede(BLUE), Forfeit(GREEN))
    assert (table.ranks, table.ending) == ([1, 2, 3], "ruling")


def test_a_forfeit_ends_a_battle_as_a_concession_does():
    table = after(fight("", "", ""), Forfeit(RED))
    assert (circles(table), table.series, table.turn.seat) == ([0, 12, 0], None, 1)


def test_a_player_who_conceded_can_forfeit_to_last_place():
    table = after(draw("", "", "", ""), Concede(BLUE), Concede(GREEN), Forfeit(GREEN), Concede(GOLD))
    assert table.ranks == [1, 3, 4, 2]


def test_the_winner_can_forfeit_after_the_end():
    assert after(finished(), Forfeit(RED)).ranks == [2, 1]
    assert after(draw("", ""), Concede(BLUE), Forfeit(RED)).ranks == [2, 1]


def test_setting_the_table_drops_the_series_and_starts_a_turn():
    table = fight("line x", flipped="a1 d1")
    red = repair(RED, put("a1-5 d1", "circle"), put("a6", "trash"))
    play(table, set_table(BLUE, red, repair(BLUE, put("d2-6 n", "armory", 4), found="n", boards={"b": 3})))
    red, blue = table.seats
    assert (table.series, table.battle, table.turn.seat) == (None, None, 1)
    assert (red.circle, red.line, table.trash) == (ids("a1-5 d1"), ["x"], ["a6"])
    assert (blue.armory, blue.boards, blue.unslammed) == ({4: ids("d2-6 n")}, {"b": 3}, 29)


def test_a_kap_put_back_in_its_tube_frees_its_id():
    table = after(draw("", ""), slam(RED, "x"), set_table(RED, repair(RED, put("x", "tube"))))
    assert table.seats[0].unslammed == 30
    assert refusal(table, slam(RED, "x")) is None


@pytest.mark.parametrize(("slammed", "code"), [(True, None), (False, "slam_due"), (UNSET, "slam_due")])
def test_the_table_is_set_before_or_after_the_slam(slammed, code):
    assert refusal(after(draw("", ""), set_table(BLUE, slammed=slammed)), EndTurn(BLUE)) == code


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        (repair(RED, put("n1-11", "line"), found="n1-11"), "line_full"),
        (repair(RED, put("n1-7", "armory", 1), found="n1-7"), "stack_full"),
        (repair(RED, *(put(f"n{n}", "armory", n) for n in range(1, 6)), found="n1-5"), "too_many_stacks"),
        (repair(RED, boards={"a": 1, "b": 1, "c": 1}), "too_many_boards"),
        (repair(RED, put("n", "line"), put("n", "trash"), found="n"), "kap_named_twice"),
        (repair(GREEN, put("n", "line"), found="n"), "player_out"),
        (repair(RED, found="n"), "kap_unaccounted"),
    ],
)
def test_a_set_table_keeps_the_usual_limits(wrong, code):
    assert refusal(after(draw("", "", ""), Concede(GREEN)), set_table(RED, wrong)) == code


def test_a_finished_table_cannot_be_set():
    assert refusal(finished(), set_table(RED)) == "game_over"
