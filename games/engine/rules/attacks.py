"""Rule 4: opening, continuing and closing a series."""

from msgspec import UNSET

from games.engine.rules.events import AttackDeclared, AttacksEnded, Event, SeriesClosed
from games.engine.rules.guards import playing_seat, turn_seat
from games.engine.rules.kaps import FILLED
from games.engine.rules.moves import Attack, EndAttacks
from games.engine.rules.refusals import Refusal, refuse
from games.engine.rules.table import Series, Table


def why_attack_refused(table: Table, attacker: int, defender: int) -> Refusal | None:
    """Judges the moment and the pair, not their stacks: the Mercenary Rule shares this much."""
    if attacker == defender:
        return Refusal("self_attack", player=attacker)
    if table.battle:
        return Refusal("battle_under_way")
    if table.series:
        return _why_continuing_refused(table, table.series, attacker, defender)
    turn = table.turn
    if attacker != turn.seat:
        return Refusal("not_your_turn", player=attacker, other=turn.seat)
    if turn.slams or turn.built:
        return Refusal("attack_too_late", player=attacker)
    return Refusal("already_fought", player=attacker, other=defender) if defender in turn.fought else None


def _why_continuing_refused(table: Table, series: Series, attacker: int, defender: int) -> Refusal | None:
    if {attacker, defender} != {series.opener, series.opponent}:
        return Refusal("other_series", player=series.opener, other=series.opponent)
    if attacker == series.opener:
        return None
    if not table.options.counter_attacks:
        return Refusal("no_counter_attacks", player=attacker)
    return Refusal("mercenary_counter", player=attacker) if series.mercenary else None


def attack(table: Table, move: Attack) -> list[Event]:
    attacker, defender = playing_seat(table, move.attacker), playing_seat(table, move.defender)
    refuse(why_attack_refused(table, attacker, defender))
    for seat, stack in (attacker, move.attacker_stack), (defender, move.defender_stack):
        if len(table.seats[seat].armory.get(stack, ())) != FILLED:
            raise Refusal("stack_not_filled", player=seat, stack=stack)
    board = None if move.board is UNSET else move.board
    if board is not None and board not in table.seats[attacker].boards:
        raise Refusal("no_such_board", player=attacker, board=board)
    return [AttackDeclared(attacker, defender, move.attacker_stack, move.defender_stack, board)]


def why_end_attacks_refused(table: Table) -> Refusal | None:
    if not table.series:
        return Refusal("no_series")
    if table.battle:
        return Refusal("battle_under_way")
    if table.series.mercenary and len(_armed(table, table.series)) == 2:
        return Refusal("mercenary_unfinished")
    return None


def end_attacks(table: Table, move: EndAttacks) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_end_attacks_refused(table))
    assert table.series
    return [AttacksEnded(seat), series_closed(table, taker_of_leftovers(table, table.series))]


def taker_of_leftovers(table: Table, series: Series) -> int:
    armed = _armed(table, series)
    tubes_empty = not any(table.seats[each].unslammed for each in table.playing)
    return armed[0] if tubes_empty and len(armed) == 1 else series.last_attacker


def series_closed(table: Table, taker: int) -> SeriesClosed:
    leftovers = table.contested
    trashed = table.owned(taker, leftovers) if table.options.spoils == "enemy" else []
    return SeriesClosed(taker, [kap for kap in leftovers if kap not in trashed], trashed)


def _armed(table: Table, series: Series) -> list[int]:
    return [seat for seat in (series.opener, series.opponent) if table.seats[seat].has_filled]
