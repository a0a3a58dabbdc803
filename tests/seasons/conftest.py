import pytest

from tests.seasons.desk import Desk


@pytest.fixture
def desk(club):
    return Desk(club)
