"""Statistics in a league of BENCH_GAMES simulated games, and in two of ten times as many.

The small league plays weekly for a year. The busier one has fuller nights, and the older one ten years of them.
"""

import json
import os
import statistics
import time
from datetime import date, timedelta
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from uuid import uuid4

import msgspec
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from msgspec import structs

from analytics.facts.game import kap_identity
from analytics.pipeline.work import catch_up, start_afresh
from analytics.reading.league import LeagueStats
from games.engine.bots.simulate import SEASON_END, season
from games.leagues.models import League
from games.leagues.roles import Role
from games.seasons.models import Season
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import store_record
from tests.analytics.support import fill
from tests.support.cast import new_token
from tests.support.installation import eventually
from tests.support.timing import interleaved, measured, percentile

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
ROUNDS = 15
LATER = list(season(ROUNDS, "later", players=2, tube_size=30))

pytestmark = pytest.mark.django_db(transaction=True)


def test_statistics(report, installation):
    if connection.vendor != "sqlite":
        pytest.skip("Its commands open the test database's file.")
    decade = (game for year in range(10) for game in season(GAMES, year, end=SEASON_END - timedelta(weeks=52 * year)))
    games = {"small": season(GAMES, 0), "busier": season(10 * GAMES, 0), "older": decade}
    leagues = {name: made(name, records) for name, records in games.items()}
    dashboards(report, leagues)
    one_more_game(report, leagues)

    installation.env["DATABASE_URL"] = f"sqlite:///{connection.settings_dict['NAME']}"
    rebuilds(report, installation)
    installation.serve()
    small, busier = (Scorer(installation.url, leagues[name]) for name in ("small", "busier"))
    time_to_show(report, busier, "from the last move to the dashboards")
    recording_during_a_rebuild(report, busier, small)
    start_afresh(busier.league, repair=True)
    time_to_show(report, busier, "the same, during a rebuild")


def made(name, records):
    league = League.objects.create(slug=name, name=name, public=True, simulated=True)
    Season.objects.create(league=league, name="Autumn", starts_on=date(2025, 9, 10), ends_on=date(2025, 12, 20))
    fill(league, records)
    catch_up(league)
    return league


def compared(times):
    larger = (f"{name} {each / times['small']:.2f}×" for name, each in times.items() if name != "small")
    return f"{times['small'] * 1e3:.1f} ms; {', '.join(larger)}"


def addresses(league):
    one, other, third = league.players.order_by("name").values_list("pk", flat=True)[:3]
    pages = {
        "league": "?",
        "player": f"players/{one}/?",
        "compare": f"compare/?player={one}&other={other}",
        "Kaps": "kaps/?",
        "Kap": f"kaps/{kap_identity(0, 0, 'Rush Hour')}/?",
        "insights by opponent": f"insights/?player={one}&measure=attack_success&by=opponent",
        "insights by month": f"insights/?player={one}&measure=flip_rate&by=month",
        "games behind": f"games/?player={one}&measure=attack_success",
    }
    filters = {
        "all": "",
        "opponent and size": f"opponent={third}&size=2",
        "season": f"season={league.seasons.get().pk}",
        "dates": "since=2025-02-11&until=2025-11-20",
    }
    root, game = f"/leagues/{league.slug}/statistics/", league.games.earliest("pk")  # the same game in each league
    filtered = {
        f"{page}, {name}": f"{root}{path}&{query}" for page, path in pages.items() for name, query in filters.items()
    }
    return filtered | {"game": f"/games/{game.uuid}/statistics/?"}


def dashboards(report, leagues):
    client, pages = Client(), {name: addresses(league) for name, league in leagues.items()}

    def drawn(address):
        """An address that is new each time, since a page that has been drawn is kept."""
        return client.get(f"{address}&new={uuid4().hex}")

    def queries(address):
        with CaptureQueriesContext(connection) as made:
            assert drawn(address).status_code == 200
        return len(made)

    for page in pages["small"]:
        counts = "/".join(str(queries(pages[name][page])) for name in leagues)
        times = interleaved({name: partial(drawn, pages[name][page]) for name in leagues}, ROUNDS)
        report(f"{page}: {compared(times)}; {counts} queries")


