"""schemathesis on every call, as an organiser and against real objects. SCHEMATHESIS_EXAMPLES sets how long."""

import os
import re

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import resolve
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import ignored_auth, positive_data_acceptance

from games.leagues.roles import Role
from tests.addresses.walk import all_patterns, all_rules, by_group, each_address, rolled_back
from tests.support.cast import new_token

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 6))
RULES = all_rules()
CALLS = {pattern.name: RULES[pattern.name] for pattern in all_patterns() if hasattr(pattern.callback, "cls")}
# A well-formed move may still be illegal, and a public league is read with no token.
NOT_APPLICABLE = [positive_data_acceptance, ignored_auth]


@pytest.fixture(scope="module")
def schema():
    # As Django's test client does, or each request would end the test's transaction.
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


@by_group(CALLS)
def test_calls_keep_to_the_schema(schema, world, rules):
    headers = {"Authorization": f"Token {new_token(world.league, Role.ORGANISER)}", "Accept-Encoding": "identity"}
    for _, rule, url in each_address(world, rules):
        for method in rule.methods:
            try_call(schema, resolve(url.partition("?")[0]), method, headers)


def try_call(schema, match, method, headers):
    operation = schema["/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", match.route)][method]
    modes = [operation.as_strategy(generation_mode=schemathesis.GenerationMode.POSITIVE)]
    if operation.body or operation.query:
        modes.append(operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))

    @settings(max_examples=EXAMPLES)
    @given(st.one_of(modes))
    def keeps_to_it(case):
        case.path_parameters = {part: str(value) for part, value in match.kwargs.items()}
        with rolled_back():
            case.call_and_validate(headers=headers, excluded_checks=NOT_APPLICABLE)

    keeps_to_it()
