import pytest

from tests.games.seasons.desk import Desk


@pytest.fixture
def desk(club):
    return Desk(club)
