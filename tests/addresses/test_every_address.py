"""Walks every address as each role, as a visitor and as a member of another league."""

from copy import deepcopy

import pytest
from django.db import transaction

from tests.addresses.walk import LADDER, address, all_patterns, all_rules

RULES = all_rules()


def test_every_address_has_a_rule():
    assert sorted(str(pattern.name) for pattern in all_patterns()) == sorted(RULES)


def ask(client, method, url):
    """Rolled back, so that one caller's success cannot explain the next one's refusal."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def turned_away(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/sign-in/?next=")


def admitted(clients, method, url):
    responses = {who: ask(client, method, url) for who, client in clients.items()}
    assert all(response.status_code < 500 and response.status_code != 405 for response in responses.values())
    return [who for who, response in responses.items() if not turned_away(response)], responses


@pytest.mark.parametrize("name", RULES)
def test_who_gets_in(world, name):
    rule = RULES[name]
    url = address(name, rule, world)
    clients = {who: world.club.client(who) for who in LADDER}
    in_league = world.league.slug in url or str(world.game.uuid) in url
    for method, lowest in rule.methods.items():
        expected = LADDER[LADDER.index(lowest) :] if lowest != "nobody" else []
        got, responses = admitted(clients, method, url)
        assert got == [who for who in expected if who not in rule.besides], method
        if in_league and "outsider" not in got:
            assert responses["outsider"].status_code == 404, "an outsider must not learn that the league exists"
            assert world.league.name not in responses["outsider"].text

    world.league.public = True
    world.league.save()
    for method, lowest in rule.methods.items():
        opens = in_league and method == "get" and lowest == "player" and not rule.members_only
        expected = LADDER[0 if opens else LADDER.index(lowest) :] if lowest != "nobody" else []
        expected = [who for who in expected if who not in rule.besides]
        assert admitted(clients, method, url)[0] == expected, f"{method}, in a public league"


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if name.startswith("api-")])
def test_a_method_with_no_rule_is_not_offered(world, name):
    url = address(name, RULES[name], world)
    owner = world.club.client("owner")
    for method in {"get", "post", "put", "patch", "delete"} - set(RULES[name].methods):
        assert ask(owner, method, url).status_code == 405, method
