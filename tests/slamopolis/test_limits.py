import logging
from types import SimpleNamespace

from django.db import connection

from slamopolis import limits
from slamopolis.logs import HideSecrets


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
