from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from msgspec import structs

from analytics.pipeline.work import catch_up
from analytics.review import habits, work
from analytics.review.habits import habits_of, trend_of
from games.leagues.models import Player
from tests.analytics.review.support import made_up, mistake
from tests.analytics.support import START, fill, merge, result, void
from tests.replays.disputing import short_game

FIGHT = short_game().moves[10]


def play(league, games):
    fill(league, [structs.replace(short_game(), played_at=START + timedelta(day)) for day in range(games)])
    catch_up(league)
    return list(league.games.order_by("played_at"))


def of(league, name="Ada", **options):
    return habits_of(league, league.players.get(name=name).pk, **options)


def made(habit, loss, seat=0):
    return mistake(FIGHT, 11, seat, loss, habit)


def test_the_costliest_repeated_habits_come_first_with_their_moves_and_trend(club):
    games = play(club.league, 10)
    for at, game in enumerate(games):
        early = [made("overkill", 0.1 + at / 100)] * (at < 5)
        rare = [made("giving_up", 0.9)] * (at < 2)
        small = [made(habit, loss) for habit, loss in (("placing", 0.04), ("boards", 0.035), ("mercenary", 0.03))]
        made_up(game, *early, *rare, *small, made("rash_attack", 0.5, seat=1))
    found = of(club.league, examples=True)
    assert [(each.habit, each.trend) for each in found.habits] == [
        ("overkill", "better"),
        ("placing", "steady"),
        ("boards", "steady"),
    ]
    assert found.worst.cost == pytest.approx(0.06)
    assert found.worst.sentence == "It happened in 5 of the last 10 games, and cost about 12 wins in 100 each time."
    assert [each.game for each in found.worst.examples] == [games[at].uuid for at in (4, 3, 2)]
    page = club.client("player").get(found.url).text
    assert "Less often lately" in page and found.worst.examples[0].try_again in page and "against Bo" in page
    call = reverse("api-player-habits", args=["club", club.league.players.get(name="Bo").pk])
    assert [each["habit"] for each in club.client("player").get(call).json()["habits"]] == ["rash_attack"]


def test_nothing_is_said_from_too_few_games_or_from_stale_reviews(club):
    games = play(club.league, 5)
    work.review_game.jobs.delete()
    assert "still being reviewed" in of(club.league, examples=True).why_none
    assert of(club.league, examples=True).waiting == work.review_game.jobs.count() == 5
    for game in games:
        made_up(game, made("overkill", 0.1))
    assert of(club.league).worst.trend is None
    assert "No mistake keeps coming back" in of(club.league, "Bo").why_none
    void(club, games[0])  # the statistics have not caught up
    assert not of(club.league).worst and "So far: 4" in of(club.league).why_none


def test_a_merged_players_games_count_and_results_alone_do_not_crowd_them_out(club, monkeypatch):
    monkeypatch.setattr(habits, "LATEST_GAMES", 5)
    for game in play(club.league, 6):
        made_up(game, made("overkill", 0.1))
    for day in range(5):
        result(club.league, {"Ada": 1, "Bo": 2}, 10 + day)
    person = Player.objects.create(league=club.league, name="Adeline")
    merge(club.league, club.league.players.get(name="Ada"), person)
    catch_up(club.league)
    with CaptureQueriesContext(connection) as queries:
        found = habits_of(club.league, person.pk)
    assert found.worst.times == [1] * 5 and len(queries) == 3


def test_a_player_who_has_not_changed_is_seldom_told_that_they_have():
    rng = Random(1)
    trends = [trend_of([sum(rng.random() < 0.1 for _ in range(8)) for _ in range(30)]) for _ in range(400)]
    assert trends.count("steady") > 0.93 * len(trends)
