import zlib

import pytest
from django.urls import reverse
from msgspec import json, structs

from analytics.pipeline.work import catch_up
from analytics.review import reviewer, work
from analytics.review.models import StoredReview
from games.common import outbox, steady
from games.common.models import Job
from games.engine.analyst.findings import Review
from games.engine.analyst.review import review
from games.engine.corrections.edits import ChangeMove
from games.engine.log.line import Line
from games.engine.rules.moves import Concede
from games.engine.rules.record import RecordPlayer
from games.store.log.models import Game
from games.store.service import scoring
from tests.analytics.review.support import made_up
from tests.analytics.support import fill, result, void
from tests.replays.disputing import STRONG_BRICK, rule, short_game
from tests.support.club_server import share_database
from tests.support.installation import eventually
from tests.support.jobs import run_jobs


@pytest.fixture
def meanwhile(monkeypatch):
    """Stands in for the child process. What a test appends happens during the next review."""
    happenings = []

    def child(line, may_go_on):
        assert json.decode(line, type=Line).finished
        if happenings:
            happenings.pop()()
        return reviewer.pack(reviewer.Findings(Review([], []), [])) if may_go_on() else None

    monkeypatch.setattr(work, "_in_a_child", child)
    return happenings


@pytest.fixture
def tick(monkeypatch):
    now = [steady.now()]
    monkeypatch.setattr(steady, "now", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)


def reviewed():
    return set(work.current_reviews().values_list("pk", flat=True))


def drain(tick, rounds=12):
    for _ in range(rounds):
        while outbox.run_next(Job.objects.all()):
            pass
        tick(1)


def open_review(club, game):
    return club.client("player").get(reverse("api-game-review", args=[game.uuid]))


def test_a_real_child_stores_what_the_analyst_finds_and_no_name(club):
    record = short_game()
    named = json.decode(json.encode(record).replace(b'"p1"', b'"Ada Lovelace"'), type=type(record))
    game = club.store(structs.replace(named, players=[RecordPlayer("Ada Lovelace", "Ada Lovelace"), record.players[1]]))
    run_jobs(work.review_game)
    stored = work.review_of(game).get().findings
    assert reviewer.unpack(stored).review == review(record.new_table(), record.moves)
    assert b"Ada" not in zlib.decompress(stored)


def test_a_real_child_is_stopped_when_told_and_its_fault_is_reported():
    assert work._in_a_child(b"{}", lambda: False) is None
    with pytest.raises(RuntimeError, match="missing required field"):
        work._in_a_child(b"{}", lambda: True)


def test_a_review_is_hidden_by_each_change_and_made_again(club, meanwhile):
    game = club.store(short_game())
    run_jobs(work.review_game)
    assert reviewed() == {game.pk}
    rule(club, game, ChangeMove("2", STRONG_BRICK))
    assert not reviewed() and open_review(club, game).status_code == 202
    run_jobs(work.review_game)
    assert reviewed() == {game.pk}
    void(club, game)
    assert not reviewed()
    run_jobs(work.review_game)
    assert not StoredReview.objects.exists() and not work.review_game.jobs.exists()


def test_a_game_that_is_reopened_during_its_review_keeps_none(club, meanwhile):
    game = club.start()
    club.play(game, Concede("p1"))
    meanwhile.append(lambda: scoring.undo(game, club.request(game)))
    outbox.run_next(work.review_game.jobs)
    assert not StoredReview.objects.exists()


def test_a_large_import_adds_one_job_that_waits_for_the_statistics(club, meanwhile, tick, monkeypatch):
    monkeypatch.setattr(work, "MOST_CHANGED", 3)
    fill(club.league, [short_game()] * 12)
    result(club.league, {"Ada": 1, "Bo": 2})
    club.start()
    run_jobs(work.review_game)
    outbox.run_next(work.find_unreviewed.jobs)
    assert not work.review_game.jobs.exists() and work.find_unreviewed.jobs.count() == 1
    catch_up(club.league)
    drain(tick, 4)
    assert reviewed() == set(Game.objects.filter(moves__gt=0).order_by("-pk").values_list("pk", flat=True)[:5])
    drain(tick)
    assert len(reviewed()) == 12 and not Job.objects.exists()


def test_another_analyst_reviews_every_game_again(club, meanwhile, tick, monkeypatch):
    game = made_up(club.store(short_game()))
    drain(tick, 1)
    monkeypatch.setattr(work, "METHOD", "another")
    assert not reviewed()
    work.queue_backlog()  # as a worker does when it starts
    drain(tick)
    assert reviewed() == {game.pk}


def test_the_game_opened_last_goes_first_and_asking_again_adds_no_job(club, meanwhile, tick):
    games = [club.store(short_game()) for _ in range(4)]
    for game in (games[3], games[2], games[3]):
        assert open_review(club, game).status_code == 202
        tick(1)
    assert work.review_game.jobs.count() == 6
    for expected in (2, 3, 0, 1):
        before = reviewed()
        outbox.run_next(work.review_game.jobs)
        assert reviewed() - before == {games[expected].pk}


def test_a_review_gives_way_to_an_opened_game_but_not_to_itself(club, meanwhile):
    long, opened = club.store(short_game()), club.store(short_game())
    meanwhile.append(lambda: open_review(club, opened))
    outbox.run_next(work.review_game.jobs)
    assert not reviewed()
    meanwhile.append(lambda: open_review(club, long))
    outbox.run_next(work.review_game.jobs)
    assert reviewed() == {opened.pk}


def test_a_long_review_keeps_its_lease(club, tick):
    club.store(short_game())
    [job] = outbox.claim(work.review_game.jobs)
    for _ in range(3):
        tick(0.6 * work.LEASE)
        assert work._may_go_on(job) and not outbox.claim(work.review_game.jobs)


def test_a_game_that_cannot_be_reviewed_says_so_and_holds_up_no_other(club, meanwhile, tick):
    broken, other = club.store(short_game()), club.store(short_game())
    work.review_game.jobs.filter(key=other.pk).delete()
    meanwhile.append(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        outbox.run_next(work.review_game.jobs)
    assert open_review(club, broken).json()["code"] == "review_failed"
    work.queue_backlog()
    drain(tick, 4)
    assert reviewed() == {other.pk}
    drain(tick)
    assert reviewed() == {other.pk, broken.pk}


def test_a_real_worker_reviews_a_game_from_before_there_were_reviews(transactional_db, club, installation):
    game = club.store(short_game())
    Job.objects.all().delete()
    share_database(installation)
    installation.spawn("worker")
    eventually(work.review_of(game).exists)
