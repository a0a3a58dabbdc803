from games.engine.rules.suggestions import cheapest_payment, free_board_id, regrouping
from tests.games.engine.rules.position import draw, ids


def test_the_cheapest_payment_gives_up_the_fewest_points():
    table = draw("line big:10/9 x:6/1 y:4/0 z:5/0", "")
    assert cheapest_payment(table, table.seats[0].line, 10) == ["x", "y"]
    assert cheapest_payment(table, table.seats[0].line, 26) is None


def test_regrouping_spares_the_line_and_the_worst_defenders():
    table = draw("", "1: a1-4:0/5 | 2: b1-2:0/4 weak:0/1 | line x:0/9")
    [stack] = regrouping(table, 1)
    assert (stack.stack, stack.kaps) == (1, ids("a1-4 b1-2"))


def test_a_free_board_id_is_neither_in_play_nor_lost():
    table = draw("board b2 3", "")
    table.seats[0].lost_boards.append("b1")
    assert free_board_id(table, 0) == "b3"
