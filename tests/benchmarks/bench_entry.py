"""What recording a move costs: against an empty logged-in request, and late in a very long game against early."""

from functools import partial
from itertools import count

import pytest
from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpResponse
from django.urls import include, path
from msgspec import json
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from tests.games.scoring.scorekeeper import flipped_by_seat, register_tubes
from tests.support.timing import interleaved

ROUNDS = 120
EARLY, LATE = 10, 4000

urlpatterns = [path("empty", login_required(lambda request: HttpResponse())), path("", include("slamopolis.urls"))]


def long_game():
    games = (simulate(seed, players=4, tube_size=500) for seed in range(200))
    return next(record for record in games if len(record.moves) > LATE + 2 * ROUNDS)


class Entering:
    """Records a game's moves one request at a time, over stretches of `length` moves that each start at `first`."""

    def __init__(self, club, client, record, first, length, send):
        self.client, self.record, self.first, self.length, self.send = client, record, first, length, send
        stored = replace(record, moves=record.moves[:first])
        self.games = [club.store(stored) for _ in range(-(-2 * ROUNDS // length))]
        self.keys = count()
        self.next_game()

    def next_game(self):
        self.game = self.games.pop()
        self.version, self.moves = self.game.version, self.first

    def __call__(self):
        if self.moves >= self.first + self.length:
            self.next_game()
        self.version, made = self.send(self, self.record.moves[self.moves], str(next(self.keys)))
        self.moves += made


def by_page(entering, move, key):
    body = json.encode({"ask": "record", "version": entering.version, "key": key, "moves": [move]})
    response = entering.client.post(f"/games/{entering.game.uuid}/score/desk", body, content_type="application/json")
    assert response.status_code == 200
    # Only the start of the answer is read, since parsing it is the browser's work.
    screen = json.decode(response.content[: response.content.index(b',"ids"')] + b"}")
    return screen["version"], screen["moves"] - entering.moves


def by_api(entering, move, key):
    body, address = (
        json.encode({"version": entering.version, "move": move}),
        f"/api/v1/games/{entering.game.uuid}/moves/",
    )
    response = entering.client.post(address, body, content_type="application/json", headers={"Idempotency-Key": key})
    assert response.status_code == 201
    return entering.version + 1, 1


def one_commit(game):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE log_game SET protected = 1 - protected WHERE id = %s", [game.pk])


@pytest.fixture
def on_disk(transactional_db, settings):
    """Every move commits, as in use."""
    settings.ROOT_URLCONF = __name__
    assert connection.vendor != "sqlite" or not connection.is_in_memory_db()


def test_recording_a_move(on_disk, club, report):
    record, browser, program = long_game(), club.client("scorekeeper"), club.api()
    contenders = {"empty": lambda: browser.get("/empty"), "commit": partial(one_commit, club.start())}
    for way, client, send in ("page", browser, by_page), ("API", program, by_api):
        contenders[f"{way} early"] = Entering(club, client, record, EARLY - 5, 20, send)
        contenders[f"{way} late"] = Entering(club, client, record, LATE, 2 * ROUNDS, send)
    picked = club.store(replace(record, moves=record.moves[:LATE]))
    register_tubes(picked, flipped_by_seat(record))
    offers = {"ask": "offers", "version": picked.version, "seat": 0}
    contenders["picker"] = lambda: browser.post(f"/games/{picked.uuid}/score/desk", offers, "application/json")
    assert contenders["empty"]().status_code == contenders["picker"]().status_code == 200

    times = interleaved(contenders, ROUNDS)

    empty = times["empty"]
    report(f"an empty logged-in request takes {empty * 1000:.2f} ms")
    commit = times["commit"]
    report(f"one durable commit, which every move needs, takes {commit * 1000:.2f} ms: {commit / empty:.2f}× that")
    for way in "page", "API":
        early, late = times[f"{way} early"], times[f"{way} late"]
        report(f"{way}, around move {EARLY}: {early * 1000:.2f} ms, {early / empty:.2f}× the empty request (target 3×)")
        report(f"{way}, from move {LATE:,}: {late * 1000:.2f} ms, {late / early:.2f}× move {EARLY} (target 1.5×)")
    report(f"the picker, fetched in the background after a slam that flips: {times['picker'] * 1000:.2f} ms")
