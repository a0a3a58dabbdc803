import pytest
from msgspec.structs import replace

from tests.games.scoring.scorekeeper import Scorekeeper, flipped_by_seat, register_tubes


@pytest.fixture
def start_script(club):
    """Stores a script's first moves as a game whose players have registered the Kaps that they will flip."""

    def start(record, moves=0):
        game = club.store(replace(record, moves=record.moves[:moves]))
        register_tubes(game, flipped_by_seat(record))
        return game

    return start


@pytest.fixture
def keeper(visit):
    """Opens a game's entry page on a phone of its own."""

    def open_game(game, who="scorekeeper", unhurried=True, phone=True, **device):
        return Scorekeeper(visit(who, f"/games/{game.uuid}/score/", phone=phone, **device), unhurried)

    return open_game