def one_more_game(report, leagues):
    """The late game began before the last one that was counted, as when a slow table finishes."""
    for label, sign in (("one more game", 1), ("one more game, finished late", -1)):
        times = {name: [] for name in leagues}
        for number, record in enumerate(LATER):
            played_at = SEASON_END + timedelta(hours=1, seconds=number if sign > 0 else ROUNDS - 1.5)
            for name, league in leagues.items():
                store_record(league, COMMAND_LINE, structs.replace(record, played_at=played_at))
                start = time.perf_counter()
                catch_up(league)
                times[name].append(time.perf_counter() - start)
        report(f"{label}: {compared({name: statistics.median(each) for name, each in times.items()})}")


def rebuilds(report, installation):
    for name, games in (("small", GAMES), ("busier", 10 * GAMES)):
        report(f"rebuild of {games:,} games: {measured(installation, 'rebuild', '--league', name)}")


class Scorer:
    def __init__(self, url, league):
        self.league, token = league, new_token(league, Role.SCOREKEEPER)
        self.connection, self.token = HTTPConnection(url.removeprefix("http://")), token

    def call(self, path, body=None):
        headers = {
            "Authorization": f"Token {self.token}",
            "Idempotency-Key": uuid4().hex,
            "Content-Type": "application/json",
        }
        self.connection.request(
            "POST" if body else "GET", f"/api/v1/{path}", body and msgspec.json.encode(body), headers
        )
        answer = self.connection.getresponse()
        content = answer.read()
        assert answer.status < 300, content
        return json.loads(content)

    def statistics(self):
        return self.call(f"leagues/{self.league.slug}/statistics/")

    def start(self, record, moves):
        undated = structs.replace(record, played_at=msgspec.UNSET, moves=moves)
        return self.call(f"leagues/{self.league.slug}/games/", undated)

    def move(self, game, move):
        start = time.perf_counter()
        game["version"] = self.call(f"games/{game['id']}/moves/", {"version": game["version"], "move": move})["version"]
        return time.perf_counter() - start

    def moves(self):
        """Each move's seconds, one game after another, without ever finishing one."""
        for record in cycle(LATER):
            game = self.start(record, [])
            for move in record.moves[:-1]:
                yield self.move(game, move)
                time.sleep(0.005)


def time_to_show(report, scorer, label):
    """Until the game is in both the totals and the ratings."""

    def games():
        totals = sum(player["games"] for player in scorer.statistics()["players"])
        return totals, LeagueStats(scorer.league).progress.games

    waits = []
    for record in LATER:
        game, (seats, rated) = scorer.start(record, record.moves[:-1]), games()
        scorer.move(game, record.moves[-1])
        start = time.perf_counter()
        eventually(lambda after=(seats + 2, rated + 1): games() == after)
        waits.append(time.perf_counter() - start)
    # The first wait includes the worker's starting up.
    report(f"{label}: median {statistics.median(waits[1:]):.2f} s, longest {max(waits[1:]):.2f} s")


def recording_during_a_rebuild(report, scorer, rebuilt):
    """Rebuilds are asked for as the command asks, and left to the embedded worker alone.

    They are whole ones of the small league, so that every stage is in the sample. A batch costs the same in any league.
    """
    moves = scorer.moves()
    idle, busy = list(islice(moves, 1000)), []
    while len(busy) < 2 * GAMES:
        start_afresh(rebuilt.league, repair=True)
        while rebuilt.statistics()["behind"]:
            busy += islice(moves, 25)
    idle += islice(moves, 1000)
    for share in (0.5, 0.95, 0.99):
        quiet, during = percentile(idle, share), percentile(busy, share)
        times = f"{quiet * 1e3:.1f} ms idle, {during * 1e3:.1f} ms in a rebuild"
        report(f"recording a move, p{share * 100:.0f}: {times} ({during / quiet:.2f}×, {len(busy):,} moves)")
