from uuid import uuid4

import pytest
from django.urls import reverse

from games.common import outbox, steady
from games.engine.rejections import Rejected, Stale
from games.engine.rules.moves import CallTime, Concede, EndTurn, Slam
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import table_cache
from games.store.service import scoring
from games.store.service.append import Request
from games.venue import clocks
from games.venue.models import Clock
from tests.support.jobs import run_jobs, skip_ahead

JSON = "application/json"
MISS = Slam("p1", [])


@pytest.fixture
def wait(monkeypatch):
    now = [float(int(steady.now()))]
    monkeypatch.setattr(steady, "now", lambda: now[0])

    def pass_time(seconds):
        now[0] += seconds
        run_jobs(clocks.call_time)

    return pass_time


@pytest.fixture
def timed(club, game, wait):
    clocks.set_to(game, club.caller(), 1)
    clocks.run(game, club.caller(), True)
    return game


def writers():
    return [entry.actor.kind for entry in repository.entries(Game.objects.get(), 2)]


def test_a_clock_runs_only_between_start_and_pause(club, game, wait):
    api, url = club.api(), reverse("api-clock", args=[game.uuid])
    assert api.patch(url, {"running": True}, JSON).json()["code"] == "no_clock"
    api.post(url, {"minutes": 1}, JSON)
    for running, seconds, left in [(False, 500, 60), (True, 10, 50), (True, 10, 40), (False, 500, 40), (True, 39, 1)]:
        api.patch(url, {"running": running}, JSON)
        wait(seconds)
        assert api.get(url).json()["clock"] == {"minutes": 1, "seconds_left": left, "running": running}
    assert writers() == []
    wait(1)
    assert writers() == ["clock"] and table_cache.peek(Game.objects.get()).time_called


def test_it_calls_once_and_not_again_after_an_undo(club, timed, wait):
    wait(60)
    clocks.call_time.enqueue([timed.pk])
    wait(0)
    timed.refresh_from_db()
    scoring.undo(timed, club.request(timed), 0)
    clocks.run(timed, club.caller(), True)
    wait(60)
    assert writers() == ["clock", "account"] and not table_cache.peek(timed).time_called
    clocks.set_to(timed, club.caller(), 2)
    clocks.run(timed, club.caller(), True)
    wait(120)
    assert writers() == ["clock", "account", "clock"]


@pytest.mark.parametrize("loaded_before_the_call", [True, False])
def test_the_scorekeepers_next_move_is_kept_and_its_retry_known(club, timed, wait, loaded_before_the_call):
    request = club.request(timed, key="tap")
    wait(60)
    game = timed if loaded_before_the_call else Game.objects.get()
    assert scoring.record_moves(game, request, [MISS]).version == 3
    assert scoring.record_moves(Game.objects.get(), request, [MISS]).repeated
    assert writers() == ["clock", "account"]


def test_whoever_missed_more_than_the_clock_or_wants_an_undo_is_still_stale(club, timed, wait):
    club.play(timed, MISS)
    wait(60)
    with pytest.raises(Stale):
        scoring.record_moves(Game.objects.get(), Request(club.caller(), 1), [EndTurn("p1")])
    with pytest.raises(Stale):
        scoring.undo(Game.objects.get(), Request(club.caller(), 2))


def test_a_move_that_gets_in_first_only_delays_the_call(club, timed, wait, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(clocks, "Request", lambda caller, version: Request(caller, version - 1))
        skip_ahead(monkeypatch, 60)
        outbox.run_next(clocks.call_time.jobs)
    assert writers() == []
    wait(0)
    assert writers() == ["clock"]


def test_the_clock_is_locked_after_its_call_which_is_dropped_if_the_clock_has_changed(club, timed, wait, monkeypatch):
    seen, lock = [], clocks._locked

    def reset_meanwhile(games):
        seen.append(writers())
        Clock.objects.update(stamp=uuid4())
        return lock(games)

    with monkeypatch.context() as patch:
        patch.setattr(clocks, "_locked", reset_meanwhile)
        skip_ahead(monkeypatch, 60)
        outbox.run_next(clocks.call_time.jobs)
    assert (seen, writers()) == ([["clock"]], [])
    wait(0)
    assert writers() == ["clock"]


@pytest.mark.parametrize("already", [CallTime(), Concede("p1"), "archived"])
def test_it_stops_quietly_when_there_is_nothing_to_call(club, timed, wait, already):
    League.objects.update(archived=True) if already == "archived" else club.play(timed, already)
    wait(60)
    assert "clock" not in writers() and clocks.call_time.jobs.exists() == (already == "archived")


def test_a_pause_after_the_last_second_does_not_stop_the_call(club, timed, wait, monkeypatch):
    skip_ahead(monkeypatch, 60)
    clocks.run(timed, club.caller(), False)
    wait(0)
    assert writers() == ["clock"]


def test_its_page_sets_and_removes_it(game, holder):
    url = reverse("clock", args=[game.uuid])
    assert holder.post(url, {"minutes": 601}).context["form"].errors
    holder.post(url, {"minutes": 45})
    assert clocks.of(game).left == 2700
    holder.post(url, {"remove": ""})
    assert clocks.of(game) is None


@pytest.mark.parametrize(("seconds", "called"), [(60, True), (30, False)])
def test_undoing_a_concession_leaves_the_clock_to_call_when_its_time_is_up(club, timed, wait, seconds, called):
    club.play(timed, Concede("p1"))
    wait(seconds)
    scoring.undo(timed, club.request(timed))
    wait(0)
    assert table_cache.peek(Game.objects.get()).time_called == called
    wait(30)
    assert writers() == ["account", "account", "clock"]


def test_it_calls_once_its_league_is_no_longer_archived(timed, wait):
    League.objects.update(archived=True)
    wait(60)
    League.objects.update(archived=False)
    wait(outbox.SLOWEST_RETRY)
    assert writers() == ["clock"]


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_reset_after_the_call_is_refused(club, timed, wait, holder, by_hand):
    club.play(timed, CallTime()) if by_hand else wait(60)
    with pytest.raises(Rejected, match="take back the call"):
        clocks.set_to(timed, club.caller(), 10)  # `timed` may not have heard of the call
    assert "Time has been called" in holder.post(reverse("clock", args=[timed.uuid]), {"minutes": 10}).text
    assert clocks.of(timed).minutes == 1


def test_an_earlier_start_does_not_make_a_longer_clock_call_early(club, timed, wait):
    clocks.set_to(timed, club.caller(), 2)
    clocks.run(timed, club.caller(), True)
    wait(119)
    assert writers() == []
    wait(1)
    assert writers() == ["clock"]
