from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.urls import reverse

from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules.moves import Concede
from games.leagues.models import League
from games.store.log.models import Game
from games.store.projector import reading
from games.store.service.starting import store_result
from games.venue import clocks
from games.venue.starting import rematch, start_with_tubes
from tests.support.kaps import add_tube

NEW = "/leagues/club/games/new/"
FORM = {"player0": "Ada", "player1": "Bo", "toss": 0, "tube_size": 10}


def brought(game):
    return dict(game.tubes.values_list("player__name", "name"))


def test_play_goes_round_the_table_from_the_winner_of_the_toss(club):
    answer = club.client("scorekeeper").post(NEW, FORM | {"player3": "Cy", "toss": 1, "minutes": 20})
    game = Game.objects.get()
    assert answer["Location"] == reverse("score", args=[game.uuid])
    assert reading.names(game) == ["Bo", "Cy", "Ada"] and clocks.of(game).left == 1200


def test_each_player_brings_the_chosen_tube_or_else_their_usual_one(club):
    older = add_tube(club.league, "Ada", {"Brick": 10}, "Older")
    add_tube(club.league, "Ada", {"Brick": 10}, "Newer")
    add_tube(club.league, "Ada", {"Brick": 20}, "Too big")
    add_tube(club.league, "Bo", {"Brick": 10}, "Bo’s")
    for choice, expected in [
        ({}, {"Ada": "Newer", "Bo": "Bo’s"}),
        ({"tube0": older.pk, "tube1": "none", "toss": 1}, {"Ada": "Older"}),
        ({}, {"Ada": "Older", "Bo": "Bo’s"}),
    ]:
        club.client("scorekeeper").post(NEW, FORM | choice)
        assert brought(Game.objects.latest("pk")) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"player1": ""}, "two players"),
        ({"player1": " ADA"}, "same player"),
        ({"toss": 3}, "winner of the toss"),
        ({"tube_size": 501}, "500"),
        ({"minutes": 0}, "greater than or equal to 1"),
        ({"tube0": "junk"}, "valid UUID"),
        ({"player0": "A\0"}, "Null characters"),
    ],
)
def test_a_bad_form_says_why_and_starts_nothing(club, change, cause):
    assert cause in club.client("scorekeeper").post(NEW, FORM | change).text
    assert not Game.objects.exists() and not club.league.players.exists()


def test_nobody_brings_anothers_tube(club):
    for league, cause in [(club.league, "is not Ada"), (League.objects.get(slug="elsewhere"), "no longer registered")]:
        tube = add_tube(league, "Cy", {"Brick": 10})
        assert cause in club.client("scorekeeper").post(NEW, FORM | {"tube0": tube.pk}).text
    assert not Game.objects.exists()


def test_sending_the_form_twice_starts_one_game(club):
    client = club.client("scorekeeper")
    once = {"csrfmiddlewaretoken": "of one page"}
    assert client.post(NEW, FORM | once)["Location"] == client.post(NEW, FORM | once)["Location"]
    client.post(NEW, FORM | once | {"player1": "Cy"})
    assert Game.objects.count() == 2


def test_the_api_starts_a_game_once_for_a_key(club):
    add_tube(club.league, "Ada", {"Brick": 10})
    add_tube(club.league, "Bo", {"Brick": 10})
    body = {"players": [{"name": "ada"}, {"name": "Bo", "tube": None}], "tube_size": 10, "clock_minutes": 5}
    url, key = reverse("api-start", args=["club"]), {"Idempotency-Key": "one"}
    api = club.api()
    first, second = (api.post(url, body, "application/json", headers=key) for _ in range(2))
    assert (first.status_code, first.json()) == (201, second.json()) and brought(Game.objects.get()) == {"Ada": "Main"}


@pytest.fixture
def played(club):
    add_tube(club.league, "Ada", {"Brick": 10})
    game = start_with_tubes(club.league, club.caller(), ["Ada", "Bo", "Cy"], 10, minutes=15)
    club.play(game, Concede("p1"), Concede("p2"))
    return game


def test_a_rematch_keeps_players_tubes_and_clock_and_starts_once(club, played):
    client, url = club.client("scorekeeper"), reverse("rematch", args=[played.uuid])
    assert client.post(url, {"first": 2})["Location"] == client.post(url)["Location"]
    again = Game.objects.exclude(pk=played.pk).get()
    assert (reading.names(again), again.tube_size, brought(again)) == (["Cy", "Ada", "Bo"], 10, {"Ada": "Main"})
    assert clocks.face(again, clocks.of(again)) == clocks.ClockFace(15, 900, False)


def test_once_the_rematch_is_over_there_can_be_another(club, played):
    second = rematch(played, club.caller())
    assert reading.names(second) == ["Bo", "Cy", "Ada"]
    club.play(second, Concede("p1"), Concede("p2"))
    assert rematch(played, club.caller()) == rematch(second, club.caller()) != second


def test_taps_at_the_same_moment_start_one_rematch(transactional_db, club, played):
    def tap(_):
        try:
            return rematch(Game.objects.get(pk=played.pk), club.caller()).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(tap, range(4)))) == 1
    assert Game.objects.count() == 2


def test_only_a_scored_game_that_is_over_has_a_rematch(club, played):
    bare = store_result(club.league, club.caller(), ["Ada", "Bo"], [Placed(1, 5), Placed(2, 1)], played.played_at)
    for game, first in [(bare, None), (club.start(), None), (played, 3)]:
        with pytest.raises(Rejected):
            rematch(game, club.caller(), first)


def test_names_are_suggested_whatever_their_case_or_accents(club):
    club.start(["Zed", "Émile", "Bo"])
    client = club.client("scorekeeper")
    for typed in ("émi", "EMI"):
        assert client.get(f"{NEW}look-up/", {"name": typed}).json()["like"] == ["Émile"]
    assert client.get(NEW).context["regulars"] == ["Bo", "Émile", "Zed"]
