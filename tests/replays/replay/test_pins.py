import pytest

from games.engine.rules.moves import EndTurn, Slam
from replays.replay.pins import NEARBY, Pin, find_step
from replays.rulings import edits as e
from tests.replays.disputing import rule

ROUND = [Slam("p1", []), EndTurn("p1"), Slam("p2", []), EndTurn("p2")]


@pytest.mark.parametrize("removed", [4, NEARBY, NEARBY + 4])
def test_a_move_is_found_however_far_a_ruling_shifts_it(club, removed):
    game = club.start()
    club.play(game, *ROUND * 20)
    rule(club, game, e.RemoveMoves([str(entry) for entry in range(2, 2 + removed)]))
    assert find_step(game, "81") == Pin(80 - removed, 81, True)
    assert find_step(game, "3") == Pin(1, 3, False)
