import pytest
from django.test import Client

from games.venue import links


@pytest.fixture
def game(club):
    return club.start()


@pytest.fixture
def holder(club, game):
    """A phone on the venue's network that has opened a scoring link to `game`."""
    phone = Client(REMOTE_ADDR="192.168.1.77")
    phone.link, phone.path = links.issue(game.league, game, club.caller("organiser"), "Table 3")
    phone.get(phone.path)
    return phone
