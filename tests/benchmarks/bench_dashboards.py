"""Dashboards in a simulated league of 200 players and BENCH_DASHBOARD_GAMES games, and in one with ten times both.

One game in twenty has moves. Times are the thread's CPU time, for a signed-in player.
"""

import os
import time
from datetime import timedelta
from functools import partial
from itertools import count, cycle
from random import Random
from uuid import uuid4

import pytest
from django.test import Client
from msgspec import structs

from analytics.facts.game import kap_identity
from analytics.models import StatsState
from analytics.pipeline.work import catch_up
from games.engine.bots.simulate import SEASON_END, season
from games.engine.log.entries import Placed
from games.leagues.models import Account, League
from games.leagues.roles import Role
from games.leagues.roster import Roster
from games.store.service import drafts
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE
from tests.support.timing import interleaved

GAMES = int(os.environ.get("BENCH_DASHBOARD_GAMES", 1000))
ROUNDS = 7

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.urls("tests.benchmarks.bench_entry")]


def made(slug, players, games):
    league, rng = League.objects.create(slug=slug, name=slug, public=True, simulated=True), Random(slug)
    roster, names = Roster(league), [f"Bot{number} Simulated" for number in range(players)]
    records = cycle(list(season(20, 0, tube_size=20)))
    with Batch(roster) as batch:
        for number in range(games):
            played_at = SEASON_END - timedelta(weeks=52 - 52 * number // games, seconds=-number)
            if number % 20:
                seated = rng.sample(names, rng.choices((2, 3, 4), (78, 13, 9))[0])
                circles = [rng.randint(0, 30) for _ in seated]
                placed = [Placed(1 + sum(other > own for other in circles), own) for own in circles]
                batch.add(drafts.from_result(league, COMMAND_LINE, roster.table(seated), placed, played_at))
            else:
                record = structs.replace(next(records), played_at=played_at)
                seated = roster.table(rng.sample(names, len(record.players)))
                batch.add(drafts.from_record(league, COMMAND_LINE, record, seated))
        batch.publish()
    catch_up(league)
    return league


def addresses(league):
    one, other = league.players.order_by("name").values_list("pk", flat=True)[:2]
    pages = {
        "league": "?",
        "league, half a year": "?since=2025-03-11&until=2025-09-20",
        "player": f"players/{one}/?",
        "compare": f"compare/?player={one}&other={other}",
        "Kaps": "kaps/?",
        "Kap": f"kaps/{kap_identity(0, 0, 'Rush Hour')}/?",
        "explore by opponent": "insights/?measure=win_rate&by=opponent",
        "games behind": f"games/?player={one}&measure=win_rate",
    }
    return {page: f"/leagues/{league.slug}/statistics/{path}" for page, path in pages.items()}


def test_dashboards(report):
    compare(report, {"small": made("small", 200, GAMES), "large": made("large", 2000, 10 * GAMES)})


def compare(report, leagues):
    account, client, numbers = Account.objects.create(username=uuid4().hex), Client(), count()
    client.force_login(account)
    for league in leagues.values():
        league.memberships.create(account=account, role=Role.PLAYER)
    pages = {size: addresses(league) for size, league in leagues.items()}

    def unchanged(size, page):
        assert client.get(pages[size][page]).status_code == 200

    def new(size, page):
        assert client.get(f"{pages[size][page]}&new={next(numbers)}").status_code == 200

    def first(size, page):
        StatsState.objects.filter(pk=leagues[size].pk).update(edition=uuid4().hex)
        new(size, page)

    for page in pages["small"]:
        times = {}
        for way, rounds in (first, ROUNDS), (new, ROUNDS), (unchanged, 10 * ROUNDS):
            contenders = {(way, size): partial(way, size, page) for size in leagues}
            times |= interleaved(contenders | {"empty": partial(client.get, "/empty")}, rounds, time.thread_time)
        ratios = (
            f"{label} {times[way, 'small'] * 1e3:.0f} ms, large {times[way, 'large'] / times[way, 'small']:.2f}×"
            for label, way in (("not yet drawn", new), ("the first after a game", first))
        )
        kept = " and ".join(f"{times[unchanged, size] / times['empty']:.1f}×" for size in leagues)
        report(f"{page}: unchanged {kept} an empty request; {'; '.join(ratios)}")
