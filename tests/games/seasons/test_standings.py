"""Standings follow every correction, and cost the same however many games the league has."""

from datetime import UTC, date, datetime, timedelta

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.seasons import counting, organising
from games.seasons.counting import MOST_MOMENTS, standings_over_time
from games.seasons.models import StoredCount
from games.store.log.models import Game
from games.store.projector.signals import league_changed
from games.store.service.starting import store_result
from slamopolis.cli import main
from tests.games.seasons.organiser import START
from tests.support.jobs import run_jobs


def test_an_open_season_takes_its_days_from_the_leagues_clock(organiser):
    organiser.league.time_zone = "Australia/Melbourne"
    organiser.league.save()
    organiser.create("open", ends_on=START)
    for winner, day, hour, minute in [("Ada", 3, 12, 59), ("Bo", 3, 13, 0), ("Cy", 4, 12, 59), ("Di", 4, 13, 0)]:
        when = datetime(2025, 3, day, hour, minute, tzinfo=UTC)
        store_result(organiser.league, organiser.caller, [winner, "Ed"], [Placed(1, None), Placed(2, None)], when)
        organiser.standings()
    assert organiser.points() == [("Bo", 3), ("Cy", 3), ("Ed", 0)]
    assert organiser.kings() == ["Bo", "Cy"]

    organiser.league.time_zone = "UTC"
    organiser.league.save()
    league_changed.send(Game, league=organiser.league)
    assert organiser.points() == [("Cy", 3), ("Di", 3), ("Ed", 0)]


@pytest.mark.parametrize("format", ["open", "round_robin"])
def test_a_correction_a_void_and_new_points_reach_the_table_and_the_king(organiser, format):
    organiser.create(format, 0 if format == "open" else 2)
    if format != "open":
        organiser.draw()
    game = (organiser.friendly if format == "open" else organiser.record)(Ada=9, Bo=5)
    assert organiser.kings() == []
    organiser.end()
    assert organiser.kings() == ["Ada"]
    organiser.correct(game, 5, 9)
    assert organiser.kings() == ["Bo"]
    organiser.void(game)
    assert organiser.kings() == []
    organiser.void(game, False)
    organising.change_season(organiser.season, organiser.caller, {"win_points": 2, "loss_points": 1})
    assert organiser.points() == [("Bo", 2), ("Ada", 1)]


def test_a_scheduled_season_counts_only_its_fixtures(organiser):
    organiser.schedule("round_robin", 2)
    organiser.friendly(Ada=1, Bo=2)
    assert organiser.points() == [("Ada", 0), ("Bo", 0)]


def test_a_dispute_marks_the_places_that_it_could_change_and_no_others(organiser):
    organiser.create("open", tie_breaks=["kap_difference"])
    for _ in range(3):
        organiser.friendly(Ada=9, Bo=5)
    game = organiser.friendly(Cy=9, Di=5)
    assert not any(row.provisional for row in organiser.standings().rows)
    Game.objects.filter(pk=game.pk).update(disputed=True)
    assert {row.name for row in organiser.standings().rows if row.provisional} == {"Bo", "Cy", "Di"}

    Game.objects.update(disputed=False)
    Game.objects.filter(pk=organiser.friendly(START - timedelta(1), Cy=9, Di=5).pk).update(disputed=True)
    assert not organiser.standings().disputed


def test_standings_over_time_go_by_round_or_by_night(organiser):
    season = organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    organiser.play_round(2)
    for _ in ("counted by the reader", "kept by the worker"):
        moments = standings_over_time(season)
        assert [(each.label, each.positions[0].points) for each in moments] == [("Round 1", 3), ("Round 2", 6)]
        run_jobs(counting.count_season)

    season = organiser.create("open", name="Long", ends_on=date(2025, 12, 31))
    for day in range(MOST_MOMENTS + 2):
        organiser.friendly(START + timedelta(day), Ada=2, Bo=1)
    moments = standings_over_time(season)
    assert len(moments) <= MOST_MOMENTS
    assert (moments[-1].label, moments[-1].positions[0].points) == ("4 May 2025", 3 * (MOST_MOMENTS + 2))


def test_the_standings_page_reads_no_results_once_the_worker_has_counted(organiser):
    season = organiser.create("open")
    organiser.friendly(Ada=9, Bo=5)
    run_jobs(counting.count_season)
    with CaptureQueriesContext(connection) as queries:
        assert "3 points from 1 win" in organiser.club.client("player").get(season.get_absolute_url()).text
    assert not [query for query in queries if "projector_seat" in query["sql"]]


def test_a_large_season_shows_its_last_count_and_says_so_until_the_worker_catches_up(organiser, monkeypatch):
    monkeypatch.setattr(counting, "MOST_COUNTED_ON_READ", 0)
    season, client = organiser.create("open"), organiser.club.client("player")
    organiser.friendly(Ada=9, Bo=5)
    run_jobs(counting.count_season)
    organiser.friendly(Ada=9, Bo=5)
    page = client.get(season.get_absolute_url()).text
    assert "still being counted" in page and "1 game counted" in page
    run_jobs(counting.count_season)
    page = client.get(season.get_absolute_url()).text
    assert "still being counted" not in page and "2 games counted" in page


def test_a_game_outside_a_season_does_not_have_it_counted_again(organiser):
    organiser.create("open", ends_on=START)
    run_jobs(counting.count_season)
    organiser.friendly(date(2025, 6, 1), Ada=9, Bo=5)
    assert not counting.count_season.jobs.exists()


def test_a_slow_worker_does_not_overwrite_a_later_count(organiser, monkeypatch):
    organiser.create("open")
    count = counting.Counting

    def overtaken(*args, **kwargs):
        stale = count(*args, **kwargs)
        monkeypatch.undo()
        organiser.friendly(Ada=9, Bo=5)
        run_jobs(counting.count_season)
        return stale

    monkeypatch.setattr(counting, "Counting", overtaken)
    run_jobs(counting.count_season)
    assert StoredCount.objects.exists()
    assert organiser.points() == [("Ada", 3), ("Bo", 0)]


def test_an_ended_season_takes_no_results_until_it_is_reopened(organiser):
    organiser.schedule("round_robin", 3)
    organiser.play_round(1)
    organiser.end()
    with pytest.raises(Rejected, match="has ended"):
        organiser.play_round(2)
    organising.reopen_season(organiser.season, organiser.caller)
    organiser.play_round(2)
    assert organiser.standings().count.games == 2


def test_verify_finds_a_wrong_kept_table(organiser):
    def run(*arguments):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    organiser.create("open")
    organiser.friendly(Ada=9, Bo=4)
    organiser.standings()
    earlier = StoredCount.objects.get()
    organiser.friendly(Ada=1, Bo=4)
    assert run("verify", "--all").exit_code == 0, "a table that waits for the worker is no fault"
    organiser.standings()
    assert run("verify", "--all").exit_code == 0
    earlier.save()
    found = run("verify", "--all")
    assert (found.exit_code, "standings of Spring" in found.stderr) == (1, True)
    counting.count_season.enqueue([organiser.season.pk])
    assert organiser.points() == [("Ada", 3), ("Bo", 3)] and run("verify", "--all").exit_code == 0
