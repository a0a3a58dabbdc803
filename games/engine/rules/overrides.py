"""Rule 10: the moves that only a referee makes. A penalty and a forfeit may follow the end, and rank it again."""

from msgspec import UNSET

from games.engine.rules.ending import game_ended, leaving
from games.engine.rules.events import Event, Forfeited, Penalised, SeatRepaired, TableSet
from games.engine.rules.evolve import evolve
from games.engine.rules.guards import playing_seat, require_distinct, require_new_ids, seat_of
from games.engine.rules.kaps import BOARD_LIMIT, FILLED, LINE_LIMIT, UNFILLED_LIMIT
from games.engine.rules.moves import Forfeit, Penalty, SetTable
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table


def penalty(table: Table, move: Penalty) -> list[Event]:
    seat = seat_of(table, move.player)
    circle, circles = table.seats[seat].circle, table.circles
    if move.count > circles[seat]:
        raise Refusal("penalty_too_large", player=seat, size=circles[seat], count=move.count)
    penalised = Penalised(seat, [], move.count) if table.given_score else Penalised(seat, circle[-move.count :])
    if table.ending is None:
        return [penalised]
    circles[seat] -= move.count
    return [penalised, game_ended(table.ending, circles, table.out)]


def forfeit(table: Table, move: Forfeit) -> list[Event]:
    seat = seat_of(table, move.player)
    if table.out[:1] == [seat]:
        raise Refusal("already_last", player=seat)
    out = [seat, *(other for other in table.out if other != seat)]
    if table.finished:
        return [Forfeited(seat), game_ended("ruling", table.circles, out)]
    return [Forfeited(seat)] if seat in table.out else [Forfeited(seat), *leaving(table, seat, out, "ruling")]


def set_table(table: Table, move: SetTable) -> list[Event]:
    seats = [SeatRepaired(seat_of(table, each.player), each.found, each.placings, each.boards) for each in move.players]
    event = TableSet(playing_seat(table, move.turn), seats, move.slammed)
    _check_found(table, seats)
    _check_placings(table, seats)
    after = table.copy()
    evolve(after, event)
    _check_limits(after)
    return [event]


def _check_found(table: Table, repairs: list[SeatRepaired]) -> None:
    require_new_ids(table, [kap.id for repair in repairs for kap in repair.found])
    listed = [repair.seat for repair in repairs]
    for repair in repairs:
        if listed.count(repair.seat) > 1:
            raise Refusal("player_named_twice", player=repair.seat)
        returned = sum(len(placing.kaps) for placing in repair.placings if placing.place == "tube")
        if len(repair.found) > (size := table.seats[repair.seat].unslammed + returned):
            raise Refusal("tube_overdrawn", player=repair.seat, size=size, count=len(repair.found))


def _check_placings(table: Table, repairs: list[SeatRepaired]) -> None:
    found = {kap.id: repair.seat for repair in repairs for kap in repair.found}
    owners = table.owners | found
    placed = [(kap, each.place, repair.seat) for repair in repairs for each in repair.placings for kap in each.kaps]
    require_distinct(table, [kap for kap, _, _ in placed])
    for kap, place, seat in placed:
        if kap not in owners:
            raise Refusal("unknown_kap", id=kap)
        if place not in ("circle", "trash") and owners[kap] != seat:
            raise Refusal("not_the_owner", player=seat, kap=table.label(kap))
        if place in ("line", "armory") and seat in table.out:
            raise Refusal("player_out", player=seat)
    named = {kap for kap, _, _ in placed}
    for kap in [*table.in_play, *found]:
        if kap not in named:
            raise Refusal("kap_unaccounted", kap=table.label(kap))
    for repair in repairs:
        if repair.boards is not UNSET and len(repair.boards) > BOARD_LIMIT:
            raise Refusal("too_many_boards", player=repair.seat)


def _check_limits(table: Table) -> None:
    for index, seat in enumerate(table.seats):
        if len(seat.line) > LINE_LIMIT:
            raise Refusal("line_full", player=index, count=len(seat.line))
        if len(seat.unfilled) > UNFILLED_LIMIT:
            raise Refusal("too_many_stacks", player=index)
        for number, stack in seat.armory.items():
            if len(stack) > FILLED:
                raise Refusal("stack_full", stack=number, count=len(stack))
