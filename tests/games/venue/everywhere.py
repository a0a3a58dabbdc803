"""Asks every address of a league, for promises that no page may break."""

from tests.addresses.test_isolation import SCOPED
from tests.addresses.walk import each_address


def answers(client, world):
    """Every address of the league or of `world.game`, asked by every method that it has."""
    return [
        (name, rule, method, url, getattr(client, method)(url))
        for name, rule, url in each_address(world, SCOPED)
        for method in rule.methods
    ]


def got_in(answer):
    return answer.status_code not in (401, 403, 404) and not answer.get("Location", "").startswith("/sign-in/")
