"""A choice as an order to its player. The result is a template for `findings.worded`."""

from collections import Counter

from msgspec import UNSET

from games.engine.analyst.plays import claims_bonus
from games.engine.analyst.rollouts import Choice
from games.engine.rules import moves as m
from games.engine.rules.table import Table

MOST_NAMED = 6


def counted(count: int, thing: str = "Kap") -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def named(seat: int) -> str:
    return f"{{{seat}}}"


def advice(table: Table, seat: int, choice: Choice) -> str:
    """`table` is the one before the choice."""
    orders = [_order(table, seat, move) for move in choice]
    return " ".join([*orders[:-1], f"Then {orders[-1][0].lower()}{orders[-1][1:]}"] if orders[1:] else orders)


def kaps_used(table: Table, seat: int, choice: Choice) -> list[str]:
    """The seat's Kaps that the choice sends, pays with or stacks; failing those, the ones for the Line."""
    used, lined = list[str](), list[str]()
    for move in choice:
        match move:
            case m.Confront():
                used += own_play(table, seat, move).kaps + own_play(table, seat, move).spent
            case m.ToArmory():
                used += move.kaps
            case m.ToLine():
                lined += move.kaps
            case m.Attack() if move.attacker == table.ids[seat]:
                used += table.seats[seat].armory[move.attacker_stack]
    return used or lined


def own_play(table: Table, seat: int, move: m.Confront) -> m.Play:
    assert table.battle
    return move.attacker if seat == table.battle.attacker.seat else move.defender


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _kaps(table: Table, kaps: list[str]) -> str:
    counts = Counter(table.label(kap).replace("{", "{{").replace("}", "}}") for kap in kaps[:MOST_NAMED])
    labels = [label + f" ×{count}" * (count > 1) for label, count in counts.items()]
    return _listed(labels + [f"{len(kaps) - MOST_NAMED} more"] * (len(kaps) > MOST_NAMED))


def _order(table: Table, seat: int, move: m.Move) -> str:
    match move:
        case m.Confront():
            return _sending(table, own_play(table, seat, move))
        case m.ToLine():
            return f"Put {_kaps(table, move.kaps)} in the Line."
        case m.ToArmory():
            stack = f"stack {move.stack}" if move.stack in table.seats[seat].armory else "a new stack"
            return f"Put {_kaps(table, move.kaps)} in {stack}."
        case m.BuyBoard():
            return f"Buy a +{move.points} Bonus Battleboard, paying with {_kaps(table, move.pay)}."
        case m.Attack() if move.defender == table.ids[seat]:
            return f"Defend with stack {move.defender_stack}."
        case m.Attack():
            board = " on the Bonus Battleboard" if move.board is not UNSET else ""
            return f"Attack {named(table.ids.index(move.defender))} with stack {move.attacker_stack}{board}."
        case m.Mercenary() if move.defender == table.ids[seat]:
            return f"Regroup {_kaps(table, [kap for stack in move.stacks for kap in stack.kaps])}."
        case m.Mercenary():
            return f"Declare the Mercenary Rule against {named(table.ids.index(move.defender))}."
        case m.EndAttacks():
            return "Make no more attacks."
        case m.EndTurn():
            return "End the turn."
    return "Slam the Battlestack." if table.battle else "Slam your Basestack."


def _sending(table: Table, play: m.Play) -> str:
    extras = []
    if claims_bonus(play):
        extras.append("the board’s points" if isinstance(play, m.AttackerPlay) else "the defender’s point")
    if play.action is not UNSET:
        extras.append(f"{_kaps(table, [play.action])} from the Line")
    if play.slammer:
        extras.append(f"a +{play.slammer.bonus} Grand Slammer")
    return f"Send {_kaps(table, play.kaps)}, with {_listed(extras) if extras else 'no extras'}."
