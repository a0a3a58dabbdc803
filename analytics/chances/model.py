"""A conditional logit: each player scores a weighted sum of their features, and chances are the scores' softmax."""

from collections.abc import Sequence
from importlib.resources import files
from math import exp
from operator import mul

import msgspec

from analytics.chances.features import NAMES, features
from games.engine.rules.table import Table

LABEL = "Estimated by a model fitted to simulated games between bots, not to this league's games."
WEIGHTS_FILE = files(__package__) / "weights.json"

_by_name = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
WEIGHTS = [_by_name.get(name, 0.0) for name in NAMES]


def softmax(weights: Sequence[float], rows: Sequence[Sequence[float]]) -> list[float]:
    scores = [sum(map(mul, weights, row)) for row in rows]
    top = max(scores)
    odds = [exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def shares_of_win(ranks: Sequence[int]) -> list[float]:
    return [(rank == 1) / ranks.count(1) for rank in ranks]


def chances(table: Table) -> list[float]:
    """By seat, adding up to 1. Players who share first place share the win."""
    if table.ranks:
        return shares_of_win(table.ranks)
    by_seat = softmax(WEIGHTS, features(table))
    for seat in sorted(table.out):
        by_seat.insert(seat, 0.0)
    return by_seat
