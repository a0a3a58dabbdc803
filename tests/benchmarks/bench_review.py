"""What a review costs, what reading one costs in a large league, and whether a backlog of them delays anything."""

import os
import statistics
import time
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from msgspec import json, structs

from analytics.models import Counted
from analytics.pipeline.work import catch_up
from analytics.review import work
from analytics.review.habits import habits_of
from analytics.review.models import StoredReview
from games.engine.bots.cast import CAST
from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Concede
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log.models import Game
from tests.analytics.support import START, fill
from tests.replays.disputing import short_game
from tests.support.cast import new_token
from tests.support.club_server import serve_club
from tests.support.installation import eventually
from tests.support.jobs import run_jobs
from tests.support.timing import interleaved, percentile

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
pytestmark = pytest.mark.django_db(transaction=True)


def spread(record, games):
    return [structs.replace(record, played_at=START + timedelta(minutes=number)) for number in range(games)]


def test_making_and_reading_one(club, report):
    client = club.client("player")
    for tube, players, seeds in (30, 2, 8), (30, 4, 3), (500, 2, 1):
        costs, sizes = [], []
        for seed in range(seeds):
            game, before = club.store(simulate(seed, tube_size=tube, players=players)), sum(os.times()[:4])
            run_jobs(work.review_game)
            costs.append(sum(os.times()[:4]) - before)
            sizes.append(len(work.review_of(game).get().findings))
        address = reverse("api-game-review", args=[game.uuid])
        read = interleaved({0: lambda address=address: client.get(address)}, 10, time.process_time)[0]
        report(
            f"{players} tubes of {tube}: {statistics.median(costs):.1f} s of CPU with the child's start, at most "
            f"{max(costs):.1f} s; {statistics.median(sizes):,.0f} bytes stored; {1000 * read:.0f} ms to read"
        )


def test_habits_in_a_large_league(club, report):
    """Short games stand for the older ones, of which nothing is read."""
    record, calls = simulate(1, players=CAST[:2]), {}
    older = structs.replace(short_game(), players=record.players)
    club.store(record)
    run_jobs(work.review_game)
    stored = StoredReview.objects.get()
    for games in (GAMES, 10 * GAMES):
        league = League.objects.create(slug=f"of-{games}", name="Large")
        latest = [structs.replace(record, played_at=START + timedelta(100 + day)) for day in range(30)]
        fill(league, spread(older, games) + latest)
        catch_up(league)
        StoredReview.objects.bulk_create(
            StoredReview(game_id=pk, version=version, method=stored.method, findings=stored.findings)
            for pk, version in league.games.values_list("pk", "version")
        )
        calls[games] = partial(habits_of, league, league.players.first().pk)
        assert calls[games]().games == 30
    times = interleaved(calls, 30, time.process_time)
    report("habits: " + ", ".join(f"{1000 * each:.1f} ms at {games:,} games" for games, each in times.items()))
    scan = interleaved({0: lambda: work.unreviewed().order_by("-pk").first()}, 5, time.process_time)[0]
    report(f"finding that none of {Game.objects.count():,} games lacks a review: {1000 * scan:.0f} ms")


def test_beside_a_backlog(club, installation, report):
    url, record = serve_club(installation), simulate(1)
    server, token = HTTPConnection(urlsplit(url).netloc), new_token(club.league, Role.SCOREKEEPER)

    def call(path, body=None, key=""):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json", "Idempotency-Key": key}
        server.close()
        server.request("POST" if body else "GET", path, body and json.encode(body), headers)
        with server.getresponse() as answer:
            assert answer.status < 300, answer.read()
            return answer.status

    def seconds(until):
        start = time.perf_counter()
        eventually(until, 900)
        return time.perf_counter() - start

    def night():
        moves, counting = [], []
        for _ in range(3):
            game = club.start()
            for version, move in enumerate([*record.moves[:60], Concede("p1")], 1):
                body, path = {"version": version, "move": move}, f"/api/v1/games/{game.uuid}/moves/"
                moves.append(seconds(lambda: call(path, body, str(version))))  # noqa: B023
            counting.append(seconds(Counted.objects.filter(pk=game.pk).exists))
        return (
            f"a move {1000 * statistics.median(moves):.1f} ms (99th percentile {1000 * percentile(moves, 0.99):.0f}), "
            f"a finished game counted after {statistics.median(counting):.2f} s"
        )

    report(f"with no backlog: {night()}")
    eventually(lambda: not work.unreviewed().exists())
    fill(club.league, spread(record, GAMES))
    counted = seconds(lambda: Counted.objects.count() == GAMES + 3)
    report(
        f"{GAMES:,} imported games counted in {counted:.1f} s, with {StoredReview.objects.count() - 3} reviewed by then"
    )
    eventually(lambda: StoredReview.objects.count() > 3, 900)
    report(f"while they are reviewed: {night()}")
    last_in_line = reverse("api-game-review", args=[work.unreviewed().earliest("pk").uuid])
    report(f"the last in line, once opened, is ready in {seconds(lambda: call(last_in_line) == 200):.1f} s")
