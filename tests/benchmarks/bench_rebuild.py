"""`rebuild`, `verify --all` and the disk against release 0.1.0, and two Celery workers against one."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from tempfile import TemporaryDirectory

import psycopg
import pytest

from slamopolis.datafolder import DATABASE
from tests.benchmarks.releases import ROOT, SEED, python, side_by_side
from tests.benchmarks.sheets import import_results
from tests.support.installation import Installation, eventually
from tests.support.services import PostgreSQL

GAMES = int(os.environ.get("BENCH_GAMES", 1000))

# Reviews give way to other jobs, but one that has begun would keep a core busy for seconds.
_NO_REVIEWS = """
DELETE FROM common_job WHERE kind IN ('find_unreviewed', 'review_game');
CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER skip BEFORE INSERT ON common_job FOR EACH ROW WHEN (NEW.kind = 'find_unreviewed')
EXECUTE FUNCTION skip();
ANALYZE
"""
_START_AFRESH = """
import django
django.setup()
from analytics.pipeline.work import start_afresh
from games.leagues.models import League
start_afresh(League.objects.get(), repair=True)
print(0)
"""


def cpu(installation, *arguments):
    """Of the command and of the processes that it starts."""
    before = sum(os.times()[2:4])
    installation.run(*arguments)
    return sum(os.times()[2:4]) - before


def compare(releases, games, report):
    """Starting up, which is what each takes to name a league that is not there, is given apart."""
    for command in ["verify", "--all"], ["rebuild"]:
        each = {}
        for name, installation in releases.items():
            before = sum(os.times()[2:4])
            installation.run("rebuild", "--league", "none", status=2)
            starting = sum(os.times()[2:4]) - before
            each[name] = (cpu(installation, *command) - starting) / games * 1e3, starting
        told = "; ".join(f"{name} {spent:.2f} ms a game and {start:.1f} s" for name, (spent, start) in each.items())
        report(f"{' '.join(command)}, {games:,} games, CPU: {told}; {each['now'][0] / each['0.1.0'][0]:.2f}×")


def disk(releases, games):
    sizes = {}
    for name, installation in releases.items():
        with closing(sqlite3.connect(installation.data / DATABASE)) as database:
            [(size,)] = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        sizes[name] = size / games
    return ", ".join(f"{name} {size:,.0f}" for name, size in sizes.items()) + f"; {sizes['now'] / sizes['0.1.0']:.2f}×"


def test_recorded_games(tmp_path, report):
    releases, *_ = side_by_side(tmp_path, GAMES)
    compare(releases, GAMES, report)


def test_results(tmp_path, report):
    releases, *_ = side_by_side(tmp_path, 1)
    games = 10 * GAMES
    for installation in releases.values():
        shutil.rmtree(installation.data)
        installation.run("rebuild")
        import_results(installation, games, max(games // 50, 200), SEED)
        installation.run("stats", "club", "--json")
    report(f"bytes a game in the file: {disk(releases, games)}")
    compare(releases, games, report)
    report(f"and after that rebuild: {disk(releases, games)}")


@pytest.fixture
def postgresql():
    with TemporaryDirectory() as folder:
        server = PostgreSQL(folder).start()
        yield server
        server.kill()


def test_two_workers_against_one(tmp_path, postgresql, redis_server, report):
    site = Installation(tmp_path, DATABASE_URL=postgresql.url, REDIS_URL=redis_server.url, PYTHONPATH=str(ROOT))
    site.run("simulate", "--games", 2 * GAMES, "--seed", SEED, "--out", "games")
    site.run("import", "club", "games", "--create")
    site.run("stats", "club", "--json")
    seconds = []
    with psycopg.connect(postgresql.url, autocommit=True) as database:

        def has(condition):
            return database.execute(f"SELECT EXISTS (SELECT 1 FROM {condition})").fetchone()[0]

        def rebuilt():
            python(site, _START_AFRESH)
            eventually(lambda: has("analytics_statsstate WHERE building = wanted"))
            start = time.perf_counter()
            eventually(lambda: has("analytics_statsstate WHERE shown = wanted AND rated"), 1800)
            return time.perf_counter() - start

        database.execute(_NO_REVIEWS)
        try:
            for _ in range(2):
                site.spawn("worker")
                seconds.append(min(rebuilt() for _ in range(2)))
        finally:
            site.stop()
    one, two = seconds
    report(f"{2 * GAMES:,} games on PostgreSQL and Redis: one worker {one:.1f} s, two {two:.1f} s; {one / two:.2f}×")
