"""How well chances of winning are calibrated, on BENCH_CHANCES games by each kind of player, and what they cost.

With fewer than some thousands of games, most of the error is the sample's own noise.
"""

import os
import time

from games.engine.chances import fitting, sample_games
from games.engine.chances.model import chances, estimate
from games.engine.rules.decide import play
from tests.games.engine.chances.players import NOT_FITTED_TO

GAMES = int(os.environ.get("BENCH_CHANCES", 500))


def test_calibration(report):
    for name, kind in (sample_games.FITTED_TO | NOT_FITTED_TO).items():
        scores = fitting.score(chances, fitting.samples(sample_games.games([kind], GAMES, f"unseen {name}")))
        errors = ", ".join(f"{stage} {score.calibration_error:.3f}" for stage, score in scores.items())
        report(f"calibration error, {GAMES:,} games, {name}: {errors}")


def test_cost(report):
    games = list(sample_games.games([sample_games.bots], 300, "cost"))
    for model in estimate, chances:
        times = []
        for start, moves, _ in games:
            table = start.copy()
            for move in moves:
                play(table, move)
                began = time.thread_time()
                model(table)
                times.append(time.thread_time() - began)
        report(f"{model.__name__}: {sum(times) / len(times) * 1e6:.0f} µs a table, at most {max(times) * 1e3:.1f} ms")
