"""What may happen next, for pages and bots. It asks the same guards as `decide`."""

from msgspec import Struct

from games.engine.rules import attacks, building, mercenary, paying, turns
from games.engine.rules.confrontation import may_use_slammer
from games.engine.rules.kaps import BOARD_COST, FILLED, LINE_LIMIT
from games.engine.rules.table import Battle, Side, Table


class Building(Struct, frozen=True):
    line_room: int
    stack_room: dict[int, int]  # by stack number, with a free number if one may be opened


class Choices(Struct, frozen=True):
    """What one side may bring to the confrontation that is due."""

    seat: int
    waiting: list[str]
    most: int
    actions: list[str]
    slammer: int  # the largest bonus that the Line can pay for, or 0
    bonus: bool  # the board's points for the attacker, the point for the defender


class LegalMoves(Struct, frozen=True):
    """Anyone still playing may also concede, and time may be called once."""

    mover: int
    slam: int = 0  # the size of the Basestack, if it may be slammed
    build: Building | None = None
    buy_board: bool = False
    attacks: list[tuple[int, int]] = []  # attacker and defender
    mercenary: list[int] = []  # defenders
    end_attacks: bool = False
    end_turn: bool = False
    battle_slam: bool = False
    confront: tuple[Choices, Choices] | None = None


def legal_moves(table: Table) -> LegalMoves | None:
    if table.finished:
        return None
    if battle := table.battle:
        return _in_battle(table, battle)
    mover, playing = table.turn.seat, table.playing
    seat = table.seats[mover]
    armed = [each for each in playing if table.seats[each].has_filled]
    return LegalMoves(
        mover,
        slam=0 if turns.why_slam_refused(table) else seat.basestack,
        build=_building(table),
        buy_board=not paying.why_buying_refused(table) and paying.worth(table, seat.line) >= BOARD_COST,
        attacks=[(one, other) for one in armed for other in armed if not attacks.why_attack_refused(table, one, other)],
        mercenary=[each for each in playing if mover in armed and not mercenary.why_mercenary_refused(table, each)],
        end_attacks=not attacks.why_end_attacks_refused(table),
        end_turn=not turns.why_end_turn_refused(table),
    )


def _building(table: Table) -> Building | None:
    seat = table.seats[table.turn.seat]
    if building.why_building_refused(table) or not (seat.unplaced or seat.line):
        return None
    room = {number: FILLED - len(seat.armory[number]) for number in seat.unfilled}
    if building.may_open_stack(seat):
        room[building.free_number(seat.armory)] = FILLED
    return Building(LINE_LIMIT - len(seat.line), room)


def _in_battle(table: Table, battle: Battle) -> LegalMoves:
    if not battle.confrontation_due:
        return LegalMoves(battle.next_slam, battle_slam=True)
    assert battle.last_slam is not None
    attacker = _choices(table, battle.attacker, battle.board is not None and not battle.board_used)
    return LegalMoves(battle.last_slam, confront=(attacker, _choices(table, battle.defender, not battle.point_used)))


def _choices(table: Table, side: Side, bonus: bool) -> Choices:
    line = table.seats[side.seat].line
    affordable = min(99, paying.worth(table, line) // paying.slammer_cost(1))
    return Choices(
        side.seat,
        list(side.waiting),
        most=1 if table.options.confrontations == "single" else len(side.waiting),
        actions=[kap for kap in line if table.kaps[kap].is_action],
        slammer=affordable if may_use_slammer(table, side) else 0,
        bonus=bonus,
    )
