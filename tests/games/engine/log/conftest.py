import pytest

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Penalty
from games.store.log.files import export_log
from games.store.service import rulings, scoring


@pytest.fixture
def game(club):
    return club.store(simulate(1, tube_size=20))


@pytest.fixture
def log(game):
    return export_log(game)


@pytest.fixture
def corrected(club, game):
    """A log whose last three entries are an undo, a redo and a ruling."""
    scoring.undo(game, club.request(game), game.moves - 3)
    scoring.redo(game, club.request(game))
    winner = game.player_ids[game.seats.filter(rank=1).first().position]
    rulings.override(game, club.request(game, "referee"), Penalty(winner, 1), "Nudged the stack")
    return export_log(game)
