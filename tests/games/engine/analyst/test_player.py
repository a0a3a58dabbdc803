from random import Random
from statistics import fmean

import pytest

from games.engine.analyst.player import next_moves
from games.engine.bots.cast import CAST
from games.engine.rules import moves as m
from games.engine.rules.options import Options
from games.engine.rules.rulebook import OPTIONS
from tests.games.engine.analyst import trials
from tests.games.engine.analyst.trials import ANALYST
from tests.games.engine.rules import position as p
from tests.games.engine.rules.wander import wander


def test_it_beats_the_strongest_bot():
    assert fmean(trials.scores("tactician", 20, "quick")) >= 0.7


@pytest.mark.parametrize("seed", range(9))
def test_it_plays_whole_games_under_any_options_beside_bots(seed):
    rng, players = Random(seed), 2 + seed % 3
    options = {option.name: rng.choice(option.values).value for option in OPTIONS} | {"mercenary_stacks": 1 + seed % 2}
    start = trials.new_table(players, 18, Options(**options))
    bots = rng.sample([ANALYST, ANALYST, *rng.sample(CAST, players - 2)], players)
    assert trials.after(start, trials.game(start, bots, seed)).finished


def test_it_has_a_legal_move_at_any_table():
    rng = Random(0)
    for seed in range(12):
        for table, *_ in rng.sample(steps := wander(seed), min(len(steps), 20)):
            assert trials.after(table, next_moves(table, [ANALYST] * 4, rng)) != table


def test_a_seed_gives_the_same_game():
    start = trials.new_table(tube_size=14)
    assert trials.game(start, [ANALYST] * 2, 1) == trials.game(start, [ANALYST] * 2, 1)


def test_it_uses_no_better_slammer_than_the_best_bot_owns():
    table = p.fight("tube 0 | line x:99/0", "tube 0", flipped="a1 d1-6")
    [move] = next_moves(table, [ANALYST] * 2, Random(0))
    assert not move.attacker.slammer or move.attacker.slammer.bonus <= 4


def test_it_fills_a_last_stack_only_when_behind():
    for circles, fills in (("", "| circle 3"), True), (("| circle 3", ""), False):
        table = p.draw(f"tube 0 | line a1-6 {circles[0]}", f"tube 0 | 1: d1-6 {circles[1]}")
        assert isinstance(next_moves(table, [ANALYST] * 2, Random(0))[0], m.ToArmory) == fills
