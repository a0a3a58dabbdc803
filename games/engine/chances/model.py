"""Chances by seat, adding up to 1. Players who share first place share the win.

A chance is exactly 0 or 1 only when no play could change it. Among those who may yet come first, the estimate is a
conditional logit: each scores a weighted sum of their features, and chances are the scores' softmax.
"""

from collections.abc import Sequence
from math import exp
from operator import mul

from games.engine.chances.bounds import Bounds, bounds
from games.engine.chances.endings import is_short, worked_out
from games.engine.chances.features import NAMES, features
from games.engine.chances.weights import FITTED
from games.engine.rules.table import Table

LABEL = "Learnt from simulated games between bots, not from this league's games. It is 0% or 100% only when certain."
WEIGHTS = [FITTED.get(name, 0.0) for name in NAMES]
WIDEST_GAP = 20  # between two scores, so that no estimate rounds to a certainty


def chances(table: Table, weights: Sequence[float] = WEIGHTS) -> list[float]:
    """The estimate, but with a short ending worked out, which may take some milliseconds."""
    if table.ranks:
        return shares_of_win(table.ranks)
    limits = bounds(table)
    return worked_out(table, limits) if is_short(table, limits) else _estimate(table, limits, weights)


def estimate(table: Table) -> list[float]:
    """Quick enough for rollouts."""
    return shares_of_win(table.ranks) if table.ranks else _estimate(table, bounds(table), WEIGHTS)


def _estimate(table: Table, limits: Bounds, weights: Sequence[float]) -> list[float]:
    by_seat, contenders = [0.0] * len(table.seats), limits.contenders
    shares = [1 / len(contenders)] * len(contenders) if limits.settled else softmax(weights, features(table, limits))
    for seat, share in zip(contenders, shares, strict=True):
        by_seat[seat] = share
    return by_seat


def softmax(weights: Sequence[float], rows: Sequence[Sequence[float]]) -> list[float]:
    scores = [sum(map(mul, weights, row)) for row in rows]
    top = max(scores)
    odds = [exp(max(score - top, -WIDEST_GAP)) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def shares_of_win(ranks: Sequence[int]) -> list[float]:
    return [(rank == 1) / ranks.count(1) for rank in ranks]
