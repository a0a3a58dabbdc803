"""What the walk over every address needs to know. Each app states its rules in `rules/`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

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


def address(name, rule, world):
    parts = next(pattern for pattern in all_patterns() if pattern.name == name).pattern.converters
    world.game.refresh_from_db()  # what an earlier address did to it may have been rolled back
    known = {"league": world.league.slug, "game": world.game.uuid}
    path = reverse(name, kwargs={part: known[part] for part in parts if part in known} | rule.arguments(world))
    return f"{path}?{rule.query}" if rule.query else path
