import logging
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test import Client

from games.leagues.roles import Role
from slamopolis import limits
from slamopolis.logs import HideSecrets
from tests.support.cast import new_token


def test_a_body_past_the_limit_is_refused_unread(club):
    answer = club.api().post("/api/v1/leagues/club/games/", "{}", "application/json", CONTENT_LENGTH=str(17 * 2**20))
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")
    assert "16 MB" in answer.json()["message"]


def test_too_many_requests_are_told_when_to_come_back(client, settings, monkeypatch):
    settings.RATE_LIMIT = 3
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 6010))
    assert [client.get("/healthz").status_code for _ in range(4)] == [200, 200, 200, 429]
    page = client.get("/healthz", headers={"Accept": "text/html"})
    assert (page["Retry-After"], "Try again in 50 s" in page.text) == ("50", True)
    assert client.get("/healthz", REMOTE_ADDR="127.0.0.2").status_code == 200
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 6060))
    assert client.get("/healthz").status_code == 200


@pytest.fixture
def two_anonymous_writes(settings, monkeypatch):
    settings.RATE_LIMIT = 100
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 6010))


@pytest.mark.parametrize("path", ["/sign-in/", "/api/v1/leagues/club/games/"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HTTP_AUTHORIZATION", "x"),
        ("HTTP_AUTHORIZATION", "Token slam_{}"),
        ("HTTP_AUTHORIZATION", "Token a b"),
        ("HTTP_COOKIE", "sessionid=junkjunkjunk{}"),
        ("HTTP_X_FORWARDED_FOR", "198.51.100.{}"),
        ("REMOTE_ADDR", "2001:db8:0:1:{}::1"),
    ],
)
def test_nothing_made_up_escapes_the_anonymous_limit(club, client, two_anonymous_writes, path, name, value):
    answers = [client.post(path, **{name: value.format(number)}) for number in range(4)]
    assert [answer.status_code == 429 for answer in answers] == [False, False, True, True]
    assert client.post(path, REMOTE_ADDR="2001:db8:0:2::1").status_code != 429


def test_scorekeepers_and_strangers_behind_one_router_do_not_limit_each_other(club, two_anonymous_writes):
    hall = Client()  # one client, since the counts live in its middleware
    token = {"HTTP_AUTHORIZATION": f"Token {new_token(club.league, Role.SCOREKEEPER)}"}
    session = {"HTTP_COOKIE": f"sessionid={club.client('scorekeeper').cookies['sessionid'].value}"}
    senders = [token, session] * 3 + [{}] * 3 + [token, session]
    statuses = [
        hall.post("/api/v1/leagues/club/games/", "{}", "application/json", **who).status_code for who in senders
    ]
    assert statuses == [400] * 6 + [401, 401, 429] + [400] * 2


def test_a_write_that_the_database_refuses_says_so(club):
    game, api = club.start(), club.api()
    body = {"version": 1, "move": {"move": "call_time"}}

    def fail_inserts(execute, sql, params, many, context):
        if "INSERT INTO log_entry" in sql:
            with connection.wrap_database_errors:
                raise connection.Database.OperationalError("database or disk is full")
        return execute(sql, params, many, context)

    def send():
        return api.post(f"/api/v1/games/{game.uuid}/moves/", body, "application/json", HTTP_IDEMPOTENCY_KEY="k")

    with connection.execute_wrapper(fail_inserts):
        answer = send()
    assert (answer.status_code, answer.json()["code"]) == (503, "database_unavailable")
    assert send().json()["version"] == 2


def test_a_link_is_not_logged():
    record = logging.makeLogRecord({"msg": "%s: %s", "args": ("Forbidden", "/link/score/s3cret/")})
    HideSecrets().filter(record)
    assert record.getMessage() == "Forbidden: /link/score/[hidden]"
