"""When a bot attacks, whom, and with what."""

from collections.abc import Sequence
from random import Random

from msgspec import UNSET

from games.engine.bots.cast import Bot
from games.engine.rules.attacks import why_attack_refused
from games.engine.rules.kaps import Role
from games.engine.rules.mercenary import stacks_owed, why_mercenary_refused
from games.engine.rules.moves import Attack, Mercenary
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import Table


def mercenary(table: Table, rng: Random) -> Mercenary | None:
    """Declared by the player whose turn it is, against someone who has Kaps to regroup."""
    attacker = table.turn.seat
    if len(table.seats[attacker].filled) < table.options.mercenary_stacks:
        return None
    for defender in table.playing:
        if not why_mercenary_refused(table, defender) and stacks_owed(table.seats[defender]) and rng.random() < 0.7:
            return Mercenary(table.ids[attacker], table.ids[defender], regrouping(table, defender))
    return None


def attack(table: Table, attacker: int, bots: Sequence[Bot], rng: Random, *, forced: bool = False) -> Attack | None:
    """The attack or counter-attack that the bot in seat `attacker` declares now, if it may and wants to."""
    if not table.seats[attacker].has_filled:
        return None
    armed = [seat for seat in table.playing if table.seats[seat].has_filled]
    targets = [seat for seat in armed if not why_attack_refused(table, attacker, seat)]
    if not targets or not (forced or _wants_to_attack(table, attacker, bots[attacker], rng)):
        return None
    defender = rng.choice(targets)
    boards = table.seats[attacker].boards
    return Attack(
        table.ids[attacker],
        table.ids[defender],
        best_stack(table, attacker, "attacker", bots[attacker], rng),
        best_stack(table, defender, "defender", bots[defender], rng),
        max(boards, key=boards.__getitem__) if boards else UNSET,
    )


def best_stack(table: Table, seat: int, role: Role, bot: Bot, rng: Random) -> int:
    """The filled Armorystack that the bot names for a Battlestack."""
    armory, filled = table.seats[seat].armory, table.seats[seat].filled
    if len(filled) == 1 or rng.random() > bot.skill:
        return rng.choice(filled)
    return max(filled, key=lambda number: sum(table.kaps[kap].points(role) for kap in armory[number]))


def _wants_to_attack(table: Table, seat: int, bot: Bot, rng: Random) -> bool:
    if not table.seats[seat].unslammed:  # a stack that never fights ends in the trash
        return True
    leftovers = len(table.series.leftovers) if table.series and table.series.last_attacker != seat else 0
    return rng.random() < bot.style.aggression + 0.1 * leftovers * bot.skill
