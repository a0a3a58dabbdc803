from random import Random

import pytest

from games.engine.chances import fitting, sample_games
from games.engine.chances.bounds import bounds
from games.engine.chances.model import chances, estimate, shares_of_win
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.options import Options
from games.engine.rules.table import Table
from tests.games.engine.chances.players import NOT_FITTED_TO
from tests.games.engine.rules.position import BLUE, RED, after, buy_board, draw, fight, fought, to_armory
from tests.games.engine.rules.wander import GAMES, wander

NOT_PLAY = (m.Concede, m.Forfeit, m.Penalty, m.SetTable, m.FinalScore)


def test_the_shipped_model_is_calibrated_and_beats_the_lead_alone():
    """So few games leave an error of about 0.03 by chance. tests/benchmarks/bench_chances.py has the full figure."""
    unseen = list(fitting.samples(sample_games.games(list(NOT_FITTED_TO.values()), 400, "never fitted to")))
    # The rival is fitted to the very games that it is scored on, which can only flatter it.
    model, rival = fitting.score(chances, unseen), fitting.score(fitting.fit_rival(unseen), unseen)
    assert all(each.calibration_error < 0.05 for each in model.values())
    assert all(model[stage].brier < rival[stage].brier for stage in ("middle", "last tenth"))


def played_out(table, players, rng):
    table = table.copy()
    while not table.finished:
        if not isinstance(move := players(table, rng), NOT_PLAY):
            play(table, m.CallTime() if not table.time_called and rng.random() < 0.01 else move)
    return table


def test_no_game_ends_outside_the_bounds_or_against_a_certain_chance():
    """From positions that rulings, time and every option have led to, played on in unlike ways."""
    rng, certain = Random(0), 0
    kinds = [*sample_games.FITTED_TO.values(), *NOT_FITTED_TO.values()]
    for seed in range(GAMES):
        tables = [before for before, *_ in wander(seed)]
        for table in tables[-40::3] + [each for each in tables if each.time_called][::2]:
            limits, predicted = bounds(table), chances(table)
            end = played_out(table, rng.choice(kinds)(rng), rng)
            assert sum(predicted) == pytest.approx(1)
            for seat, won in enumerate(shares_of_win(end.ranks)):
                assert seat in table.out or limits.least[seat] <= end.circles[seat] <= limits.most[seat]
                assert predicted[seat] not in (0, 1) or predicted[seat] == won
            certain += 1 in predicted
    assert certain > 100


def test_chances_end_with_the_result():
    for seed in range(GAMES):
        *_, end = wander(seed)[-1]
        assert chances(end) == estimate(end) == shares_of_win(end.ranks)


def test_a_player_who_concedes_has_no_chance():
    table = Table.new(["a", "b", "c"], 30, Options())
    assert chances(table) == pytest.approx([1 / 3] * 3, abs=0.03)
    play(table, m.Concede("b"))
    assert chances(table) == pytest.approx([0.5, 0, 0.5], abs=0.04)
    assert chances(table)[1] == 0


@pytest.mark.parametrize(
    ("red", "blue", "options", "expected"),
    [
        ("circle 13 | tube 6", "tube 30", {}, [1, 0]),  # one Battlestack has twelve Kaps
        ("circle 12 | tube 6", "tube 30", {}, None),
        ("circle 7 | tube 6", "tube 30", {"spoils": "enemy"}, [1, 0]),
        ("circle 1 | tube 5", "tube 30", {}, [1, 0]),  # with five Kaps, Red can never be attacked
        ("circle 4 | tube 5", "circle 4 | tube 30", {}, [0.5, 0.5]),
        ("tube 0 | circle 1 | 1: a1-4 | 2: b1-4", "tube 30", {}, [1, 0]),
        ("tube 0 | circle 1 | 1: a1-4 | 2: b1-4", "tube 30", {"mercenary_stacks": 5}, None),
        ("tube 0 | circle 1 | 1: a1-4 | line b1-2", "tube 30", {}, None),
    ],
)
def test_the_chance_is_exact_once_too_few_kaps_can_change_hands(red, blue, options, expected):
    table = draw(red, blue, **options)
    assert chances(table) == estimate(table)
    assert chances(table) == expected if expected else 0 < chances(table)[0] < 1


def test_a_player_out_of_reach_has_no_chance_while_the_others_fight_on():
    predicted = chances(draw("circle 9 | tube 9", "circle 5 | tube 9", "circle 8 | tube 2"))
    assert predicted[2] == 0 and 0 < predicted[1] < predicted[0] < 1


def test_a_board_is_worth_its_price_when_many_battles_are_to_come():
    table = draw("tube 58 | line a1-2:5/1", "tube 60")
    assert estimate(after(table.copy(), buy_board(RED, "b", "a1-2")))[0] > estimate(table)[0]


def test_leftovers_count_for_whoever_must_take_them():
    assert chances(fought("tube 0", "tube 0 | circle 11")) == [1, 0]  # Red has conquered 7, and 5 are left over
    assert chances(fought("tube 0", "tube 0 | circle 11 | 2: e1-6")) == [
        0,
        1,
    ]  # the only player who is still armed takes them
    assert 0 < chances(fight("tube 0", "tube 0 | circle 11"))[0] < 1


def test_after_time_the_result_is_certain_once_nobody_can_attack():
    table = after(draw("tube 0 | circle 1 | 1: a1-5 | line b", "tube 20 | 1: d1-6"), m.CallTime())
    assert 0 < chances(after(table, to_armory(RED, 1, "b"), m.EndTurn(RED)))[0] < 1
    assert chances(after(table, m.Slam(BLUE, []))) == [1, 0]
