"""Referees and organisers see which tables are out of touch."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from games.engine.rules.moves import Concede
from games.venue.contact import out_of_touch
from games.venue.models import Contact
from tests.support.installation import eventually


@pytest.fixture
def game(club):
    return club.start()


def beat(club, game, device, **said):
    body = {"device": device, **said}
    assert club.client("scorekeeper").post(f"/games/{game.uuid}/score/contact", body, "application/json").json() == {}


def a_minute_passes():
    Contact.objects.update(heard_at=F("heard_at") - timedelta(minutes=1))


def test_only_the_device_that_scores_counts(club, game):
    beat(club, game, "laptop")
    beat(club, game, "phone", scored=True)
    assert not out_of_touch(club.league)
    a_minute_passes()
    beat(club, game, "laptop")
    assert out_of_touch(club.league) == {game.pk: Contact.objects.get().heard_at}
    beat(club, game, "laptop", scored=True)
    assert not out_of_touch(club.league)


def test_a_closed_page_and_a_finished_game_are_not_out_of_touch(club, game):
    ended = club.start()
    for each in game, ended:
        beat(club, each, "phone")
    beat(club, game, "phone", leaving=True)
    club.play(ended, Concede("p1"))
    a_minute_passes()
    assert not out_of_touch(club.league)


def test_the_live_page_and_the_scoreboard_say_since_when(club, game, visit):
    table = visit("scorekeeper", f"/games/{game.uuid}/score/")
    eventually(lambda: table.title() and Contact.objects.exists())
    table.context.set_offline(True)
    a_minute_passes()
    since = re.compile(f"Out of touch since .*{timezone.localtime(Contact.objects.get().heard_at):%H:%M}")

    page = visit("referee", f"/games/{game.uuid}/live/")
    expect(page.locator("#silent")).to_contain_text(since)
    page.goto("/leagues/club/scoreboard/")
    expect(page.locator(".board-game")).to_contain_text(since)
    assert "data-silent" not in club.client("player").get("/leagues/club/scoreboard/").text
