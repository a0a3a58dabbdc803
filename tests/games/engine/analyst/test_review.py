from itertools import islice
from random import Random
from statistics import fmean

import pytest
from msgspec import json
from msgspec.structs import replace

from games.engine.analyst import review as reviewing
from games.engine.analyst.findings import GRADES, HABITS, Review, worded
from games.engine.analyst.reasons import reason
from games.engine.analyst.review import review
from games.engine.analyst.rollouts import Position
from games.engine.analyst.split import split
from games.engine.bots.cast import Bot
from games.engine.bots.simulate import simulate
from games.engine.chances.model import shares_of_win
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from tests.games.engine.analyst import trials
from tests.games.engine.rules import position as p
from tests.games.engine.rules.position import BLUE, NAMES, RED
from tests.games.engine.rules.wander import wander


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(reviewing, "SMALL_WORK", 40_000)


def only_mistake(table, *moves, seat=0):
    [mistake] = [each for each in review(table, moves).mistakes if each.seat == seat]
    return mistake


def test_a_thrown_confrontation_is_marked_with_the_winning_play():
    table = p.fight("tube 0", "tube 0 | circle 5", flipped="a1-6 d1-6")
    mistake = only_mistake(table, p.confront("a1", "d1-6"))
    assert (mistake.move, mistake.player, mistake.habit, mistake.grade) == (1, RED, "missed_win", "blunder")
    assert len(mistake.better.attacker.kaps) >= 5
    assert worded(mistake.why, NAMES).startswith("Red had enough to win this confrontation")


def test_the_first_to_commit_is_not_excused_by_a_poor_answer():
    table = p.fight("tube 0", "tube 0 | circle 5", flipped="a1-6 d1-6")
    assert {each.player for each in review(table, [p.confront("a1", "d1")]).mistakes} == {RED}


def test_leaving_leftovers_without_attacking_back_is_the_opponents_mistake():
    table = p.fought("tube 0 | 2: b1-6:1/1", "tube 0 | 2: e1-6:9/9")
    mistake = only_mistake(table, m.EndAttacks(RED), seat=1)
    assert (mistake.habit, mistake.better.attacker) == ("missed_attack", BLUE)
    assert worded(mistake.why, NAMES) == "Not attacking left 5 leftover Kaps to Red without a fight."


def test_the_defender_answers_for_the_stack_that_defends():
    table = p.draw("tube 0 | 1: a1-6:5/1", "tube 0 | 1: d1-6:1/1 | 2: e1-6:1/9")
    mistake = only_mistake(table, p.attack(RED, BLUE), seat=1)
    assert (mistake.habit, worded(mistake.advice, NAMES)) == ("wrong_stack", "Defend with stack 2.")


def test_a_stack_left_unfilled_is_marked_on_the_last_move_that_could_fill_it():
    table = p.draw("tube 1 | 1: a1-5:9/9", "tube 0 | 1: d1-6:1/1 | circle 3")
    mistake = only_mistake(table, p.slam(RED, "x:9/9"), p.to_armory(RED, 2, "x"), m.EndTurn(RED))
    assert (mistake.move, mistake.habit, mistake.better) == (2, "slow_building", p.to_armory(RED, 1, "x"))


def test_the_reason_names_the_stack_that_the_better_plan_leaves_unfilled():
    table = p.after(p.draw("tube 9 | 1: a1-5 | 2: b1-5", "tube 0 | 1: d1-6"), p.slam(RED, "x y"))
    played = [p.to_armory(RED, 1, "x"), p.to_armory(RED, 2, "y"), m.EndTurn(RED)]
    better = [p.to_armory(RED, 1, "y"), p.to_line(RED, "x"), m.EndTurn(RED)]
    assert reason(table, 0, played, better)[1].startswith("Filling stack 2 as well")


