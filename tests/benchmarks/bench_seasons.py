"""Standings pages beside the size of the league, and the time that a large draw takes."""

import os
import time
from datetime import UTC, date, datetime, timedelta
from functools import partial
from random import Random

from games.leagues.models import League
from games.leagues.roster import Roster
from games.seasons import counting, drawing, entries, organising
from games.seasons.pairing.swiss import swiss_round
from games.store.service import drafts
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE
from games.store.service.results import placings
from tests.support.jobs import run_jobs
from tests.support.timing import interleaved, transactions

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
NAMES = [f"Player {number}" for number in range(64)]
START = date(2024, 1, 1)


def league_of(games):
    league = League.objects.create(slug=f"of-{games}", name="Simulated", public=True, simulated=True)
    chance, roster = Random(games), Roster(league)
    with Batch(roster) as batch:
        for number in range(games):
            names = chance.sample(NAMES, 4)
            result = placings(names, [chance.randrange(40) for _ in names], [None] * 4)
            when = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(360 * number / games)
            batch.add(drafts.from_result(league, COMMAND_LINE, roster.table(names), result, when))
        batch.publish()
    return league


def seconds(run, *args):
    start = time.perf_counter()
    run(*args)
    return time.perf_counter() - start


def test_standings_pages(db, client, report):
    pages = {"open": {}, "round_robin": {}}
    for games in (GAMES, 10 * GAMES):
        league = league_of(games)
        for kind, each in pages.items():
            settings = {"name": kind, "starts_on": START, "format": kind}
            season = organising.create_season(league, COMMAND_LINE, settings, NAMES[:16] * (kind != "open"))
            if season.scheduled:
                drawing.draw(season, COMMAND_LINE)
            report(
                f"{kind}, {games:,} games: the worker counts in {seconds(run_jobs, counting.count_season) * 1e3:.0f} ms"
            )
            assert client.get(season.get_absolute_url()).status_code == 200
            each[games] = partial(client.get, season.get_absolute_url())
    for kind, each in pages.items():
        small, large = interleaved(each, rounds=30).values()
        report(f"{kind} standings page: {small * 1e3:.1f} ms, and {large / small:.2f}× that with ten times the games")


def test_swiss_draws(report):
    for size in (2, 4):
        chance, points, earlier, times = Random(size), dict.fromkeys(range(128), 0), [], []
        for _ in range(7):
            start = time.perf_counter()
            earlier.append(swiss_round(dict(sorted(points.items(), key=lambda each: -each[1])), earlier, size))
            times.append(time.perf_counter() - start)
            for table in earlier[-1]:
                points[chance.choice(table)] += 3
        report(f"128 players at tables of {size}: the slowest of 7 rounds is paired in {max(times):.2f} s")


def test_the_largest_round_robin_holds_the_write_lock(transactional_db, report):
    league, names = League.objects.create(slug="large", name="Large"), [f"Player {number}" for number in range(128)]
    settings = {"name": "Large", "starts_on": START, "format": "double_round_robin"}
    season = organising.create_season(league, COMMAND_LINE, settings, names[:-1])
    for step, *call in (
        ("the draw", drawing.draw, season, COMMAND_LINE),
        ("a late entry", entries.enter, season, COMMAND_LINE, names[-1:]),
        ("taking it back", drawing.take_back, season, COMMAND_LINE, 1),
    ):
        with transactions() as times:
            seconds(*call)
        report(f"128 players, double round robin, {step}: the longest transaction takes {max(times):.2f} s")
