"""Sensible defaults for the choices that take arithmetic. Players may choose otherwise."""

from collections.abc import Sequence

from games.engine.rules.building import free_number
from games.engine.rules.kaps import FILLED
from games.engine.rules.mercenary import FROM_LINE, loose_kaps, numbers_kept, stacks_owed
from games.engine.rules.moves import NewStack
from games.engine.rules.table import Table


def cheapest_payment(table: Table, kaps: Sequence[str], cost: int) -> list[str] | None:
    """The Kaps that cover the cost while giving up the fewest points, Attack and Defense together."""
    best: dict[int, tuple[int, list[str]]] = {0: (0, [])}  # by Attack points paid, capped at the cost
    for kap in (table.kaps[each] for each in kaps):
        for paid, (loss, chosen) in list(best.items()):
            reach, offer = min(cost, paid + kap.attack), loss + kap.attack + kap.defense
            if reach not in best or offer < best[reach][0]:
                best[reach] = offer, [*chosen, kap.id]
    return best[cost][1] if cost in best else None


def regrouping(table: Table, defender: int) -> list[NewStack]:
    """The stacks owed under the Mercenary Rule: the best defenders first, and no more of the Line than needed."""
    seat = table.seats[defender]

    def strongest(kaps: list[str]) -> list[str]:
        return sorted(kaps, key=lambda kap: -table.kaps[kap].defense)

    taken = (strongest(loose_kaps(seat)) + strongest(seat.line)[:FROM_LINE])[: stacks_owed(seat) * FILLED]
    in_use, stacks = numbers_kept(seat, taken), []
    for start in range(0, len(taken), FILLED):
        number = free_number(in_use)
        in_use.add(number)
        stacks.append(NewStack(number, taken[start : start + FILLED]))
    return stacks


def free_board_id(table: Table, seat: int) -> str:
    used = [*table.seats[seat].boards, *table.seats[seat].lost_boards]
    return next(board for number in range(1, len(used) + 2) if (board := f"b{number}") not in used)
