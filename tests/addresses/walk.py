"""What the walk over every address needs to know. Each app states its rules in `rules/`."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

# Each may do all that those before may. An outsider is signed in, and organises another league.
LADDER = ["visitor", "outsider", "player", "scorekeeper", "referee", "organiser", "owner"]


@dataclass
class Rule:
    """The lowest on the ladder who gets in, by method, in a private league. `None` is a method not offered.

    `arguments` makes the parts of the address other than the league and the game, from the walk's `World`.
    `members_only` marks what stays closed to visitors in a public league, though a player gets in.
    """

    get: str | None = None
    post: str | None = None
    patch: str | None = None
    delete: str | None = None
    arguments: Callable = lambda world: {}
    query: str = ""
    members_only: bool = False
    besides: tuple[str, ...] = ()  # turned away in spite of their place on the ladder
    page: bool = True  # False for data and files, which the accessibility walk leaves out

    @property
    def methods(self):
        return {name: lowest for name in ("get", "post", "patch", "delete") if (lowest := getattr(self, name))}


@dataclass
class World:
    club: object
    game: object  # a finished one

    @property
    def league(self):
        return self.club.league


def all_rules():
    names = sorted(path.stem for path in Path(__file__).with_name("rules").glob("*.py"))
    return {name: rule for each in names for name, rule in import_module(f"tests.addresses.rules.{each}").RULES.items()}


def all_patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from all_patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


@cache
def parts_of(name):
    return set(next(pattern for pattern in all_patterns() if pattern.name == name).pattern.converters)


def address(name, rule, world, arguments=None):
    world.game.refresh_from_db()  # what an earlier address did to it may have been rolled back
    known = {"league": world.league.slug, "game": world.game.uuid}
    arguments = rule.arguments(world) if arguments is None else arguments
    path = reverse(name, kwargs={part: known[part] for part in parts_of(name) if part in known} | arguments)
    return f"{path}?{rule.query}" if rule.query else path


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def groups(rules):
    """Rules that need the same things made, which often takes longer than asking the address."""
    found = {}
    for name, rule in rules.items():
        found.setdefault(rule.arguments, {})[name] = rule
    return list(found.values())


def each_address(world, rules):
    """The name, rule and address of each. What is done at one is rolled back before the next."""
    for group in groups(rules):
        with rolled_back():
            world.game.refresh_from_db()
            arguments = next(iter(group.values())).arguments(world)
            for name, rule in group.items():
                with rolled_back():
                    yield name, rule, address(name, rule, world, arguments)


def by_group(rules):
    """Makes a test take `rules`, once for each group."""
    return pytest.mark.parametrize("rules", groups(rules), ids=lambda group: next(iter(group)))
