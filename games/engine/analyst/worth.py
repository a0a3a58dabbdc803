"""What a table is worth where a rollout stops: the model's chances, for players who slam alike and use their Lines."""

from math import exp, sqrt

from games.engine.analyst.knowledge import OUTRIGHT, Knowledge
from games.engine.chances.model import estimate
from games.engine.rules.kaps import FILLED, LINE_LIMIT
from games.engine.rules.table import Table

# In log odds, with one Battlestack to come. The model is learnt from bots, and sees little in a Line. These are from a
# logistic regression on 6,000 simulated games that were finished by the rules of thumb.
ATTACK_POINT = 0.01
ACTION_KAP = 0.22
WINNING_STATEMENT = 1.2
MOST_USEFUL = 40  # Attack points; more than this is never spent


def worth(table: Table, knowledge: Knowledge) -> list[float]:
    """By seat. It wipes the flips from the table's box scores, as the model would read skill into them."""
    stacks = []
    for seat in table.seats:
        box = seat.box
        box.base_faced = box.base_flipped = box.battle_faced = box.battle_flipped = 0
        stacks.append(
            (seat.unslammed + len(seat.unplaced) + len(seat.line) + sum(map(len, seat.armory.values()))) // FILLED
        )
    odds, total = estimate(table), sum(stacks)
    if table.ranks:
        return odds
    fighting = (table.battle.attacker.seat, table.battle.defender.seat) if table.battle else ()
    for index, seat in enumerate(table.seats):
        if battles := min(stacks[index], total - stacks[index]) + (index in fighting):
            odds[index] *= exp(_line(table, (seat.line + seat.unplaced)[:LINE_LIMIT], knowledge) / sqrt(battles))
    whole = sum(odds)
    return [each / whole for each in odds]


def _line(table: Table, kaps: list[str], knowledge: Knowledge) -> float:
    attack, actions = 0, 0.0
    for each in kaps:
        kap = table.kaps[each]
        attack += kap.attack
        if kap.kind == "action":
            actions += ACTION_KAP + WINNING_STATEMENT * (knowledge.value(kap, "defender") == OUTRIGHT["defender"])
    return ATTACK_POINT * min(attack, MOST_USEFUL) + actions
