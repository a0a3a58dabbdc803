"""Applies facts to a table, in place. Nothing here judges, so an old log folds the same under later rules."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import UNSET

from games.engine.rules import events as e
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Placing, Play
from games.engine.rules.table import Battle, Seat, Series, Side, Table, Turn


def evolve(table: Table, event: e.Event) -> None:
    _APPLY[type(event)](table, event)


def fold(table: Table, events: Iterable[e.Event]) -> None:
    for event in events:
        _APPLY[type(event)](table, event)


def _identify(table: Table, seat: int, kaps: list[Kap], place: list[str]) -> None:
    table.seats[seat].unslammed -= len(kaps)
    for kap in kaps:
        table.kaps[kap.id] = kap
        table.owners[kap.id] = seat
        place.append(kap.id)


def _take_built(seat: Seat, kaps: set[str]) -> None:
    """Takes Kaps out of the Line and Armorystacks. An emptied stack frees its number."""
    seat.line = [kap for kap in seat.line if kap not in kaps]
    stacks = {number: [kap for kap in stack if kap not in kaps] for number, stack in seat.armory.items()}
    seat.armory = {number: stack for number, stack in stacks.items() if stack}


def _spend(table: Table, seat: Seat, kaps: list[str]) -> None:
    for kap in kaps:
        seat.line.remove(kap)
    table.trash += kaps


def _clear(table: Table, seat: Seat) -> None:
    table.trash += seat.unplaced + seat.line + [kap for stack in seat.armory.values() for kap in stack]
    seat.unplaced, seat.line, seat.armory = [], [], {}


def _series(table: Table, attacker: int, defender: int) -> Series:
    if not table.series:
        table.series = Series(attacker, defender, attacker)
        table.turn.fought.append(defender)
        table.turn.acted = True
    return table.series


def _basestack_slammed(table: Table, event: e.BasestackSlammed) -> None:
    seat, turn = table.seats[event.seat], table.turn
    box = seat.box
    box.base_slams += 1
    box.base_faced += event.faced
    if flipped := event.flipped:
        _identify(table, event.seat, flipped, seat.unplaced)
        box.base_flipped += len(flipped)
        box.chills += event.chill
    turn.slams += 1
    turn.extra_slam = event.extra_slam
    turn.acted = True


def _line_joined(table: Table, event: e.LineJoined) -> None:
    seat = table.seats[event.seat]
    for kap in event.kaps:
        seat.unplaced.remove(kap)
    seat.line += event.kaps
    table.turn.built = table.turn.acted = True


def _armory_stacked(table: Table, event: e.ArmoryStacked) -> None:
    seat = table.seats[event.seat]
    for kap in event.kaps:
        (seat.unplaced if kap in seat.unplaced else seat.line).remove(kap)
    seat.armory.setdefault(event.stack, []).extend(event.kaps)
    table.turn.built = table.turn.acted = True


def _board_bought(table: Table, event: e.BoardBought) -> None:
    seat = table.seats[event.seat]
    _spend(table, seat, event.pay)
    seat.boards[event.board] = event.points
    table.turn.acted = True


def _attack_declared(table: Table, event: e.AttackDeclared) -> None:
    series = _series(table, event.attacker, event.defender)
    attacker, defender = (
        Side(seat, table.owned(seat, series.leftovers) + table.seats[seat].armory.pop(stack))
        for seat, stack in ((event.attacker, event.attacker_stack), (event.defender, event.defender_stack))
    )
    table.battle = Battle(attacker, defender, event.board, next_slam=event.attacker)
    series.leftovers = []
    series.last_attacker = event.attacker


def _mercenary_declared(table: Table, event: e.MercenaryDeclared) -> None:
    _series(table, event.attacker, event.defender).mercenary = True
    seat = table.seats[event.defender]
    _take_built(seat, {kap for new in event.stacks for kap in new.kaps})
    seat.armory.update((new.stack, list(new.kaps)) for new in event.stacks)


def _battlestack_slammed(table: Table, event: e.BattlestackSlammed) -> None:
    battle, box = table.battle, table.seats[event.seat].box
    assert battle
    for kap in event.flipped:
        side = battle.attacker if kap in battle.attacker.unflipped else battle.defender
        side.unflipped.remove(kap)
        side.waiting.append(kap)
    battle.last_slam, battle.next_slam = event.seat, event.next_slam
    battle.small_slams += event.small
    box.battle_slams += 1
    box.battle_faced += event.faced
    box.battle_flipped += len(event.flipped)


def _confronted(table: Table, event: e.Confronted) -> None:
    battle = table.battle
    assert battle
    _send(table, battle.attacker, event.attacker, event, event.winner == "attacker")
    _send(table, battle.defender, event.defender, event, event.winner == "defender")
    battle.board_used |= event.attacker.board is True
    battle.point_used |= event.defender.point is True


def _send(table: Table, side: Side, play: Play, event: e.Confronted, won: bool) -> None:
    seat = table.seats[side.seat]
    for kap in play.kaps:
        side.waiting.remove(kap)
    if play.action is not UNSET or play.slammer is not UNSET:
        _spend(table, seat, play.spent)
        side.slammer_used |= play.slammer is not UNSET
    seat.box.confrontations += 1
    if won:
        seat.box.confrontations_won += 1
        side.conquered += event.conquered
        table.trash += [kap for kap in play.kaps if kap not in event.conquered]
    elif event.winner is None:
        side.tied += play.kaps


def _battle_ended(table: Table, event: e.BattleEnded) -> None:
    battle = table.battle
    assert battle and table.series
    attacker, defender = table.seats[battle.attacker.seat], table.seats[battle.defender.seat]
    attacker.circle += battle.attacker.conquered
    defender.circle += battle.defender.conquered
    attacker.box.attacks += 1
    defender.box.defenses += 1
    attacker.box.attacks_won += event.attacker_took > event.defender_took
    defender.box.defenses_won += event.defender_took > event.attacker_took
    if event.board_lost and battle.board is not None:
        del attacker.boards[battle.board]
        attacker.lost_boards.append(battle.board)
    table.series.leftovers = table.contested
    table.battle = None


def _attacks_ended(table: Table, event: e.AttacksEnded) -> None:
    """The `SeriesClosed` that follows moves the Kaps."""


def _series_closed(table: Table, event: e.SeriesClosed) -> None:
    table.seats[event.taker].circle += event.banked
    table.trash += event.trashed
    table.series = None


def _turn_ended(table: Table, event: e.TurnEnded) -> None:
    table.empty_turns = table.empty_turns + 1 if event.empty else 0


def _turn_passed(table: Table, event: e.TurnPassed) -> None:
    table.turn = Turn(event.to, table.turn.number + 1)


def _conceded(table: Table, event: e.Conceded) -> None:
    table.out.append(event.seat)
    table.empty_turns = 0
    _clear(table, table.seats[event.seat])


def _time_called(table: Table, event: e.TimeCalled) -> None:
    table.time_called = True


def _game_ended(table: Table, event: e.GameEnded) -> None:
    for seat in table.seats:
        _clear(table, seat)
    table.ending, table.ranks = event.ending, event.ranks


def _score_given(table: Table, event: e.ScoreGiven) -> None:
    table.trash += table.in_play
    for seat in table.seats:
        seat.unplaced = []
    table.series = table.battle = None
    table.given_score = list(event.circles)


def _penalised(table: Table, event: e.Penalised) -> None:
    if table.given_score:
        table.given_score[event.seat] -= event.count
        return
    del table.seats[event.seat].circle[-len(event.kaps) :]
    table.trash += event.kaps


def _forfeited(table: Table, event: e.Forfeited) -> None:
    table.out = [event.seat, *(seat for seat in table.out if seat != event.seat)]
    table.empty_turns = 0
    _clear(table, table.seats[event.seat])


def _table_set(table: Table, event: e.TableSet) -> None:
    moved = {kap for repair in event.seats for placing in repair.placings for kap in placing.kaps}
    table.trash = [kap for kap in table.trash if kap not in moved]
    for seat in table.seats:
        _take_built(seat, moved)
        seat.unplaced, seat.circle = [], [kap for kap in seat.circle if kap not in moved]
    for repair in event.seats:
        _identify(table, repair.seat, repair.found, [])
        for placing in repair.placings:
            _place(table, table.seats[repair.seat], placing)
        if repair.boards is not UNSET:
            table.seats[repair.seat].boards = dict(repair.boards)
    slammed = event.slammed is True
    table.turn = Turn(event.turn, table.turn.number + 1, slams=int(slammed), acted=slammed)
    table.series = table.battle = None
    table.empty_turns = 0


def _place(table: Table, seat: Seat, placing: Placing) -> None:
    if placing.stack is not UNSET:
        seat.armory.setdefault(placing.stack, []).extend(placing.kaps)
    elif placing.place == "tube":
        seat.unslammed += len(placing.kaps)
        for kap in placing.kaps:
            del table.kaps[kap], table.owners[kap]
    else:
        {"line": seat.line, "circle": seat.circle, "trash": table.trash}[placing.place].extend(placing.kaps)


_APPLY: dict[type, Callable[[Table, Any], None]] = {
    e.BasestackSlammed: _basestack_slammed,
    e.LineJoined: _line_joined,
    e.ArmoryStacked: _armory_stacked,
    e.BoardBought: _board_bought,
    e.AttackDeclared: _attack_declared,
    e.MercenaryDeclared: _mercenary_declared,
    e.BattlestackSlammed: _battlestack_slammed,
    e.Confronted: _confronted,
    e.BattleEnded: _battle_ended,
    e.AttacksEnded: _attacks_ended,
    e.SeriesClosed: _series_closed,
    e.TurnEnded: _turn_ended,
    e.TurnPassed: _turn_passed,
    e.Conceded: _conceded,
    e.TimeCalled: _time_called,
    e.GameEnded: _game_ended,
    e.ScoreGiven: _score_given,
    e.Penalised: _penalised,
    e.Forfeited: _forfeited,
    e.TableSet: _table_set,
}
