"""What a move would do, shown before it is confirmed. Nothing is recorded."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

from games.engine.rules.building import free_number
from games.engine.rules.decide import decide
from games.engine.rules.events import Confronted
from games.engine.rules.kaps import BOARD_COST, FILLED
from games.engine.rules.mercenary import numbers_kept, stacks_owed
from games.engine.rules.moves import BuyBoard, Confront, Mercenary, Move, NewStack, Play, Slammer
from games.engine.rules.narration import Arithmetic, arithmetic, sentence
from games.engine.rules.paying import slammer_cost
from games.engine.rules.refusals import Refusal
from games.engine.rules.suggestions import cheapest_payment
from games.engine.rules.table import Table

P = TypeVar("P", bound=Play)


class Preview(Struct, omit_defaults=True):
    """`move` is ready to record. If it would be refused, `sentence` says why and `refused` is the rule."""

    move: Move
    sentence: str
    refused: str | None = None
    arithmetic: Arithmetic | None = None


def preview(table: Table, names: Sequence[str], move: Move) -> Preview:
    """An empty `pay` becomes the cheapest payment, and a regrouping's stacks get free numbers."""
    move = _completed(table, move)
    try:
        events = decide(table, move)
    except Refusal as refusal:
        return Preview(move, refusal.message(names), refusal.rule)
    sums = arithmetic(table, events[0]) if isinstance(events[0], Confronted) else None
    return Preview(move, sentence(table, events, names), arithmetic=sums)


def _completed(table: Table, move: Move) -> Move:
    match move:
        case BuyBoard(pay=[]):
            return replace(move, pay=_payment(table, table.seats[table.turn.seat].line, BOARD_COST))
        case Confront() if battle := table.battle:
            attacker = _paid(table, battle.attacker.seat, move.attacker)
            return replace(move, attacker=attacker, defender=_paid(table, battle.defender.seat, move.defender))
        case Mercenary() if move.defender in table.ids:
            return replace(move, stacks=_numbered(table, table.ids.index(move.defender), move.stacks))
    return move


def _payment(table: Table, kaps: list[str], cost: int) -> list[str]:
    """With too little to pay, all of it is offered, so that the refusal says how far it falls short."""
    return cheapest_payment(table, kaps, cost) or kaps[:]


def _paid(table: Table, seat: int, play: P) -> P:
    if play.slammer is UNSET or play.slammer.pay:
        return play
    line, bonus = [kap for kap in table.seats[seat].line if kap != play.action], play.slammer.bonus
    return replace(play, slammer=Slammer(bonus, _payment(table, line, slammer_cost(bonus))))


def _numbered(table: Table, defender: int, stacks: list[NewStack]) -> list[NewStack]:
    seat = table.seats[defender]
    if [len(new.kaps) for new in stacks] != [FILLED] * stacks_owed(seat):
        return stacks  # for `decide` to refuse
    in_use, numbered = numbers_kept(seat, [kap for new in stacks for kap in new.kaps]), []
    for new in stacks:
        numbered.append(NewStack(free_number(in_use), new.kaps))
        in_use.add(numbered[-1].stack)
    return numbered
