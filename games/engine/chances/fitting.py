"""Fits the model to simulated games by Newton's method, and scores it on other games."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import sqrt
from operator import mul
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.engine.bots.simulate import season
from games.engine.chances.model import shares_of_win, softmax
from games.engine.rules.decide import play
from games.engine.rules.record import Record, play_through
from games.engine.rules.table import Table

Features = Callable[[Table], list[list[float]]]

TABLES_A_GAME = 12
NEWTON_STEPS = 8
RIDGE = 0.1
BINS = 10


class Sample(NamedTuple):
    table: Table
    won: list[float]  # for the players still in the game


class Score(NamedTuple):
    brier: float
    calibration_error: float


def simulated_games(count: int, seed: str) -> Iterator[Record]:
    """Mostly the tubes that leagues play with, and some very small and large ones."""
    yield from season(count - count // 10 - count // 25, seed)
    yield from season(count // 10, f"{seed} small", tube_size=14)
    yield from season(count // 25, f"{seed} large", tube_size=120)


def samples(records: Iterable[Record]) -> list[Sample]:
    """A few tables from each game, since those of one game all share its outcome."""
    rng, found = Random(0), []
    for record in records:
        won, table = shares_of_win(play_through(record).ranks or []), record.new_table()
        chosen = rng.sample(range(len(record.moves)), min(TABLES_A_GAME, len(record.moves)))
        for number, move in enumerate(record.moves):
            if number in chosen:
                found.append(Sample(table.copy(), [won[seat] for seat in table.playing]))
            play(table, move)
    return found


def lead_and_progress(table: Table) -> list[list[float]]:
    """The model to beat, which knows only the Winner's Circles and how far the game has gone."""
    total = table.tube_size * len(table.seats)
    settled = len(table.trash) + sum(len(seat.circle) for seat in table.seats)
    gone = settled / total
    scales = [1 / sqrt(total), gone / sqrt(total), gone**2 / sqrt(total), 1 / sqrt(total - settled + 1)]
    return [[len(table.seats[seat].circle) * scale for scale in scales] for seat in table.playing]


def fit(features: Features, training: Sequence[Sample]) -> list[float]:
    cases = [(features(sample.table), sample.won) for sample in training]
    weights = [0.0] * len(cases[0][0][0])
    for _ in range(NEWTON_STEPS):
        weights = [weight + step for weight, step in zip(weights, _newton_step(weights, cases), strict=True)]
    return weights


def _newton_step(weights: list[float], cases: list[tuple[list[list[float]], list[float]]]) -> list[float]:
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


def score(features: Features, weights: Sequence[float], unseen: Sequence[Sample]) -> Score:
    """Calibration error is the gap between chances and outcomes in each tenth of the range, weighted by its size."""
    pairs = [pair for each in unseen for pair in zip(softmax(weights, features(each.table)), each.won, strict=True)]
    gaps = [0.0] * BINS
    for chance, won in pairs:
        gaps[min(int(chance * BINS), BINS - 1)] += chance - won
    return Score(fmean((chance - won) ** 2 for chance, won in pairs), sum(map(abs, gaps)) / len(pairs))
