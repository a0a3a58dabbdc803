import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.engine.log.entries import Placed
from games.engine.rules import rulebook
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Slam
from games.leagues.models import League
from games.store.log.models import Game
from games.store.service import scoring
from games.store.service.starting import store_result
from games.venue import clocks
from tests.games.venue.everywhere import answers

BOARD = "/api/v1/leagues/club/scoreboard/"
FOLLOWED = ["game-version", "api-version", "live-state"]
FLIP = Slam("p1", [Kap("k1", "Brick", 3, 2)])


def changed(client, url, since):
    return {200: True, 304: False}[client.get(url, headers={"If-None-Match": since["ETag"]}).status_code]


@pytest.mark.parametrize("name", [*FOLLOWED, "api-scoreboard"])
def test_a_poll_answers_304_until_the_game_changes(club, game, name):
    client, url = club.client("player"), BOARD if name == "api-scoreboard" else reverse(name, args=[game.uuid])
    for change in (lambda: club.play(game, FLIP), lambda: scoring.undo(game, club.request(game))):
        seen = client.get(url)
        assert seen["ETag"] == f'"{seen.json()["version"]}"' and not changed(client, url, seen)
        change()
        assert changed(client, url, seen)


def test_spectators_hear_of_the_clock(club, game):
    client = club.client("player")
    clocks.set_to(game, club.caller(), 5)
    seen = {url: client.get(url) for url in (BOARD, reverse("live-state", args=[game.uuid]))}
    clocks.run(game, club.caller(), True)
    assert all(changed(client, url, answer) for url, answer in seen.items())


def test_the_poll_of_a_public_game_is_one_query(club, game, django_assert_num_queries):
    League.objects.update(public=True)
    client = Client()
    with django_assert_num_queries(1):
        assert client.get(reverse("game-version", args=[game.uuid])).json() == {
            "version": 1,
            "moves": 0,
            "status": "playing",
        }


def test_a_member_who_leaves_is_shut_out_and_a_game_is_hidden_at_once(club, game):
    player, referee, url = club.client("player"), club.client("referee"), reverse("live-state", args=[game.uuid])
    assert [each.get(url).status_code for each in (player, referee, Client())] == [200, 200, 404]
    League.objects.update(hide_live=True)
    assert [each.get(url).status_code for each in (player, referee)] == [404, 200]
    club.accounts["referee"].memberships.all().delete()
    assert referee.get(url).status_code == 404


def test_the_live_state_follows_an_undo(club, game):
    client, url = club.client("player"), reverse("live-state", args=[game.uuid])
    club.play(game, FLIP)
    play = client.get(url).json()["play"]
    assert play["changed"] == ["k1"] and "Brick" in play["latest"][-1]
    scoring.undo(game, club.request(game))
    assert "Brick" not in client.get(url).text


@pytest.mark.parametrize("name", [*FOLLOWED, "live", "api-clock", "api-game-kaps", "game-rules"])
def test_a_hidden_game_is_not_there_until_it_ends(club, game, name):
    League.objects.update(public=True, hide_live=True)
    url, guess = reverse(name, args=[game.uuid]), {"If-None-Match": '"1"'}
    assert club.client("player").get(url, headers=guess).status_code == 404
    assert Client().get(url, headers=guess).status_code in (302, 401, 404)
    assert club.client("scorekeeper").get(url).status_code == 200
    club.play(game, Concede("p1"))
    assert Client().get(url).status_code == 200


def test_no_address_of_the_league_gives_a_hidden_game_away(club, game, world):
    club.play(game, Slam("p1", [Kap("k1", "Telltale", 3, 2)]))

    def telling():
        bodies = [(name, b"".join(answer)) for name, *_, answer in answers(club.client("player"), world)]
        return {name for name, body in bodies if b"Telltale" in body or str(game.uuid).encode() in body}

    assert {"league", "games", "api-games", "scoreboard"} <= telling()
    League.objects.update(hide_live=True)
    assert telling() == set()


def test_the_scoreboard_hides_games_in_play_even_on_the_organisers_screen(club, game):
    League.objects.update(hide_live=True)
    screen = club.client("organiser")
    seen = screen.get(BOARD)
    club.play(game, FLIP)
    assert seen.json()["games"] == [] and not changed(screen, BOARD, seen)
    assert "Ada" not in screen.get(reverse("scoreboard", args=["club"])).text
    club.play(game, Concede("p1"))
    assert [seat["rank"] for seat in screen.get(BOARD).json()["games"][0]["seats"]] == [2, 1]


def test_the_scoreboard_shows_results_for_half_an_hour(club, game):
    club.play(game, FLIP)
    bare = store_result(club.league, club.caller(), ["Cy", "Di"], [Placed(1, None), Placed(2, None)], timezone.now())
    client = club.client("player")
    playing, result = client.get(BOARD).json()["games"]
    assert [(seat["unslammed"], seat["to_play"]) for seat in playing["seats"]] == [(29, True), (30, False)]
    assert client.get(reverse("live", args=[bare.uuid]))["Location"] == result["url"]
    Game.objects.filter(pk=bare.pk).update(ended_at=timezone.now() - timedelta(minutes=31))
    assert client.get(BOARD).json()["games"] == [playing]


def test_the_rules_page_has_every_rule_and_marks_our_readings(db):
    page = Client().get(reverse("rules")).text
    assert set(re.findall(r'id="rule-(\d+\.\d+)"', page)) == set(rulebook.RULES)
    parts = [*(each.intro for each in rulebook.SECTIONS), *(each.points for each in rulebook.RULES.values())]
    assert page.count("(our reading)") == sum(point.reading for points in parts for point in points) > 0


def test_the_rules_show_the_leagues_options_and_a_game_its_own(club, game):
    League.objects.update(rule_options={"ties": "defender"})
    client, chosen = club.client("player"), "<strong>The defender wins</strong>"
    assert chosen in client.get(reverse("league-rules", args=["club"])).text
    assert chosen not in client.get(reverse("game-rules", args=[game.uuid])).text
