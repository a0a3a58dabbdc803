"""Asks every address of a league, for promises that no page may break."""

from django.db import transaction

from tests.addresses.walk import address, all_patterns, all_rules


def answers(client, world):
    """Every address of the league or of `world.game`, asked by every method that it has."""
    for name, rule in all_rules().items():
        if {"league", "game"} & set(next(each for each in all_patterns() if each.name == name).pattern.converters):
            with transaction.atomic():
                world.game.refresh_from_db()
                url = address(name, rule, world)
                found = [(name, rule, method, url, getattr(client, method)(url)) for method in rule.methods]
                transaction.set_rollback(True)
            yield from found


def got_in(answer):
    return answer.status_code not in (401, 403, 404) and not answer.get("Location", "").startswith("/sign-in/")
