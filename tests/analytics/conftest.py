from datetime import timedelta
from functools import cache

import pytest
from msgspec import structs

from analytics.pipeline.work import catch_up
from games.engine.bots.cast import CAST
from games.engine.bots.simulate import simulate
from tests.analytics.support import START, fill


@cache
def _records():
    """Five bots, at tables of two to four, every fifth day across a new year."""
    tables = [
        [CAST[(game + seat * (1 + game % 2)) % 5] for seat in range((2, 2, 3, 4)[game % 4])] for game in range(12)
    ]
    return [
        structs.replace(simulate(game, players=bots, tube_size=24), played_at=START + timedelta(5 * game))
        for game, bots in enumerate(tables)
    ]


@pytest.fixture
def records():
    return _records()


@pytest.fixture
def league(club, records):
    fill(club.league, records)
    catch_up(club.league)
    return club.league
