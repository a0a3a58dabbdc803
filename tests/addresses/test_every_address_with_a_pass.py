"""Walks every address with two passes, each in a browser and as a token.

One is an opponent's: its player sits in the walk's game and fixture. The other player sits in neither. An address
that names a player names neither of them.
"""

import re
from copy import deepcopy
from itertools import product

from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from games.leagues.models import Account, League
from tests.addresses.test_every_address import turned_away
from tests.addresses.test_isolation import SCOPED, ask
from tests.addresses.test_sent_twice import writes
from tests.addresses.walk import all_rules, each_address
from tests.support.cast import Club
from tests.support.passes import Phone

RULES = all_rules()

# All that these tries write in a pass's own game. What it may do there is tested where each thing is done.
WRITES_IN_OWN_GAME = {"api-game-kaps"}


def open_to_any_reader(rule, method):
    """Open to all, or a page that a player of a private league reads and so would anyone in a public one."""
    lowest = rule.methods[method]
    return lowest == "visitor" or (method == "get" and lowest == "player" and not rule.members_only)


def faults_at(name, method, url, client, own_game):
    rule, cookies = RULES[name], deepcopy(client.cookies)
    reset_queries()  # Django keeps only so many, and would then capture none
    with CaptureQueriesContext(connection) as queries:
        response = ask(client, name, method, url)
    client.cookies = cookies
    may_take_part = own_game and rule.methods[method] in ("player", "scorekeeper")
    if response.status_code >= 500 or (turned_away(response) == open_to_any_reader(rule, method) and not may_take_part):
        yield response.status_code
    if rule.methods[method] != "visitor" and not (own_game and name in WRITES_IN_OWN_GAME):
        yield from (sql[:60] for sql in writes(queries) if "django_session" not in sql)
    yield from re.findall(rb"private@example.org|private-account|pass_[0-9a-f]{24}", response.getvalue())


def test_a_pass_reads_what_a_player_may_and_acts_for_nobody_else(world):
    world.league.players.create(name="Bystander")
    world.league.players.update(email="private@example.org")
    Account.objects.filter(username="referee").update(username="private-account")
    bystander, opponent = Phone(world.club, "Bystander"), Phone(world.club, world.game.seats.last().name)
    faults = []
    for name, rule, url in each_address(world, RULES):
        for phone, method in product((bystander, opponent), rule.methods):
            own_game = phone is opponent and url.removeprefix("/api/v1").startswith(f"/games/{world.game.uuid}/")
            for client in [phone.browser, *([phone.api] if name.startswith("api-") else [])]:
                faults += [(name, method, own_game, each) for each in faults_at(name, method, url, client, own_game)]
    assert not faults


def test_a_pass_opens_nothing_of_another_league(world):
    elsewhere = Club(League.objects.get(slug="elsewhere"), {"organiser": world.club.accounts["outsider"]})
    elsewhere.league.players.create(name="Stranger")
    phone, admitted = Phone(elsewhere, "Stranger"), []
    for name, rule, url in each_address(world, SCOPED):
        client = phone.api if name.startswith("api-") else phone.browser
        admitted += [name for method in rule.methods if not turned_away(ask(client, name, method, url))]
    assert not admitted
