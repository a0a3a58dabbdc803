"""The analyst's move for someone at the practice table."""

from random import Random

from games.engine.analyst import choices, player, plays
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.rollouts import Choice
from games.engine.rules.moves import BattleSlam, Play
from games.engine.rules.table import Table

_ADVISER = player.Analyst("")


def hint(table: Table, seat: int, rng: Random, facing: Play | None = None) -> Choice:
    """The next move must be the seat's. In a confrontation, `facing` is the other side's play."""
    if battle := table.battle:
        if not facing:
            return [BattleSlam(table.ids[seat], [])]
        knowledge = Knowledge()
        hand = plays.Hand(table, "attacker" if seat == battle.attacker.seat else "defender", knowledge)
        return [plays.joined(hand, player.side_play(table, hand.role, _ADVISER, rng, facing), facing, knowledge)]
    if seat == table.turn.seat:
        return player.best_turn(table, rng)
    return player.best_choice(table, seat, choices.counter_choices(table), rng)