def test_a_leader_who_is_hiding_should_be_forced_to_fight():
    table = p.draw("tube 0 | 1: a1-6:9/9", "tube 0 | 1: d1-5:1/1 | 2: e:1/1 | circle 3", mercenary_stacks=1)
    table.empty_turns = 1
    mistake = only_mistake(table, m.EndTurn(RED))
    assert (mistake.habit, type(mistake.better)) == ("mercenary", m.Mercenary)


def test_the_extra_slam_of_a_chill_should_be_taken_in_the_last_round():
    table = p.draw("tube 20", "tube 0 | 1: d1-6:1/1 | 2: e1-6:1/1 | circle 13")
    table.time_called = True
    moves = p.slam(RED, "a1-10:9/9"), p.to_armory(RED, 1, "a1-6"), p.to_line(RED, "a7-10"), m.EndTurn(RED)
    assert only_mistake(table, *moves).habit == "missed_chill"


def test_a_board_is_not_worth_the_last_stack():
    table = p.draw("tube 0 | line a1-6:9/9", "tube 0 | 1: d1-6:1/1 | circle 3")
    assert only_mistake(table, p.buy_board(RED, "b", "a1-2"), m.EndTurn(RED)).habit == "boards"


def test_nothing_is_a_mistake_in_a_game_that_is_decided():
    table = p.fight("tube 0 | circle 20", "tube 0", flipped="a1-6 d1-6")
    assert review(table, [p.confront("a1", "d1-6")]).mistakes == []


def test_a_statement_counts_as_the_table_read_it():
    table = p.fight("tube 0 | line x:0/0!!", "tube 0 | circle 5", flipped="a1")
    p.after(table, p.battle_slam(BLUE, "d1-6"))
    stated = p.confront("a1", "d1-6", m.Statement("x", winner="attacker"), attacker={"action": "x"})
    assert [each for each in review(table, [stated]).mistakes if each.seat == 0] == []


def test_a_kaps_name_is_never_read_as_a_template():
    table = p.fight("tube 0", "tube 0 | circle 5", flipped="a1-6 d1-6")
    table.kaps["a6"] = Kap("a6", "{0} {", 4, 1)
    assert "{0} {" in worded(only_mistake(table, p.confront("a1", "d1-6")).advice, NAMES)


@pytest.mark.parametrize("seed", range(20))
def test_any_game_is_reviewed_and_all_advice_is_legal(hurried, seed):
    """Random moves under random options, with overrides, concessions, calls of time and final scores."""
    steps = wander(seed)
    found = review(steps[0][0], [move for _, move, _, _ in steps])
    assert json.decode(json.encode(found), type=Review) == found
    for mistake in found.mistakes:
        before, recorded, *_ = steps[mistake.move - 1]
        trials.after(before, [mistake.better, *mistake.then])
        assert mistake.better != recorded
        assert mistake.loss >= max(GRADES[mistake.grade], 2 * mistake.error)
        assert mistake.kind == HABITS[mistake.habit].kind
        assert "{" not in worded(mistake.why + mistake.advice, NAMES)
    for seat, player in enumerate(found.players):
        assert player.loss == pytest.approx(sum(each.loss for each in found.mistakes if each.seat == seat), abs=1e-3)
        slams, choices = player.luck + player.others_luck, player.others_loss - player.loss
        won = shares_of_win(steps[-1][-1].ranks)[seat]
        assert player.start + slams + choices + player.rulings + player.unexplained == pytest.approx(won, abs=1e-3)
        start, parts, result = split(player, len(found.players))
        assert start + sum(parts.values()) == result == round(100 * won)
        assert parts["Not explained"] == pytest.approx(100 * player.unexplained, abs=3.5)
    assert sum(each.others_loss - each.loss for each in found.players) == pytest.approx(0, abs=0.01)


def test_a_mistake_goes_to_whoever_gains_by_it():
    table = p.fight("tube 0", "tube 0 | circle 5", "tube 0", flipped="a1-6 d1-6")
    red, blue, bystander = review(table, [p.confront("a1", "d1-6")]).players
    assert red.loss > 0.5 and (blue.others_loss, bystander.others_loss) == (pytest.approx(red.loss, abs=1e-3), 0)


