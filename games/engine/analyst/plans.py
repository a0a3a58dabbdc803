"""Building: whole plans for the Kaps at hand. They wait in the Line, where they can pay and still join a stack."""

from games.engine.analyst.knowledge import Knowledge
from games.engine.rules.building import free_number
from games.engine.rules.kaps import BOARD_COST, BOARD_LIMIT, FILLED, LINE_LIMIT, UNFILLED_LIMIT
from games.engine.rules.moves import BuyBoard, Move, ToArmory, ToLine
from games.engine.rules.paying import worth
from games.engine.rules.suggestions import cheapest_payment, free_board_id
from games.engine.rules.table import Table

# Chosen by playing the bots.
KEEP = 7  # Kaps left in the Line when a stack is filled
ATTACK_SHARE = {"attacker": 0.8, "defender": 0.4}  # the weight of Attack against Defense, by a stack's likely role


def lead(table: Table, seat: int) -> int:
    return len(table.seats[seat].circle) - max(len(table.seats[each].circle) for each in table.playing if each != seat)


def fillable(table: Table, keep: int = 0) -> int:
    """How many stacks the player whose turn it is can fill now, and still have `keep` Kaps for the Line."""
    seat = table.seats[table.turn.seat]
    spare, count = len(seat.unplaced) + len(seat.line) - keep, 0
    for room in sorted(FILLED - len(stack) for stack in seat.armory.values() if len(stack) < FILLED):
        if room > spare:
            return count
        spare, count = spare - room, count + 1
    return count + max(spare, 0) // FILLED


def quick_fills(table: Table) -> int:
    """A leader does not offer a last battle."""
    index = table.turn.seat
    seat = table.seats[index]
    if seat.unslammed + len(seat.unplaced) + len(seat.line) < 2 * FILLED and lead(table, index) > 0:
        return 0
    return fillable(table, KEEP if seat.unslammed and not table.time_called else 0)


def building(table: Table, knowledge: Knowledge, fills: int) -> list[Move]:
    """Fills that many stacks with the best Kaps at hand, and places the rest, filling no more if that can be helped."""
    index, kaps = table.turn.seat, table.kaps
    player, seat = table.ids[index], table.seats[index]
    if not fills and len(seat.line) + len(seat.unplaced) <= LINE_LIMIT:
        return [ToLine(player, seat.unplaced[:])] if seat.unplaced else []
    theirs = max(len(table.seats[each].filled) for each in table.playing if each != index)
    share = ATTACK_SHARE["defender" if theirs > len(seat.filled) else "attacker"]

    def fitness(kap: str) -> float:
        attack, defense = knowledge.value(kaps[kap], "attacker"), knowledge.value(kaps[kap], "defender")
        points = share * attack + (1 - share) * defense
        return -points if kaps[kap].is_action else points

    at_hand = sorted(seat.unplaced + seat.line, key=fitness, reverse=True)
    sizes = {number: len(stack) for number, stack in seat.armory.items()}
    moves: list[Move] = []
    while fills or len(at_hand) > LINE_LIMIT:
        number, count = _next_stack(sizes, fills > 0)
        count = count if fills else min(count, len(at_hand) - LINE_LIMIT)
        moves.append(ToArmory(player, number, at_hand[:count]))
        sizes[number], at_hand, fills = sizes.get(number, 0) + count, at_hand[count:], max(fills - 1, 0)
    if to_line := [kap for kap in at_hand if kap in seat.unplaced]:
        moves.append(ToLine(player, to_line))
    return moves


def _next_stack(sizes: dict[int, int], filling: bool) -> tuple[int, int]:
    """A stack's number, and how many Kaps it should take at most."""
    unfilled = sorted((number for number, size in sizes.items() if size < FILLED), key=lambda number: -sizes[number])
    limit = FILLED if filling else FILLED - 1
    for number in unfilled:
        if sizes[number] < limit:
            return number, limit - sizes[number]
    return (free_number(sizes), limit) if len(unfilled) < UNFILLED_LIMIT else (unfilled[0], 1)


def board_purchase(table: Table, knowledge: Knowledge) -> BuyBoard | None:
    index = table.turn.seat
    seat = table.seats[index]
    if len(seat.boards) >= BOARD_LIMIT or worth(table, seat.line) < BOARD_COST:
        return None
    pay = cheapest_payment(table, seat.line, BOARD_COST) or []
    return BuyBoard(table.ids[index], free_board_id(table, index), knowledge.boards[index], pay)
