"""Rule 9: passing, time, concession and ranks."""

import pytest

from games.engine.rules.decide import play
from games.engine.rules.moves import CallTime, Concede, EndTurn
from tests.games.engine.rules.position import (
    BLUE,
    GOLD,
    GREEN,
    RED,
    after,
    attack,
    buy_board,
    circles,
    confront,
    draw,
    fight,
    ids,
    refusal,
    slam,
    to_armory,
)


def passes(*players):
    return [EndTurn(player) for player in players]


def test_a_round_of_passes_ends_the_game_and_trashes_what_was_built():
    table = after(draw("tube 0 | line x | circle 1", "tube 0 | 1: d1-6 | board b 2 | circle 2"), EndTurn(RED))
    assert not table.finished
    play(table, EndTurn(BLUE))
    assert (table.ending, table.ranks, table.trash) == ("played_out", [2, 1], ids("x d1-6"))
    assert table.seats[1].boards == {"b": 2}


@pytest.mark.parametrize("move", [to_armory(BLUE, 1, "x"), buy_board(BLUE, "b", "x")])
def test_any_move_of_ones_own_breaks_the_run_of_passes(move):
    table = after(draw("tube 0", "tube 0 | line x:10/0"), EndTurn(RED), move, *passes(BLUE, RED))
    assert not table.finished
    assert after(table, EndTurn(BLUE)).finished


def test_a_slam_that_flips_nothing_is_no_pass():
    assert not after(draw("tube 1", "tube 0"), slam(RED), *passes(RED, BLUE)).finished


def test_calling_time_does_not_spoil_a_pass():
    table = after(draw("tube 0 | line x", "tube 0"), to_armory(RED, 1, "x"), *passes(RED, BLUE), CallTime())
    assert after(table, EndTurn(RED)).ending == "played_out"


def test_after_time_is_called_the_round_is_finished():
    table = after(draw("", "", ""), slam(RED), CallTime(), EndTurn(RED), slam(BLUE), EndTurn(BLUE), slam(GREEN))
    assert not table.finished
    assert after(table, EndTurn(GREEN)).ending == "time"


def test_time_runs_out_with_the_last_player_still_in_the_game():
    table = after(draw("tube 0", "", ""), CallTime(), EndTurn(RED), Concede(GREEN), slam(BLUE))
    assert after(table, EndTurn(BLUE)).ending == "time"


def test_time_runs_out_when_the_last_player_concedes_their_turn():
    table = after(draw("tube 0", "tube 0 | circle 1", "circle 5"), CallTime(), *passes(RED, BLUE), Concede(GREEN))
    assert (table.ending, table.ranks) == ("time", [2, 1, 3])


def test_time_does_not_run_out_when_the_first_player_concedes():
    table = after(draw("", "", ""), CallTime(), Concede(RED))
    assert (table.finished, table.turn.seat) == (False, 1)


def test_a_concession_trashes_what_was_built_and_keeps_the_rest():
    table = after(draw("line x | 1: a | circle 2 | board b 1", "", ""), slam(RED, "y"), Concede(RED))
    seat = table.seats[0]
    assert (sorted(table.trash), len(seat.circle), seat.unslammed, seat.boards) == (["a", "x", "y"], 2, 29, {"b": 1})


def test_play_skips_a_player_who_conceded():
    assert after(draw("", "", ""), Concede(BLUE), slam(RED), EndTurn(RED)).turn.seat == 2


def test_a_concession_restarts_the_run_of_passes():
    table = after(draw("tube 0", "tube 0", "tube 0"), *passes(RED, BLUE), Concede(RED), EndTurn(GREEN))
    assert not table.finished
    assert after(table, EndTurn(BLUE)).finished


def test_conceding_mid_battle_banks_what_was_conquered_and_gives_up_the_leftovers():
    table = after(fight("board b 2", "", "", board="b", flipped="a1-3 d1-4"), confront("a1", "d1"))
    after(table, confront("a2", "d2 d3"), Concede(RED))
    assert (circles(table), table.in_play, table.turn.seat) == ([2, 3 + 7, 0], [], 1)
    assert (table.seats[0].boards, table.seats[1].box.defenses_won) == ({}, 1)


def test_when_the_defender_concedes_the_turn_goes_on():
    table = after(fight("2: b1-6", "", "1: g1-6", spoils="enemy"), Concede(BLUE))
    assert (table.seats[0].circle, table.trash) == (ids("d1-6"), ids("a1-6"))
    assert refusal(table, attack(RED, GREEN, 2, 1)) is None


def test_a_bystanders_concession_leaves_the_battle_alone():
    table = after(fight("", "", "", flipped="a1 d1"), Concede(GREEN))
    assert refusal(table, confront("a1", "d1")) is None


def test_leftovers_from_a_concession_count_when_it_also_ends_the_game_on_time():
    table = after(draw("tube 0 | circle 11", "tube 0 | 1: d1-6", "1: g1-6"), CallTime(), *passes(RED, BLUE))
    after(table, attack(GREEN, BLUE), Concede(GREEN))
    assert table.ranks == [2, 1, 3]


def test_equal_circles_share_a_rank():
    table = after(draw("tube 0 | circle 2", "tube 0 | circle 1", "tube 0 | circle 2"), *passes(RED, BLUE, GREEN))
    assert table.ranks == [1, 3, 1]


def test_the_first_to_concede_is_last_whatever_their_circle():
    table = after(draw("circle 1", "circle 9", "", "circle 5"), Concede(BLUE), Concede(RED), Concede(GOLD))
    assert (table.ending, table.ranks) == ("concession", [3, 4, 1, 2])
