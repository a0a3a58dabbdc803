"""Why one choice beats another: the habit behind the mistake, and a sentence whose facts come from playing both."""

from typing import NamedTuple

from games.engine.analyst.findings import Habit
from games.engine.analyst.plans import lead
from games.engine.analyst.plays import claims_bonus
from games.engine.analyst.quick import stack_points
from games.engine.analyst.rollouts import Choice
from games.engine.analyst.telling import counted, named, own_play
from games.engine.rules import moves as m
from games.engine.rules.decide import decide, play
from games.engine.rules.events import Confronted
from games.engine.rules.kaps import Role
from games.engine.rules.table import Seat, Table

Reason = tuple[Habit, str]


class Fight(NamedTuple):
    """A confrontation, as one side sees it."""

    result: int  # 1 for a win, 0 for a tie and -1 for a loss
    taken: int
    sent: int
    extras: int


def reason(table: Table, seat: int, played: Choice, better: Choice) -> Reason:
    """The two choices differ from their first move, and `table` is the one before it."""
    did, should = played[-1], better[-1]
    if isinstance(did, m.Confront) and isinstance(should, m.Confront):
        return _confrontation(table, seat, did, should)
    if isinstance(did, m.Concede):
        return "giving_up", f"{named(seat)} gave up a game that could still be won."
    if isinstance(did, m.Mercenary) or isinstance(should, m.Mercenary):
        return "mercenary", _mercenary(table, seat, did, should)
    if isinstance(did, m.Attack) != isinstance(should, m.Attack):
        return _attack_or_not(table, seat, did, should)
    if board := _board(seat, played, better):
        return "boards", board
    if isinstance(did, m.Attack) and isinstance(should, m.Attack):
        return "wrong_stack", _other_attack(table, seat, did, should)
    if table.turn.extra_slam and isinstance(did, m.EndTurn) and isinstance(should, m.Slam):
        return "missed_chill", f"The Chill earned {named(seat)} a free slam, and more Kaps make stronger stacks."
    return _building(table, seat, _built(table, played), _built(table, better))


def _fight(table: Table, seat: int, move: m.Confront) -> Fight:
    event, own = decide(table, move)[0], own_play(table, seat, move)
    assert isinstance(event, Confronted)
    role = "attacker" if own is move.attacker else "defender"
    result = 0 if event.winner is None else 1 if event.winner == role else -1
    return Fight(result, len(event.conquered), len(own.kaps), len(own.spent) + claims_bonus(own))


def _confrontation(table: Table, seat: int, played: m.Confront, better: m.Confront) -> Reason:
    assert table.series
    who, other = named(seat), named(table.series.other(seat))
    did, should = _fight(table, seat, played), _fight(table, seat, better)
    if should.result == 1 and did.result < 1:
        return "missed_win", f"{who} had enough to win this confrontation, and take {counted(should.taken)}."
    if should.result == 0 and did.result < 0:
        return "missed_win", f"{who} could have tied this confrontation, so that {other} took nothing."
    if did.result < 0 and should.taken < did.taken:
        return (
            "lost_cause",
            f"{other} could win this one anyway, so it was better to risk {counted(should.taken)} than {did.taken}.",
        )
    if should.extras < did.extras:
        if did.result < 0:
            return "lost_cause", f"{other} could win this one anyway, so {who} should have saved the extras."
        if should.result == 1:
            return "overspending", f"{who} could have won with fewer extras, and saved the rest for later."
        return "overspending", f"The extras that {who} spent here were worth more in a later confrontation."
    if did.result == should.result == 1 and should.taken > did.taken:
        return "holding_back", f"Sending more Kaps would have won {who} {counted(should.taken)} instead of {did.taken}."
    if did.result == should.result == 1 and should.sent < did.sent:
        return "overkill", f"{who} could have won with {counted(should.sent)}, and kept the rest ready to win again."
    if should.result < did.result:
        return "wrong_kaps", f"Letting this one go would have kept {who}’s best Kaps ready for a bigger win."
    return "wrong_kaps", f"{who} would have had better Kaps left for the rest of the battle."


