"""The physical part of the game: which Kaps a slam flips.

The model is a guess, not a measurement. Each throw has a force, and each Kap flips with that chance, so the Kaps of
one slam tend to go over together. Skill shifts the force by less than it varies from throw to throw.
"""

from random import Random

from games.engine.bots.kaps import draw
from games.engine.rules.moves import BattleSlam, Slam
from games.engine.rules.table import Table

AVERAGE = 0.5


def flips(size: int, skill: float, rng: Random) -> int:
    """How many Kaps go over in a stack of `size`."""
    random = rng.random
    throw = random()
    if throw < 0.17 - 0.06 * skill:  # the Slammer misses or skids off
        return 0
    if throw > 0.99 - 0.025 * skill:  # dead centre
        return size
    force = 0.02 + 0.08 * skill + 0.18 * (random() + random())
    return sum([random() < force for _ in range(size)])


def basestack_slam(table: Table, rng: Random, skill: float = AVERAGE) -> Slam:
    """A slam by the player whose turn it is. What flips is drawn from the invented Kaps."""
    seat = table.turn.seat
    return Slam(table.ids[seat], draw(table, flips(table.seats[seat].basestack, skill, rng), rng))


def battlestack_slam(table: Table, rng: Random, skill: float = AVERAGE) -> BattleSlam:
    """The slam that is due. The stack is in random order, so nobody can aim at one owner's Kaps."""
    battle = table.battle
    assert battle
    stack = battle.attacker.unflipped + battle.defender.unflipped
    return BattleSlam(table.ids[battle.next_slam], rng.sample(stack, flips(len(stack), skill, rng)))
