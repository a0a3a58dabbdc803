"""The fixed cast: a private league with an account in each role, and an outsider who organises another league."""

from dataclasses import dataclass

import pytest
from django.test import Client

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.bots.simulate import simulate
from games.engine.log.entries import Actor
from games.engine.rules.moves import Move
from games.engine.rules.record import Record
from games.leagues.models import Account, League, Membership
from games.leagues.roles import MEMBER_ROLES, Role
from games.store.service import scoring, starting
from games.store.service.append import Request
from games.store.service.callers import COMMAND_LINE, Caller
from tests.addresses.walk import World

PASSWORD = "a long test password"


def new_token(league, role, label="", by=None):
    """The secret of a token that the account `by` issues, or else the command line."""
    caller = Caller(role, Actor("account", by.pk), by.pk) if by else COMMAND_LINE
    return grants.issue(Grant(scope=Scope.TOKEN, league=league, role=role, label=label), caller)


@dataclass
class Club:
    league: League
    accounts: dict[str, Account]

    def caller(self, who="scorekeeper"):
        account = self.accounts[who].pk
        return Caller(MEMBER_ROLES[who], Actor("account", account), account)

    def client(self, who):
        """`who` is a role, "outsider" or "visitor"."""
        client = Client()
        if who != "visitor":
            client.force_login(self.accounts[who])
        return client

    def api(self, role="scorekeeper"):
        return Client(headers={"Authorization": f"Token {new_token(self.league, MEMBER_ROLES[role])}"})

    def start(self, names=("Ada", "Bo"), tube_size=30):
        return starting.start_game(self.league, self.caller(), names, tube_size)

    def store(self, record: Record):
        return starting.store_record(self.league, self.caller("referee"), record)

    def request(self, game, who="scorekeeper", key=None):
        return Request(self.caller(who), game.version, key)

    def play(self, game, *moves: Move, who="scorekeeper"):
        """Records each move as an entry of its own."""
        for move in moves:
            outcome = scoring.record_moves(game, self.request(game, who), [move])
        return outcome


@pytest.fixture
def club(db):
    league = League.objects.create(slug="club", name="Milk Cap Club")
    other = League.objects.create(slug="elsewhere", name="Another League")
    accounts = {who: Account.objects.create_user(who, password=PASSWORD) for who in [*MEMBER_ROLES, "outsider"]}
    for who, role in MEMBER_ROLES.items():
        Membership.objects.create(league=league, account=accounts[who], role=role)
    Membership.objects.create(league=other, account=accounts["outsider"], role=Role.ORGANISER)
    return Club(league, accounts)


@pytest.fixture
def world(club):
    owner = club.accounts["owner"] = Account.objects.create_superuser("owner")
    Membership.objects.create(league=club.league, account=owner, role=Role.ORGANISER)
    return World(club, club.store(simulate(1, tube_size=20)))
