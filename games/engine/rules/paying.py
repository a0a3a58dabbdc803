"""Rule 7: paying from the Enforcement Line, and Bonus Battleboards."""

from collections.abc import Iterable

from games.engine.rules.events import BoardBought, Event
from games.engine.rules.guards import require_among, turn_seat
from games.engine.rules.kaps import BOARD_COST, BOARD_LIMIT
from games.engine.rules.moves import BuyBoard
from games.engine.rules.refusals import Refusal, refuse
from games.engine.rules.table import Table


def slammer_cost(bonus: int) -> int:
    return 2 * bonus


def worth(table: Table, kaps: Iterable[str]) -> int:
    return sum(table.kaps[kap].attack for kap in kaps)


def require_payment(table: Table, seat: int, pay: list[str], cost: int) -> None:
    require_among(table, pay, table.seats[seat].line, "pay_not_in_line", seat)
    if (paid := worth(table, pay)) < cost:
        raise Refusal("underpaid", player=seat, cost=cost, paid=paid)


def why_buying_refused(table: Table) -> Refusal | None:
    seat = table.turn.seat
    if table.battle:
        return Refusal("battle_under_way")
    return Refusal("too_many_boards", player=seat) if len(table.seats[seat].boards) >= BOARD_LIMIT else None


def buy_board(table: Table, move: BuyBoard) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_buying_refused(table))
    if move.board in table.seats[seat].boards:
        raise Refusal("board_in_play", player=seat, board=move.board)
    if move.board in table.seats[seat].lost_boards:
        raise Refusal("board_lost", player=seat, board=move.board)
    require_payment(table, seat, move.pay, BOARD_COST)
    return [BoardBought(seat, move.board, move.points, move.pay)]