def test_a_result_that_a_referee_turns_round_is_put_down_to_the_ruling():
    table = p.draw("tube 0 | circle 5", "tube 0 | circle 4")
    red, blue = review(table, [m.EndTurn(RED), m.EndTurn(BLUE), m.Penalty(RED, 2)]).players
    assert (red.start, red.rulings, red.unexplained, red.result, blue.rulings) == (1, -1, 0, 0, 1)
    assert split(red, 2).parts["Changed by hand"] == -100


def test_a_verdict_is_repeatable_and_owes_nothing_to_later_moves(hurried):
    record = simulate(1)
    whole = review(record.new_table(), record.moves)
    assert review(record.new_table(), record.moves) == whole
    cut = [index for index, move in enumerate(record.moves) if isinstance(move, m.BattleSlam)][-8]
    other_flips = [*record.moves[:cut], replace(record.moves[cut], flipped=[])]
    early = [each for each in whole.mistakes if each.move <= cut]
    assert early and review(record.new_table(), other_flips).mistakes == early


def test_a_game_of_endless_misses_stops_at_its_budget(hurried, monkeypatch):
    copies, copy = [], Position.copy
    monkeypatch.setattr(Position, "copy", lambda position: copies.append(0) or copy(position))
    misses = [m.Slam("p1", []), m.EndTurn("p1"), m.Slam("p2", []), m.EndTurn("p2")] * 3_000
    assert review(trials.new_table(), misses).skipped > 0
    assert len(copies) < 2_000


def test_a_slam_that_wins_kaps_is_lucky_and_one_that_loses_them_is_not():
    table = p.fight("tube 12", "tube 12")
    good, bad = (review(table, [p.battle_slam(RED, flipped)]).players for flipped in ("a1-6 d1", "a1 d1-6"))
    assert good[0].luck > 0 > bad[0].luck
    assert (good[1].luck, good[1].others_luck) == (0, pytest.approx(-good[0].luck, abs=1e-3))
    slams = good[0].slams
    assert (slams.count, slams.faced, slams.flipped) == (1, 12, 7) and 2 < slams.expected < 3


def test_a_usual_slammer_flips_as_expected_and_a_good_one_more(monkeypatch):
    monkeypatch.setattr(reviewing, "SMALL_WORK", 8_000)
    monkeypatch.setattr(reviewing, "LUCK_SHARE", 1)
    records = [simulate(seed, players=[Bot("Usual", 0.5), Bot("Good", 1)]) for seed in range(25)]
    by_seat = zip(*(review(record.new_table(), record.moves).players for record in records), strict=True)
    usual, good = (
        sum(each.slams.flipped for each in seat) / sum(each.slams.expected for each in seat) for seat in by_seat
    )
    assert usual == pytest.approx(1, abs=0.1) and good > 1.15


def test_advice_helps_other_players(monkeypatch):
    monkeypatch.setattr(reviewing, "SMALL_WORK", 100_000)
    gains = []
    for record in (simulate(f"advice {seed}") for seed in range(4)):
        start = record.new_table()
        gains += [
            trials.whole_advice_gain(start, record.moves, each, 16) for each in review(start, record.moves).mistakes
        ]
    assert len(gains) >= 8 and fmean(gains) > 0.03


def test_its_own_games_draw_few_marks_and_planted_blunders_are_found(monkeypatch):
    monkeypatch.setattr(reviewing, "SMALL_WORK", 100_000)
    start, marks, found = trials.new_table(tube_size=20), 0, []
    for seed in range(6):
        moves = trials.game(start, [trials.ANALYST] * 2, f"own {seed}")
        marks += len(review(start, moves).mistakes)
        for _, index, seat, bad in islice(trials.planted(start, moves, Random(seed), 40, least=0.3), 2):
            found.append(trials.is_found(review(start, moves[:index] + bad), index, seat, bad))
    assert marks <= 6
    assert len(found) >= 5 and fmean(found) >= 0.8
