"""Rule 8: forcing an opponent to regroup and fight."""

from games.engine.rules.attacks import why_attack_refused
from games.engine.rules.events import Event, MercenaryDeclared
from games.engine.rules.guards import playing_seat, require_among, turn_seat
from games.engine.rules.kaps import FILLED
from games.engine.rules.moves import Mercenary, NewStack
from games.engine.rules.refusals import Refusal, refuse
from games.engine.rules.table import Seat, Table

FROM_LINE = 5


def loose_kaps(seat: Seat) -> list[str]:
    return [kap for number in seat.unfilled for kap in seat.armory[number]]


def stacks_owed(seat: Seat) -> int:
    return (len(loose_kaps(seat)) + min(len(seat.line), FROM_LINE)) // FILLED


def numbers_kept(seat: Seat, taken: list[str]) -> set[int]:
    """The stack numbers still in use once `taken` have left."""
    return {number for number, stack in seat.armory.items() if any(kap not in taken for kap in stack)}


def why_mercenary_refused(table: Table, defender: int) -> Refusal | None:
    attacker, needed = table.turn.seat, table.options.mercenary_stacks
    if refusal := why_attack_refused(table, attacker, defender):
        return refusal
    if table.series and table.series.mercenary:
        return Refusal("mercenary_twice")
    if (filled := len(table.seats[attacker].filled)) < needed:
        return Refusal("too_few_stacks", player=attacker, needed=needed, count=filled)
    if not table.seats[defender].has_filled and not stacks_owed(table.seats[defender]):
        return Refusal("nothing_to_regroup", player=defender)
    return None


def mercenary(table: Table, move: Mercenary) -> list[Event]:
    attacker, defender = turn_seat(table, move.attacker), playing_seat(table, move.defender)
    refuse(why_mercenary_refused(table, defender))
    _check_regrouping(table, defender, move.stacks)
    return [MercenaryDeclared(attacker, defender, move.stacks)]


def _check_regrouping(table: Table, defender: int, stacks: list[NewStack]) -> None:
    seat = table.seats[defender]
    if len(stacks) != (owed := stacks_owed(seat)):
        raise Refusal("regroup_count", player=defender, needed=owed, count=len(stacks))
    taken = [kap for new in stacks for kap in new.kaps]
    require_among(table, taken, loose_kaps(seat) + seat.line, "regroup_source", defender)
    if (from_line := sum(kap in seat.line for kap in taken)) > FROM_LINE:
        raise Refusal("regroup_line", count=from_line)
    in_use = numbers_kept(seat, taken)
    for new in stacks:
        if len(new.kaps) != FILLED:
            raise Refusal("regroup_size", stack=new.stack, count=len(new.kaps))
        if new.stack in in_use:
            raise Refusal("regroup_number", player=defender, stack=new.stack)
        in_use.add(new.stack)
