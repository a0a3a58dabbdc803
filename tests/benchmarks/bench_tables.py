"""The flat tables of a league of BENCH_GAMES simulated games, and of one of ten times as many, as a visitor."""

import os
import time
import tracemalloc
from itertools import cycle, islice

import pytest
from django.test import Client

from games.engine.bots.simulate import season
from games.leagues.models import League
from slamopolis.tables.rows import TABLES
from tests.analytics.support import fill

GAMES = int(os.environ.get("BENCH_GAMES", 1000))


def download(league, table):
    return Client().get(f"/api/v1/leagues/{league.slug}/tables/{table}.csv").streaming_content


@pytest.mark.django_db
def test_tables(report):
    Client().get("/healthz")  # a first request loads every view
    records = list(season(min(GAMES, 200), 0))
    for games in (GAMES, 10 * GAMES):
        league = League.objects.create(slug=f"of-{games}", name="Simulated", public=True, simulated=True)
        fill(league, islice(cycle(records), games))
        for table in TABLES:
            start = time.process_time()
            rows = sum(part.count(b"\n") for part in download(league, table)) - 1
            report(f"{games:,} games, {table}: {rows:,} rows in {time.process_time() - start:.2f} s of CPU")
        tracemalloc.start()
        size = sum(map(len, download(league, "slams")))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        report(f"{games:,} games, slams: {size / 2**20:.0f} MB sent, {peak / 2**20:.1f} MB held at most")
