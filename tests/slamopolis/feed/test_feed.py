"""A reader that resumes from its cursor gets every change once, in order."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Concede
from games.leagues.models import League
from games.store.service import scoring
from games.store.service.append import Plan
from games.store.service.callers import COMMAND_LINE
from slamopolis.feed import recording
from slamopolis.feed.models import Run
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from slamopolis.transfer.undo import undo_import
from tests.games.seasons.organiser import Organiser
from tests.support.jobs import run_jobs

URL = "/api/v1/leagues/club/changes/"


class Follower:
    def __init__(self, client, limit=50):
        self.client, self.limit, self.cursor = client, limit, "0"

    def read(self):
        run_jobs(recording.order_feed)
        found, more = [], True
        while more:
            page = self.client.get(URL, {"after": self.cursor, "limit": self.limit}).json()
            found, self.cursor, more = found + page["results"], page["cursor"], page["more"]
        return found

    def kinds(self):
        return [each["kind"].removeprefix("game_") for each in self.read()]


@pytest.fixture
def follower(club):
    return Follower(club.api("player"))


def test_a_games_whole_life(club, follower):
    organiser, game = Organiser(club), club.start(tube_size=20)
    club.play(game, *simulate(1, tube_size=20).moves[:4])
    scoring.undo(game, club.request(game))
    assert follower.kinds() == ["started"]
    organiser.rule(game, "go_back", Plan(1))
    club.play(game, Concede("p1"))
    scoring.undo(game, club.request(game))
    club.play(game, Concede("p2"))
    assert follower.kinds() == ["corrected", "ended", "reopened", "ended"]
    organiser.rule(game, "stand", Plan(game.moves))
    organiser.void(game)
    organiser.void(game, void=False)
    voided, restored = follower.read()
    assert (voided["kind"], restored["kind"], restored["id"]) == ("game_voided", "game_corrected", str(game.uuid))
    assert [(seat["name"], seat["rank"]) for seat in restored["game"]["seats"]] == [("Ada", 1), ("Bo", 2)]
    assert follower.read() == []


def test_standings_change_only_when_a_place_does(club, follower):
    organiser = Organiser(club)
    organiser.create("open")
    game = organiser.friendly(Ada=9, Bo=1)
    organiser.standings()
    ended, standings = follower.read()
    assert (ended["kind"], standings["kind"]) == ("game_ended", "standings_changed")
    assert standings["id"] == str(organiser.season.pk)
    organiser.rule(game, "stand", Plan(0))
    organiser.standings()
    assert follower.read() == []
    organiser.correct(game, 1, 9)
    organiser.standings()
    assert follower.kinds() == ["corrected", "standings_changed"]


def test_an_ordinary_move_touches_neither_the_feed_nor_the_outbox(club):
    game = club.start(tube_size=20)
    with CaptureQueriesContext(connection) as queries:
        club.play(game, *simulate(1, tube_size=20).moves[:5])
    assert len(queries) and not re.search("feed_|common_job", str(queries.captured_queries))


@pytest.mark.parametrize("limit", [1, 7, 200])
def test_an_import_and_its_undoing_name_every_game_in_a_few_rows(club, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(recording, "LONGEST_RUN", 5)
    monkeypatch.setattr(recording, "RUNS_AT_ONCE", 2)
    follower, path = Follower(club.api("player"), limit), tmp_path / "results.csv"
    path.write_text("Date,Winner,Loser\n" + "".join(f"2025-01-{day},Ada,Bo\n" for day in range(13, 25)), "utf-8")
    run_import(club.league, COMMAND_LINE, [InputPath(path.name, path)], ImportOptions())
    ids = [str(each) for each in club.league.games.order_by("pk").values_list("uuid", flat=True)]
    assert [(each["id"], each["imported"]) for each in follower.read()] == [(each, True) for each in ids]
    assert (len(ids), Run.objects.count()) == (12, 3)
    undo_import(club.league.imports.get(), COMMAND_LINE)
    assert [(each["kind"], each["id"], each["game"]) for each in follower.read()] == [
        ("game_withdrawn", each, None) for each in ids
    ]


def test_hidden_games_in_play_stay_hidden_and_a_visitor_gets_short_names(club):
    League.objects.update(hide_live=True, public=True)
    visitor, scorekeeper = Follower(club.client("visitor"), 1), Follower(club.api())
    game = club.start(["Ada Lovelace", "Bo"])
    assert (visitor.kinds(), scorekeeper.kinds()) == ([], ["started"])
    club.play(game, Concede("p1"))
    assert [each["game"]["seats"][0]["name"] for each in visitor.read() + scorekeeper.read()] == [
        "Ada L.",
        "Ada Lovelace",
    ]
    scoring.undo(game, club.request(game))
    assert [(each["kind"], each["game"]) for each in visitor.read()] == [("game_reopened", None)]


def test_latest_skips_what_has_been(club, follower):
    assert follower.client.get(URL, {"after": "latest"}).json()["cursor"] == "0"
    game = club.start()
    run_jobs(recording.order_feed)
    follower.cursor = follower.client.get(URL, {"after": "latest"}).json()["cursor"]
    club.play(game, Concede("p1"))
    assert follower.kinds() == ["ended"]


def test_a_cursor_from_before_a_restore_is_refused_not_misread(club, follower):
    club.start()
    follower.read()
    Run.objects.all().delete()
    club.start(), club.start()
    run_jobs(recording.order_feed)
    for cursor in (follower.cursor, "1", "0-00000000", "9" * 18 + "-00000000", "junk"):
        answer = follower.client.get(URL, {"after": cursor})
        assert (answer.status_code, answer.json()["code"]) == (409, "unknown_cursor")


def closing(work):
    def run(*args):
        try:
            return work(*args)
        finally:
            connection.close()

    return run


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
def test_a_lower_id_that_commits_later_is_not_missed(transactional_db, club, follower):
    slow, quick, written, release = club.start(), club.start(["Cy", "Di"]), Event(), Event()
    follower.read()

    @closing
    def end_slowly():
        with transaction.atomic():
            club.play(slow, Concede("p1"))
            written.set()
            assert release.wait(30)

    with ThreadPoolExecutor() as pool:
        ending = pool.submit(end_slowly)
        assert written.wait(30)
        club.play(quick, Concede("p1"))  # it does not wait for the other writer
        first = follower.read()
        release.set()
        ending.result()
    assert [each["id"] for each in first + follower.read()] == [str(quick.uuid), str(slow.uuid)]
    assert list(Run.objects.order_by("pk").values_list("last", flat=True)) == [1, 2, 4, 3]


def test_racing_writers_and_workers_lose_and_repeat_nothing(transactional_db, club, follower):
    games, seen = [club.start() for _ in range(4)], []

    @closing
    def write(game):
        pauses = random.Random(game.pk)
        for _ in range(4):
            with transaction.atomic():
                club.play(game, Concede("p1"))
                Event().wait(pauses.random() / 50)
            scoring.undo(game, club.request(game))
            run_jobs(recording.order_feed)

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, game) for game in games]
        while not all(each.done() for each in writers):
            seen += follower.read()
        [each.result() for each in writers]
    seen += follower.read()
    assert [int(each["cursor"].split("-")[0]) for each in seen] == list(range(1, 37))
    for game in games:
        life = [each["kind"] for each in seen if each["id"] == str(game.uuid)]
        assert life == ["game_started", *["game_ended", "game_reopened"] * 4]
