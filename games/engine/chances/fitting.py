"""Fits the model to simulated games by Newton's method, and scores it on other games."""

from collections.abc import Callable, Iterable, Iterator
from math import sqrt
from operator import mul
from random import Random
from typing import NamedTuple

from games.engine.chances.bounds import bounds
from games.engine.chances.endings import is_short
from games.engine.chances.features import features
from games.engine.chances.model import softmax
from games.engine.chances.sample_games import Game
from games.engine.rules.decide import play
from games.engine.rules.table import Table

Model = Callable[[Table], list[float]]
Case = tuple[list[list[float]], list[float]]  # some players' features, and their shares of the win

STAGES = {"opening": 1 / 3, "middle": 0.9, "last tenth": 1.0}  # where each ends, as a share of the game's moves
TABLES_A_STAGE = 4
NEWTON_STEPS = 8
RIDGE = 0.1
BINS = 10


class Sample(NamedTuple):
    table: Table
    won: list[float]
    stage: str


class Score(NamedTuple):
    brier: float
    calibration_error: float


def samples(games: Iterable[Game]) -> Iterator[Sample]:
    """A few tables from each stage of each game, since those of one game all share its outcome."""
    rng = Random(0)
    for start, moves, won in games:
        chosen, first, table = dict[int, str](), 0, start.copy()
        for stage, end in STAGES.items():
            numbers = range(first, first := round(end * len(moves)))
            chosen |= dict.fromkeys(rng.sample(numbers, min(TABLES_A_STAGE, len(numbers))), stage)
        for number, move in enumerate(moves):
            if number in chosen:
                yield Sample(table.copy(), won, chosen[number])
            play(table, move)


def fit_model(training: Iterable[Sample]) -> list[float]:
    """Tables whose chances are certain or worked out teach it nothing."""
    cases = []
    for table, won, _ in training:
        limits = bounds(table)
        shares = [won[seat] for seat in limits.contenders]
        if not limits.settled and not is_short(table, limits) and sum(shares) > 0.99:  # or a leader conceded
            cases.append((features(table, limits), shares))
    return _fit(cases)


def fit_rival(training: Iterable[Sample]) -> Model:
    """The model to beat, which knows only the Winner's Circles and how far the game has gone."""
    weights = _fit([(_lead_and_progress(table), [won[seat] for seat in table.playing]) for table, won, _ in training])

    def rival(table: Table) -> list[float]:
        shares = dict(zip(table.playing, softmax(weights, _lead_and_progress(table)), strict=True))
        return [shares.get(seat, 0.0) for seat in range(len(table.seats))]

    return rival


def _lead_and_progress(table: Table) -> list[list[float]]:
    total = table.tube_size * len(table.seats)
    settled = len(table.trash) + sum(len(seat.circle) for seat in table.seats)
    gone = settled / total
    scales = [1 / sqrt(total), gone / sqrt(total), gone**2 / sqrt(total), 1 / sqrt(total - settled + 1)]
    return [[len(table.seats[seat].circle) * scale for scale in scales] for seat in table.playing]


def _fit(cases: list[Case]) -> list[float]:
    weights = [0.0] * len(cases[0][0][0])
    for _ in range(NEWTON_STEPS):
        weights = [weight + step for weight, step in zip(weights, _newton_step(weights, cases), strict=True)]
    return weights


def _newton_step(weights: list[float], cases: list[Case]) -> list[float]:
    centred, chances, misses = [], [], []
    for rows, won in cases:
        predicted = softmax(weights, rows)
        means = [sum(map(mul, predicted, column)) for column in zip(*rows, strict=True)]
        centred += [[value - mean for value, mean in zip(row, means, strict=True)] for row in rows]
        chances += predicted
        misses += [outcome - chance for outcome, chance in zip(won, predicted, strict=True)]
    columns = list(zip(*centred, strict=True))
    system = []
    for index, column in enumerate(columns):
        weighted = list(map(mul, chances, column))
        curvature = [sum(map(mul, weighted, other)) + RIDGE * (other is column) for other in columns]
        system.append([*curvature, sum(map(mul, misses, column)) - RIDGE * weights[index]])
    return _solve(system)


def _solve(system: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination, which needs no pivoting since the matrix is positive definite."""
    for index in range(len(system)):
        pivot = system[index] = [value / system[index][index] for value in system[index]]
        system = [
            row if row is pivot else [value - row[index] * each for value, each in zip(row, pivot, strict=True)]
            for row in system
        ]
    return [row[-1] for row in system]


def score(model: Model, unseen: Iterable[Sample]) -> dict[str, Score]:
    """By stage. Calibration error is the gap between chances and outcomes in each tenth of the range, weighted by how
    many chances fall in it."""
    gaps, squares = {stage: [0.0] * BINS for stage in STAGES}, {stage: list[float]() for stage in STAGES}
    for table, won, stage in unseen:
        predicted = model(table)
        for seat in table.playing:
            gaps[stage][min(int(predicted[seat] * BINS), BINS - 1)] += predicted[seat] - won[seat]
            squares[stage].append((predicted[seat] - won[seat]) ** 2)
    return {
        stage: Score(sum(each) / len(each), sum(map(abs, gaps[stage])) / len(each)) for stage, each in squares.items()
    }
