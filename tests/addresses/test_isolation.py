"""An organiser of another league tries this league's ids: under their own league's address, and with their token."""

import re
from functools import cache
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import resolve, reverse
from django.urls.converters import UUIDConverter
from drf_spectacular.generators import SchemaGenerator

from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import store_record
from tests.addresses.walk import all_patterns, all_rules, each_address, parts_of, rolled_back
from tests.support.cast import new_token

RULES = all_rules()
PATTERNS = {each.name: each.pattern for each in all_patterns()}
SCOPED = {name: rule for name, rule in RULES.items() if {"league", "game"} & parts_of(name)}


def object_ids(name):
    converters = PATTERNS[name].converters
    return [part for part, kind in converters.items() if isinstance(kind, UUIDConverter) and part != "game"]


@cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def least(shape):
    """The smallest value of a shape, so that a call gets past reading its body and on to finding its object."""
    if "$ref" in shape:
        return least(schema()["components"]["schemas"][shape["$ref"].rpartition("/")[2]])
    if "anyOf" in shape:
        return least(shape["anyOf"][0])
    if "enum" in shape:
        return shape["enum"][0]
    if shape.get("type") == "object":
        return {name: least(shape["properties"][name]) for name in shape.get("required", [])}
    if shape.get("type") == "array":
        return [least(shape["items"]) for _ in range(shape.get("minItems", 0))]
    text = {"uuid": str(uuid4()), "date": "2027-01-02"}.get(shape.get("format"), "text")
    return {"string": text, "boolean": True}.get(shape.get("type"), shape.get("minimum", 0))


def ask(client, name, method, url):
    call = schema()["paths"].get("/" + re.sub(r"<\w+:(\w+)>", r"{\1}", str(PATTERNS[name])), {}).get(method, {})
    shape = call.get("requestBody", {}).get("content", {}).get("application/json")
    body = {"data": least(shape["schema"]), "content_type": "application/json"} if shape else {}
    with rolled_back():
        return getattr(client, method)(url, headers={"Idempotency-Key": "k"}, **body)


@pytest.fixture
def elsewhere(world):
    return League.objects.get(slug="elsewhere")


@pytest.fixture
def their_token(elsewhere):
    return Client(headers={"Authorization": f"Token {new_token(elsewhere, Role.ORGANISER)}"})


@pytest.fixture
def moved(elsewhere):
    """Makes an address name the other league and a game of its own, and keeps every other id."""
    own = {"league": elsewhere.slug, "game": store_record(elsewhere, COMMAND_LINE, simulate(1, tube_size=20)).uuid}

    def move(name, url):
        parts = resolve(urlsplit(url).path).captured_kwargs
        return reverse(name, kwargs={part: own.get(part, value) for part, value in parts.items()})

    return move


def test_an_id_from_one_league_finds_nothing_in_another(world, moved, their_token):
    outsider = world.club.client("outsider")
    for name, rule, url in each_address(world, {name: rule for name, rule in SCOPED.items() if object_ids(name)}):
        for client in [outsider, *([their_token] if name.startswith("api-") else [])]:
            for method in rule.methods:
                assert ask(client, name, method, moved(name, url)).status_code == 404, (name, method)


def test_a_token_cannot_tell_another_private_league_from_none(world, their_token):
    calls = {name: rule for name, rule in SCOPED.items() if name.startswith("api-")}
    for name, rule, url in each_address(world, calls):
        parts = resolve(urlsplit(url).path).captured_kwargs
        nowhere = reverse(name, kwargs=parts | ({"league": "nowhere"} if "league" in parts else {"game": uuid4()}))
        for method in rule.methods:
            real, unreal = (ask(their_token, name, method, each) for each in (url, nowhere))
            assert (real.status_code, real.content) == (404, unreal.content), (name, method)


def test_no_list_search_or_filter_reaches_another_league(world, moved):
    hidden, outsider = world.game.seats.first().player, world.club.client("outsider")
    world.league.players.filter(pk=hidden.pk).update(name="Hidden Person", search_name="hidden person")
    searches = {"q": "hidden", "search": "hidden"}
    filters = dict.fromkeys(("player", "opponent", "a", "b", "into", "duplicate"), hidden.pk)
    lists = {name: rule for name, rule in SCOPED.items() if rule.get and not object_ids(name)}
    for name, _, url in each_address(world, lists):
        for query in ({}, searches, filters | {"game": world.game.uuid}):
            response = outsider.get(moved(name, url), query)
            assert response.status_code < 500, name
            assert not re.search(b"Hidden Person|Milk Cap Club", response.getvalue()), name


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("merges", lambda theirs, own: {"duplicate": theirs, "into": own}),
        ("merges", lambda theirs, own: {"duplicate": own, "into": theirs}),
        ("claims", lambda theirs, own: {"player": theirs}),
        ("invitations", lambda theirs, own: {"role": "player", "player": theirs}),
    ],
)
def test_an_id_in_a_body_finds_nothing_either(world, elsewhere, call, body):
    given = body(world.game.seats.first().player_id, elsewhere.players.create(name="Own").pk)
    answer = world.club.client("outsider").post(f"/api/v1/leagues/elsewhere/{call}/", given, "application/json")
    assert answer.status_code == 404
