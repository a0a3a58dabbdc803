"""Rule 3: the Enforcement Line and Armorystacks."""

from collections.abc import Container
from itertools import count

from games.engine.rules.events import ArmoryStacked, Event, LineJoined
from games.engine.rules.guards import require_among, turn_seat, why_refused_in_series
from games.engine.rules.kaps import FILLED, LINE_LIMIT, UNFILLED_LIMIT
from games.engine.rules.moves import ToArmory, ToLine
from games.engine.rules.refusals import Refusal, refuse
from games.engine.rules.table import Seat, Table
from games.engine.rules.turns import slam_due


def why_building_refused(table: Table) -> Refusal | None:
    if table.series:
        return why_refused_in_series(table)
    return Refusal("build_before_slam", player=table.turn.seat) if slam_due(table) else None


def may_open_stack(seat: Seat) -> bool:
    return len(seat.unfilled) < UNFILLED_LIMIT


def free_number(taken: Container[int]) -> int:
    return next(number for number in count(1) if number not in taken)


def to_line(table: Table, move: ToLine) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_building_refused(table))
    builder = table.seats[seat]
    require_among(table, move.kaps, builder.unplaced, "kap_not_unplaced", seat)
    if (size := len(builder.line) + len(move.kaps)) > LINE_LIMIT:
        raise Refusal("line_full", player=seat, count=size)
    return [LineJoined(seat, move.kaps)]


def to_armory(table: Table, move: ToArmory) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_building_refused(table))
    builder = table.seats[seat]
    require_among(table, move.kaps, builder.unplaced + builder.line, "kap_not_at_hand", seat)
    if move.stack not in builder.armory and not may_open_stack(builder):
        raise Refusal("too_many_stacks", player=seat)
    if (size := len(builder.armory.get(move.stack, ())) + len(move.kaps)) > FILLED:
        raise Refusal("stack_full", stack=move.stack, count=size)
    return [ArmoryStacked(seat, move.stack, move.kaps)]
