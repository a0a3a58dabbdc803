"""What the feed adds to an import, and what the inbox and the feed take to read in a small league and a large one."""

import os
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.nights import attendance, running
from games.store.service.callers import COMMAND_LINE
from replays.disputes import disputing
from slamopolis.feed import reading, recording
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from tests.support.jobs import run_jobs
from tests.support.passes import Phone, season_tonight
from tests.support.timing import interleaved

GAMES = int(os.environ.get("BENCH_GAMES", 20_000))
pytestmark = pytest.mark.django_db(transaction=True)


def import_results(club, path, games):
    """Forty a day among forty players, up to last month."""
    last, rows = timezone.localdate() - timedelta(30), ["date,winner,loser"]
    for game in range(games):
        names = ["Ada" if seat == 0 else f"Player {seat}" for seat in (game % 40, (game + 1) % 40)]
        rows.append(f"{last - timedelta(game // 40)},{names[0]},{names[1]}")
    path.write_text("\n".join(rows), "utf-8")
    assert not run_import(club.league, COMMAND_LINE, [InputPath(path.name, path)], ImportOptions()).problems


def feed_bytes():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_total_relation_size('feed_run')")
        else:
            cursor.execute("SELECT SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = 'feed_run'")
        return cursor.fetchone()[0]


@pytest.mark.parametrize("games", [1000, GAMES])
def test_the_inbox_and_the_feed(club, tmp_path, report, monkeypatch, games):
    spent, record = [], recording.record

    def timed(*arguments):
        start = time.process_time()
        record(*arguments)
        spent.append(time.process_time() - start)

    monkeypatch.setattr(recording, "record", timed)
    start = time.process_time()
    import_results(club, tmp_path / "results.csv", games)
    imported = time.process_time()
    run_jobs(recording.order_feed)
    report(
        f"{games:,} results: import {imported - start:.1f} s of CPU, of which the feed {sum(spent):.3f} s; "
        f"ordering {time.process_time() - imported:.2f} s; {feed_bytes() / games:.0f} bytes a game"
    )

    organiser = season_tonight(club)
    ada, official, api = Phone(club, "Ada"), club.client("organiser"), club.api("player")
    played = [organiser.friendly(timezone.localdate(), Ada=score, Bo=5) for score in range(3)]
    organiser.correct(played[0], 9, 5)
    disputing.open_dispute(played[1], club.caller(), "", "Typed wrong.")
    night = running.open_night(club.league, organiser.caller, organiser.season)
    for name in ("Ada", "Bo"):
        attendance.check_in(night, organiser.caller, club.league.players.get(name=name))
    running.call_round(night, organiser.caller, 1)
    late = reading.changes_after(club.league, games - 60, 1)[0].cursor
    reads = {
        "count, a called player's": lambda: ada.browser.get("/inbox/count/"),
        "count, an organiser's": lambda: official.get("/inbox/count/"),
        "inbox page, five items": lambda: ada.browser.get("/inbox/"),
        "feed, 50 changes": lambda: api.get(f"/api/v1/leagues/club/changes/?after={late}"),
        "feed, nothing new": lambda: api.get(f"/api/v1/leagues/club/changes/?after={latest}"),
    }
    latest = reading.latest(club.league).cursor
    for name, seconds in interleaved(reads, 40, time.process_time).items():
        with CaptureQueriesContext(connection) as queries:
            assert reads[name]().status_code == 200
        report(f"  {name}: {1000 * seconds:.1f} ms of CPU, {len(queries)} queries")
