"""How a bot places its Kaps and shops for Bonus Battleboards."""

from random import Random

from games.engine.bots.cast import Bot
from games.engine.rules.building import free_number, may_open_stack
from games.engine.rules.kaps import BOARD_COST, FILLED, LINE_LIMIT, Kap
from games.engine.rules.moves import BuyBoard, ToArmory, ToLine
from games.engine.rules.paying import worth
from games.engine.rules.suggestions import cheapest_payment, free_board_id
from games.engine.rules.table import Seat, Table


def place(table: Table, bot: Bot, rng: Random) -> ToLine | ToArmory:
    """Places some of the unplaced Kaps of the player whose turn it is."""
    player, seat = table.ids[table.turn.seat], table.seats[table.turn.seat]
    kaps = [table.kaps[kap] for kap in seat.unplaced]
    if kept := _for_the_line(seat, kaps, bot):
        return ToLine(player, kept)
    # Sorting attackers from defenders, Kap by Kap, pays only while enough are still to come to fill both stacks.
    sorting = seat.unslammed >= FILLED and rng.random() < 0.8 + 0.2 * bot.skill
    if sorting:
        kaps = kaps[:1]
    hiding = bot.style.hides and _leads(table)
    stack = _stack_for(table, seat, kaps[0] if sorting else None, hiding)
    room = FILLED - len(seat.armory.get(stack, ()))
    return ToArmory(player, stack, [kap.id for kap in kaps[: max(1, room - hiding)]])


def top_up(table: Table, bot: Bot) -> ToArmory | None:
    """Once the tube is empty, the Line is the only way left to fill a stack."""
    seat = table.seats[table.turn.seat]
    if seat.unslammed or not seat.line or (bot.style.hides and _leads(table)):
        return None
    stack = _stack_for(table, seat, None, hiding=False)
    room = FILLED - len(seat.armory.get(stack, ()))
    if room > len(seat.line):
        return None
    characters_first = sorted(seat.line, key=lambda kap: table.kaps[kap].is_action)
    return ToArmory(table.ids[table.turn.seat], stack, characters_first[:room])


def buy_board(table: Table, bot: Bot, rng: Random) -> BuyBoard | None:
    index = table.turn.seat
    seat = table.seats[index]
    if len(seat.boards) >= bot.style.boards or not seat.unslammed or worth(table, seat.line) < BOARD_COST:
        return None
    pay = cheapest_payment(table, seat.line, BOARD_COST) if rng.random() < 0.3 else None
    return BuyBoard(table.ids[index], free_board_id(table, index), rng.randint(2, 6), pay) if pay else None


def _for_the_line(seat: Seat, kaps: list[Kap], bot: Bot) -> list[str]:
    """Action Kaps to play, and Kaps with Attack points to pay with."""
    if (room := min(bot.style.line, LINE_LIMIT) - len(seat.line)) <= 0:
        return []
    return [kap.id for kap in kaps if kap.is_action or (kap.attack >= 4 and kap.defense <= 3)][:room]


def _attacks(kap: Kap) -> bool:
    return kap.attack > kap.defense


def _leads(table: Table) -> bool:
    mover = table.turn.seat
    own = len(table.seats[mover].circle)
    return all(own > len(table.seats[other].circle) for other in table.playing if other != mover)


def _stack_for(table: Table, seat: Seat, like: Kap | None, hiding: bool) -> int:
    """The fullest unfilled stack that suits, else a new one, else the fullest of all."""
    unfilled = sorted(seat.unfilled, key=lambda number: -len(seat.armory[number]))
    for number in unfilled:
        stack = seat.armory[number]
        alike = like is None or _attacks(table.kaps[stack[0]]) == _attacks(like)
        if alike and not (hiding and len(stack) == FILLED - 1):
            return number
    return free_number(seat.armory) if may_open_stack(seat) else unfilled[0]