def _mercenary(table: Table, seat: int, did: m.Move, should: m.Move) -> str:
    who = named(seat)
    if not isinstance(should, m.Mercenary):
        return f"The Mercenary Rule tied {who} to a fight that was better left alone."
    if should.defender == table.ids[seat]:
        return f"{who} had better Kaps to regroup for the battle that was coming."
    return (
        f"The Mercenary Rule would have made {named(table.ids.index(should.defender))} fight, with no attacking back."
    )


def _attack_or_not(table: Table, seat: int, did: m.Move, should: m.Move) -> Reason:
    who = named(seat)
    if isinstance(should, m.Attack):
        other, series = named(table.ids.index(should.defender)), table.series
        if series and series.leftovers and series.last_attacker != seat:
            return (
                "missed_attack",
                f"Not attacking left {counted(len(series.leftovers), 'leftover Kap')} to {other} without a fight.",
            )
        return (
            "missed_attack",
            f"{who} missed a good moment to attack {other}, and the last attacker gets the leftovers.",
        )
    assert isinstance(did, m.Attack)
    attack, defense = _points(table, did, "attacker"), _points(table, did, "defender")
    if attack < defense:
        return "rash_attack", f"{who} sent {attack} Attack against a stack with {defense} Defense."
    if table.series and table.series.leftovers and table.series.last_attacker == seat:
        return (
            "rash_attack",
            f"Attacking again put {counted(len(table.series.leftovers), 'leftover Kap')} back at risk.",
        )
    if (ahead := lead(table, seat)) > 0:
        return "rash_attack", f"{who} was {counted(ahead)} ahead, and this battle put the lead at risk."
    return "rash_attack", f"{who} would have been stronger after another turn of building."


def _points(table: Table, attack: m.Attack, role: Role) -> int:
    player, stack = (
        (attack.attacker, attack.attacker_stack) if role == "attacker" else (attack.defender, attack.defender_stack)
    )
    return stack_points(table, table.ids.index(player), stack, role)


def _board(seat: int, played: Choice, better: Choice) -> str | None:
    did, should = (sum(isinstance(move, m.BuyBoard) for move in choice) for choice in (played, better))
    if did > should:
        return f"The Kaps that paid for this board were worth more to {named(seat)} than the board."
    return f"{named(seat)}’s Line could pay for a board, which adds points in every attack." if should > did else None


def _other_attack(table: Table, seat: int, did: m.Attack, should: m.Attack) -> str:
    if did.defender != should.defender:
        return f"{named(seat)} had more to gain from a battle with {named(table.ids.index(should.defender))}."
    role: Role = "defender" if did.defender == table.ids[seat] else "attacker"
    had, best = _points(table, did, role), _points(table, should, role)
    if best > had:
        points = "Attack" if role == "attacker" else "Defense"
        return f"{named(seat)} had a stack with {best} {points}, and used one with {had}."
    if did.board != should.board:
        return f"{named(seat)} had a better board to fight on."
    return f"{named(seat)} needed this stack more for a later battle."


def _built(table: Table, choice: Choice) -> Seat:
    after = table.copy()
    for move in choice:
        if isinstance(move, m.ToLine | m.ToArmory | m.BuyBoard):
            play(after, move)
    return after.seats[table.turn.seat]


def _building(table: Table, seat: int, did: Seat, should: Seat) -> Reason:
    who = named(seat)
    if len(should.filled) > len(did.filled):
        return "slow_building", f"{who} could have filled a stack, and only a filled stack can win Kaps."
    if len(should.filled) < len(did.filled):
        if should.filled:  # the player can be attacked either way
            extra = min(set(did.filled) - set(should.filled))
            return "early_filling", f"Filling stack {extra} as well used up Kaps that {who} could have saved for later."
        if (ahead := lead(table, seat)) > 0:
            return (
                "early_filling",
                f"{who} was {counted(ahead)} ahead, and a stack that is not filled cannot be attacked.",
            )
        if any(table.seats[each].has_filled for each in table.playing if each != seat):
            return "early_filling", f"Filling this stack let an opponent attack before {who} was ready."
        return "early_filling", f"By waiting, {who} could have picked the best six Kaps and kept a Line to help them."
    if len(should.line) > len(did.line):
        return (
            "placing",
            "Kaps in the Line can pay for extras and still join a stack later, but a Kap in a stack is stuck.",
        )
    return "placing", f"{who} could have had stronger Kaps in the stack, and more useful ones in the Line."
