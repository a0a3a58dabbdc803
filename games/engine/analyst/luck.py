"""What a slam gave beyond the expected: the chances after it, less their mean over all the ways that it could fall."""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

from games.engine.analyst.plays import quick_confront
from games.engine.analyst.rollouts import CONFRONT_WORK, Position
from games.engine.analyst.worth import worth
from games.engine.bots.slams import AVERAGE, flips
from games.engine.rules.decide import play
from games.engine.rules.moves import BattleSlam, Slam
from games.engine.rules.table import Table

THROWS = 4_000
LARGEST_SAMPLED = 24


class Luck(NamedTuple):
    by_seat: list[float]
    expected: float  # flips
    variance: float
    slope: float  # the slammer's chance for each Kap more that flips


@lru_cache
def _usual_counts(size: int) -> list[int]:
    """How many Kaps flip in each of many usual slams, from fewest to most. A huge stack is scaled up."""
    rng, sampled = Random(size), min(size, LARGEST_SAMPLED)
    if sampled < size:
        return [count * size // sampled for count in _usual_counts(sampled)]
    return sorted(flips(size, AVERAGE, rng) for _ in range(THROWS))


def slam_luck(position: Position, table: Table, slam: Slam | BattleSlam, samples: int, rng: Random) -> Luck:
    seat, battle = table.ids.index(slam.player), table.battle
    stack = battle.attacker.unflipped + battle.defender.unflipped if battle else []
    usual = _usual_counts(len(stack) or table.seats[seat].basestack)
    shares = {count: times / THROWS for count, times in Counter(usual).items()}
    expected = sum(count * share for count, share in shares.items())
    variance = sum((count - expected) ** 2 * share for count, share in shares.items())

    # One count from each equal slice of the usual ones, so that few samples give a steady mean.
    counts = [usual[int((index + rng.random()) * THROWS / samples)] for index in range(samples)]
    results = [
        _after(
            position,
            BattleSlam(slam.player, rng.sample(stack, count))
            if battle
            else Slam(slam.player, position.draw(table, count, rng)),
        )
        for count in counts
    ]
    means = [sum(column) / samples for column in zip(*results, strict=True)]
    middle = sum(counts) / samples
    spread = sum((count - middle) ** 2 for count in counts)
    covariance = sum((count - middle) * result[seat] for count, result in zip(counts, results, strict=True))
    by_seat = [chance - mean for chance, mean in zip(_after(position, slam), means, strict=True)]
    return Luck(by_seat, expected, variance, covariance / spread if spread else 0.0)


def _after(position: Position, slam: Slam | BattleSlam) -> list[float]:
    """The confrontations that a slam brings on are part of what it gave, so they are played by rule of thumb."""
    table = position.copy()
    play(table, slam)
    while table.battle and table.battle.confrontation_due:
        play(table, quick_confront(table, position.knowledge))
        position.work += 1 + CONFRONT_WORK
    position.work += 1
    return worth(table, position.knowledge)
