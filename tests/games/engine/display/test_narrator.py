import pytest

from games.engine.display.narrator import narrate
from games.engine.log.entries import Step
from games.engine.rules.decide import play
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Slam, ToLine
from games.engine.rules.options import Options
from games.engine.rules.table import Table

MOVES = [Slam("p1", [Kap("k1", "", 5, 3), Kap("k2", "Yak", 1, 1)]), ToLine("p1", ["k1"]), Concede("p2")]


def new_table():
    return Table.new(["p1", "p2"], 12, Options())


def played(moves):
    table = new_table()
    return table, [Step(f"id{index}", play(table, move)) for index, move in enumerate(moves)]


def test_it_folds_the_same_table_however_each_move_is_applied():
    (end, steps), table, seen = played(MOVES), new_table(), []
    for move in narrate(table, steps):
        seen.append((move.number, move.id, len(move.before.kaps), move.changed))
        if move.number == 1:
            assert len(move.apply().kaps) == 2
            with pytest.raises(AssertionError):
                _ = move.sentence
    assert seen == [(1, "id0", 0, ["k1", "k2"]), (2, "id1", 2, ["k1"]), (3, "id2", 2, [])]
    assert table == end


@pytest.mark.parametrize("start", [0, 1])
def test_a_later_name_is_used_wherever_the_walk_starts_and_never_replaces_a_recorded_one(start):
    table, steps = played(MOVES[:start])[0], played(MOVES)[1]
    told = narrate(table, steps[start:2], ["Ada", "Bo"], {"k1": "Zebra", "k2": "Gnu"}, start)
    assert [(move.number, move.sentence) for move in told] == [
        (1, "Ada slams the Basestack and flips 2 of 10: Zebra and Yak."),
        (2, "Ada puts Zebra in the Enforcement Line."),
    ][start:]
    assert [kap.name for kap in table.kaps.values()] == ["Zebra", "Yak"]
    assert steps[0].events[0].flipped[0].name == ""
