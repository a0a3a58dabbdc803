import pytest

from games.engine.bots.simulate import simulate
from games.leagues.models import Account, Membership
from games.leagues.roles import Role
from tests.addresses.walk import World


@pytest.fixture
def world(club):
    owner = club.accounts["owner"] = Account.objects.create_superuser("owner")
    Membership.objects.create(league=club.league, account=owner, role=Role.ORGANISER)
    return World(club, club.store(simulate(1, tube_size=20)))
