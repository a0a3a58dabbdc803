"""A conditional logit: each player scores a weighted sum of their features, and chances are the scores' softmax."""

from collections.abc import Sequence
from math import exp, sqrt
from operator import mul

from games.engine.chances.weights import FITTED
from games.engine.rules.kaps import FILLED, Kap
from games.engine.rules.table import Battle, Box, Table

NAMES = (
    *("banked", "banked_late", "banked_early", "fighting", "fighting_late", "leftovers"),
    *("filled", "reserves", "line", "boards", "flip_rate", "to_move", "nothing_left"),
)
USUAL_FLIP_RATE = 0.25
FLIP_RATE_PRIOR = 150  # Kaps faced; a rate from fewer than this is mostly luck


def features(table: Table) -> list[list[float]]:
    """A lead counts for more the fewer Kaps can still change hands, so most terms are scaled by that number.

    It runs after every move of every game, so its loops are plain ones: comprehensions this short cost twice as much.
    """
    playing, kaps, battle = table.playing, table.kaps, table.battle
    holdings, stacks = [], []
    for index in playing:
        seat = table.seats[index]
        sizes = [*map(len, seat.armory.values())]
        filled, reserves = sizes.count(FILLED), seat.unslammed + len(seat.unplaced) + len(seat.line) + sum(sizes)
        stacks.append(filled if table.time_called else reserves // FILLED)
        holdings.append((index, seat, filled, reserves, stacks[-1]))
    battles = min(sum(stacks) // 2, sum(stacks) - max(stacks))
    contested = len(table.contested)
    at_stake = 2 * FILLED * battles + contested
    scale, late, early = 1 / sqrt(at_stake + 1), 1 / (at_stake + 1), 1 / sqrt(at_stake + 200)
    more, usable = scale if battles else 0.0, FILLED * (battles + 1)
    in_battle = _in_battle(battle, kaps, contested) if battle else {}
    last_attacker = table.series.last_attacker if table.series else None

    rows = []
    for index, seat, filled, reserves, own_stacks in holdings:
        conquered, share = in_battle.get(index, (0, 0.0))
        banked, line = len(seat.circle) + conquered, 0
        for kap in seat.line:
            line += kaps[kap].attack
        rows.append(
            [
                banked * scale,
                banked * late,
                banked * early,
                share * scale,
                share * late,
                contested * scale * (0.3 if battle else 1) if index == last_attacker else 0.0,
                (filled if filled < battles else battles) * more,
                (reserves if reserves < usable else usable) * more,
                line * more / 10,
                len(seat.boards) * more,
                _flip_rate(seat.box) * sqrt(at_stake),
                more if index == table.turn.seat else 0.0,
                sqrt(battles) if len(playing) > 2 and not own_stacks and not share else 0.0,
            ]
        )
    return rows


def _flip_rate(box: Box) -> float:
    flipped, faced = box.base_flipped + box.battle_flipped, box.base_faced + box.battle_faced
    return (flipped + USUAL_FLIP_RATE * FLIP_RATE_PRIOR) / (faced + FLIP_RATE_PRIOR)


def _in_battle(battle: Battle, kaps: dict[str, Kap], contested: int) -> dict[int, tuple[int, float]]:
    """What each side has conquered, and its share of the rest going by the points that it has left."""
    attacker, defender, attack, defense = battle.attacker, battle.defender, 1, 1
    for kap in attacker.unflipped + attacker.waiting * 2:
        attack += kaps[kap].attack
    for kap in defender.unflipped + defender.waiting * 2:
        defense += kaps[kap].defense
    share = attack / (attack + defense)
    return {
        attacker.seat: (len(attacker.conquered), share * contested),
        defender.seat: (len(defender.conquered), (1 - share) * contested),
    }


LABEL = "Estimated by a model fitted to simulated games between bots, not to this league's games."
WEIGHTS = [FITTED.get(name, 0.0) for name in NAMES]


def softmax(weights: Sequence[float], rows: Sequence[Sequence[float]]) -> list[float]:
    scores = [sum(map(mul, weights, row)) for row in rows]
    top = max(scores)
    odds = [exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def shares_of_win(ranks: Sequence[int]) -> list[float]:
    return [(rank == 1) / ranks.count(1) for rank in ranks]


def estimate(table: Table) -> list[float]:
    """By seat, adding up to 1. Players who share first place share the win."""
    if table.ranks:
        return shares_of_win(table.ranks)
    by_seat = softmax(WEIGHTS, features(table))
    for seat in sorted(table.out):
        by_seat.insert(seat, 0.0)
    return by_seat


def chances(table: Table) -> list[float]:
    return estimate(table)
