"""The analyst's strength, the quality of its advice, and what a review costs.

It runs a tenth of each trial. `ANALYST_TENTHS=10` runs them whole, as for the figures in docs/analyst.md.
"""

import os
from collections import Counter
from itertools import islice
from random import Random
from statistics import correlation, fmean, median
from time import process_time

import pytest

from games.engine.analyst.review import review
from games.engine.bots.cast import Bot
from games.engine.bots.simulate import simulate
from games.engine.rules.options import Options
from tests.games.engine.analyst import trials

TENTHS = int(os.environ.get("ANALYST_TENTHS", "1"))
SEED = "measured"  # keep it out of any tuning of play or advice
EVERY_OTHER = Options(True, False, "until_miss", "single", "defender", "enemy", "confrontation", 2)


def percent(values):
    mean, half = trials.interval(values)
    return f"{100 * mean:.1f}% ± {100 * half:.1f} (n = {len(values):,})"


def timed_review(record):
    began = process_time()
    found = review(record.new_table(), record.moves)
    return found, process_time() - began


@pytest.mark.parametrize(
    ("strategy", "players", "games", "options"),
    [
        ("tactician", 2, 100, Options()),
        ("turtle", 2, 100, Options()),
        ("tactician", 3, 30, Options()),
        ("tactician", 4, 30, Options()),
        ("tactician", 2, 30, EVERY_OTHER),
    ],
)
def test_strength(report, strategy, players, games, options):
    began = process_time()
    scores = trials.scores(strategy, games * TENTHS, SEED, players, options)
    rules = "the default rules" if options == Options() else "every option changed"
    each = (process_time() - began) / len(scores)
    report(f"Against the {strategy}, {players} players, {rules}: {percent(scores)}, {each:.2f} s a game")


def test_advice_and_luck(report):
    alone, whole, claimed, luck, results, times, unexplained = [], [], [], [], [], [], []
    for number in range(4 * TENTHS):
        record = simulate(f"{SEED} {number}")
        start, (found, seconds) = record.new_table(), timed_review(record)
        times.append(seconds)
        luck.append(found.players[0].luck + found.players[0].others_luck)
        unexplained.append(abs(found.players[0].unexplained))
        results.append(trials.share(trials.after(start, record.moves), 0))
        for mistake in found.mistakes:
            alone.append(trials.advice_gain(start, record.moves, mistake, 30))
            whole.append(trials.whole_advice_gain(start, record.moves, mistake, 30))
            claimed.append(mistake.loss)
    report(f"Bots gain from the better move alone {percent(alone)}, and from the whole advice {percent(whole)}")
    report(f"The review gave those mistakes {100 * fmean(claimed):.1f}%; {len(claimed) / len(times):.1f} marks a game")
    report(f"A review of two tubes of 30 takes {fmean(times):.2f} s, and {max(times):.2f} s at most")
    report(f"The size of what is not explained: median {median(unexplained):.2f}, at most {max(unexplained):.2f}")
    if len({*results}) > 1:
        report(f"All slams' luck: {percent(luck)}, correlated {correlation(luck, results):.2f} with the result")


def test_own_games(report):
    start = trials.new_table()
    reviews = [review(start, trials.game(start, [trials.ANALYST] * 2, f"{SEED} {each}")) for each in range(3 * TENTHS)]
    marks = Counter(mistake.grade for found in reviews for mistake in found.mistakes)
    weighed = sum(sum(player.decisions.values()) for found in reviews for player in found.players)
    report(f"{len(reviews)} games of the analyst's: {marks.total()} marks in {weighed:,} decisions, {dict(marks)}")


def test_planted_blunders(report):
    start, found = trials.new_table(), {}
    for number in range(5 * TENTHS):
        moves = trials.game(start, [trials.ANALYST] * 2, f"{SEED} planted {number}")
        for kind, index, seat, bad in islice(trials.planted(start, moves, Random(number), 160), 2):
            found.setdefault(kind, []).append(trials.is_found(review(start, moves[:index] + bad), index, seat, bad))
    kinds = ", ".join(f"{kind} {sum(each)} of {len(each)}" for kind, each in found.items())
    report(f"Planted blunders found: {percent([each for kind in found.values() for each in kind])}; {kinds}")


@pytest.mark.parametrize(("players", "tube_size"), [(4, 30), (2, 500), (4, 500)])
def test_cost(report, players, tube_size):
    """Equal bots keep the game open, and builders fight the longest series."""
    for strategy in ("tactician", "builder")[: 1 + (TENTHS > 1)]:
        record = simulate(SEED, players=[Bot("Bot", 0.5, strategy)] * players, tube_size=tube_size)
        found, seconds = timed_review(record)
        counts = f"{len(record.moves):,} moves, {len(found.mistakes)} marks, {found.skipped} skipped"
        report(f"{players} {strategy}s with tubes of {tube_size}: {seconds:.1f} s; {counts}")
