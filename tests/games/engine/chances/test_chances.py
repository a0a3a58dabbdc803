import pytest

from games.engine.bots.simulate import season
from games.engine.chances import fitting
from games.engine.chances.model import WEIGHTS, chances, features
from games.engine.rules.decide import play
from games.engine.rules.moves import Concede
from games.engine.rules.options import Options
from games.engine.rules.table import Table


@pytest.fixture(scope="module")
def unseen():
    return fitting.samples(fitting.simulated_games(500, "never fitted to"))


def test_the_shipped_model_is_calibrated_and_beats_the_lead_alone(unseen):
    model = fitting.score(features, WEIGHTS, unseen)
    # The rival is fitted to the very games that it is scored on, which can only flatter it.
    rival = fitting.score(fitting.lead_and_progress, fitting.fit(fitting.lead_and_progress, unseen), unseen)
    assert model.calibration_error <= 0.03
    assert model.brier < rival.brier


def test_chances_add_up_at_every_move_and_end_with_the_result():
    for record in season(15, "chances"):
        table = record.new_table()
        for move in record.moves:
            play(table, move)
            assert sum(chances(table)) == pytest.approx(1)
        assert [chance > 0 for chance in chances(table)] == [rank == 1 for rank in table.ranks]


def test_a_player_who_concedes_has_no_chance():
    table = Table.new(["a", "b", "c"], 30, Options())
    assert chances(table) == pytest.approx([1 / 3] * 3, abs=0.03)
    play(table, Concede("b"))
    assert chances(table) == pytest.approx([0.5, 0, 0.5], abs=0.04)
    assert chances(table)[1] == 0
