"""Walks every address as each role, as a visitor and as a member of another league."""

from copy import deepcopy

from games.leagues.models import League
from tests.addresses.walk import LADDER, all_patterns, all_rules, by_group, each_address, rolled_back

RULES = all_rules()


def test_every_address_has_a_rule():
    assert sorted(str(pattern.name) for pattern in all_patterns()) == sorted(RULES)


def ask(client, method, url):
    """Rolled back, so that one caller's success cannot explain the next one's refusal."""
    cookies = deepcopy(client.cookies)
    with rolled_back():
        response = getattr(client, method)(url)
    client.cookies = cookies
    return response


def turned_away(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/sign-in/?next=")


def admitted(clients, method, url):
    responses = {who: ask(client, method, url) for who, client in clients.items()}
    assert all(response.status_code < 500 and response.status_code != 405 for response in responses.values()), url
    return [who for who, response in responses.items() if not turned_away(response)], responses


@by_group(RULES)
def test_who_gets_in(world, rules):
    clients = {who: world.club.client(who) for who in LADDER}
    for name, rule, url in each_address(world, rules):
        in_league = world.league.slug in url or str(world.game.uuid) in url
        for method, lowest in rule.methods.items():
            expected = LADDER[LADDER.index(lowest) :] if lowest != "nobody" else []
            got, responses = admitted(clients, method, url)
            assert got == [who for who in expected if who not in rule.besides], (name, method)
            if in_league and "outsider" not in got:
                assert responses["outsider"].status_code == 404, f"{name} tells an outsider that the league exists"
                assert world.league.name not in responses["outsider"].text, name

        for method in {"get", "post", "put", "patch", "delete"} - set(rule.methods) if name.startswith("api-") else []:
            assert ask(clients["owner"], method, url).status_code == 405, f"{name} offers {method}, which has no rule"

        League.objects.filter(pk=world.league.pk).update(public=True)
        for method, lowest in rule.methods.items():
            opens = in_league and method == "get" and lowest == "player" and not rule.members_only
            expected = LADDER[0 if opens else LADDER.index(lowest) :] if lowest != "nobody" else []
            expected = [who for who in expected if who not in rule.besides]
            assert admitted(clients, method, url)[0] == expected, f"{name}, {method}, in a public league"
