from copy import deepcopy
from datetime import date
from itertools import permutations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import BradleyTerryFull

from analytics.ratings.ladder import AVERAGE, GUESSES, Ladder
from analytics.ratings.log_loss import OURS, log_losses, simulated_results
from analytics.ratings.progress import Progress, Streak
from tests.analytics.support import result, totals


def ladder_after(games):
    ladder = Ladder()
    for places in games:
        ladder.play(places)
    return ladder


@given(st.integers(0, 999), st.randoms())
def test_seat_order_changes_no_rating(seed, rng):
    games = list(simulated_results(seed, 12, 5, 0.1))
    assert ladder_after(rng.sample(places, len(places)) for places in games) == ladder_after(games)


@pytest.mark.parametrize("seed", range(3))
def test_each_guess_rates_as_openskill_does(seed):
    ladder = Ladder()
    for places in simulated_results(seed, 40, 5, 0.3):
        before, share = [deepcopy(ladder.skill(player)) for player, _ in places], 3 / (len(places) + 1)
        ladder.play(places)
        for at, guess in enumerate(GUESSES):
            model = BradleyTerryFull(beta=0.5**0.5, tau=guess.spread * guess.drift, gamma=lambda *_, it=share: it)
            teams = [[model.rating(skill.mu[at], skill.sigma[at])] for skill in before]
            rated = model.rate(teams, ranks=[rank for _, rank in places])
            for (player, _), was, [new] in zip(places, before, rated, strict=True):
                expected = was.mu[at] + (new.mu - was.mu[at]) * share, new.sigma
                assert (ladder.skill(player).mu[at], ladder.skill(player).sigma[at]) == pytest.approx(
                    expected, abs=1e-12
                )


def test_joint_winners_are_equal_and_above_third():
    ratings = ladder_after([[("a", 1), ("b", 1), ("c", 3), ("d", 4)]]).ratings()
    assert ratings["a"] == ratings["b"]
    assert ratings["b"].value > AVERAGE > ratings["c"].value > ratings["d"].value


def test_a_draw_lifts_the_weaker_player():
    ladder = ladder_after([[("a", 1), ("b", 2)]] * 5)
    before = ladder.ratings()
    ladder.play([("a", 1), ("b", 1)])
    assert ladder.ratings()["b"].value > before["b"].value and ladder.ratings()["a"].value < before["a"].value


def test_a_rating_is_provisional_until_it_is_certain_enough():
    ladder = ladder_after([*simulated_results(1, 200, 6, 0.7), [("New", 1), ("Player 0", 2)]])
    assert [player for player, rating in ladder.ratings().items() if rating.provisional] == ["New"]


def test_a_pairs_chances_add_up_to_one():
    ladder = ladder_after(simulated_results(2, 100, 5, 1))
    for one, other in permutations(ladder.skills, 2):
        assert ladder.chance(one, other) + ladder.chance(other, one) == pytest.approx(1)


def test_a_long_run_of_wins_overflows_nothing():
    ladder = ladder_after([[("a", 1), ("b", 2)]] * 2000 + [[("a", 2), ("b", 1)]])
    assert 0.99 < ladder.chance("a", "b") < 1


def test_the_fitted_spread_follows_the_leagues_own():
    luck, mixed, skill = (ladder_after(simulated_results(3, 400, 12, spread)).spread for spread in (0, 0.5, 2))
    assert luck < 30 < mixed < 200 < skill


def test_pure_luck_is_predicted_as_a_coin_would():
    losses, _ = log_losses(simulated_results(4, 1200, 60, 0))
    assert losses.pop(OURS) < log(2) + 0.002 < min(losses.values())


@pytest.mark.parametrize("spread", [0.3, 0.7, 1.5])
def test_mixed_skill_is_predicted_better_than_by_elo_or_openskills_defaults(spread):
    losses, _ = log_losses(simulated_results(5, 800, 24, spread))
    assert losses.pop(OURS) < min(log(2), *losses.values())


def test_games_are_rated_in_playing_order_not_the_order_of_entry(club):
    games = [({"Ada": 1, "Bo": 2}, 3), ({"Bo": 1, "Cy": 2}, 1), ({"Cy": 1, "Ada": 2, "Bo": 2}, 2)]
    for ranks, day in games:
        result(club.league, ranks, day)
        players = totals(club.league, chances=True)
    ladder = ladder_after(list(ranks.items()) for ranks, _ in sorted(games, key=lambda game: game[1]))
    assert players["Ada"].rating == pytest.approx(ladder.ratings()["Ada"].value)
    assert players["Ada"].chances == pytest.approx({other: ladder.chance("Ada", other) for other in ("Bo", "Cy")})


def test_streaks_end_with_a_draw_or_the_other_result():
    progress, runs = Progress(), []
    for day, (own, other) in enumerate([(1, 2), (1, 2), (1, 1), (1, 2), (2, 1), (2, 1)], 1):
        progress.play(day, [("a", own), ("b", other)], date(2026, 1, day))
        runs.append(progress.streaks["a"].current.length)
    streaks = progress.streaks["a"]
    assert runs == [1, 2, 0, 1, -1, -2]
    assert (streaks.longest, streaks.current) == (Streak(2, 1, 2, date(2026, 1, 2)), Streak(-2, 5, 6, date(2026, 1, 6)))
