import pytest

from tests.games.seasons.organiser import Organiser


@pytest.fixture
def organiser(club):
    return Organiser(club)
