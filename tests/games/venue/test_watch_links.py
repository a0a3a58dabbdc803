import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from games.access.models import Grant
from games.engine.rules.moves import Concede, Slam
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import start_game
from games.venue import links
from tests.games.venue.everywhere import answers, got_in
from tests.support.browser import scrolls_sideways, serious_findings

BOARD = "/leagues/club/scoreboard/"


@pytest.fixture
def watcher(club):
    """A phone on the venue's network that has opened a watch link."""
    phone = Client(REMOTE_ADDR="192.168.1.78")
    phone.link, phone.path = links.issue(club.league, None, club.caller("organiser"), "Finals night")
    assert phone.get(phone.path)["Location"] == BOARD
    return phone


def sees(client, game):
    return [got_in(client.get(reverse(name, args=[game.uuid]))) for name in ("live", "live-state")]


def test_it_opens_the_scoreboard_and_live_pages_and_leads_nowhere_else(world, watcher):
    opened = {name: answer for name, *_, answer in answers(watcher, world) if got_in(answer)}
    assert set(opened) == {"scoreboard", "scoreboard-state", "scoreboard-night", "live", "live-state"}
    leads = re.findall(r'href="(/(?:leagues|games)/[^"]*)', opened["scoreboard"].text + opened["live"].text)
    assert set(leads) == {BOARD, reverse("live", args=[world.game.uuid])}


def test_it_opens_no_other_league(watcher):
    theirs = start_game(League.objects.get(slug="elsewhere"), COMMAND_LINE, ["Cy", "Di"], 30)
    assert sees(watcher, theirs) == [False, False]
    assert watcher.get("/leagues/elsewhere/scoreboard/state/").status_code == 404


def test_a_hidden_game_stays_hidden_until_it_ends(club, game, watcher):
    assert sees(watcher, game) == [True, True]
    League.objects.update(hide_live=True)
    assert sees(watcher, game) == [False, False]
    assert watcher.get(f"{BOARD}state/").json()["games"] == []
    club.play(game, Concede("p1"))
    assert sees(watcher, game) == [True, True]


@pytest.mark.parametrize("end", ["revoked", "expired", "archived", "its maker leaves"])
def test_it_stops_working_in_the_hands_that_hold_it(club, game, watcher, end):
    assert sees(watcher, game) == [True, True]
    if end == "revoked":
        club.client("organiser").post(reverse("revoke-watch-link", args=["club", watcher.link.pk]))
    elif end == "expired":
        Grant.objects.update(expires_at=timezone.now())
    elif end == "archived":
        League.objects.update(archived=True)
    else:
        club.league.memberships.update(role=Role.ORGANISER)
        club.api("organiser").delete(reverse("api-member", args=["club", club.accounts["organiser"].pk]))
    assert sees(watcher, game) == [False, False]
    assert watcher.get(f"{BOARD}state/").status_code == 404
    assert "This watch link does not work" in watcher.get(watcher.path).text


def test_neither_kind_of_secret_opens_the_other_kind_of_link(holder, watcher):
    assert Client().get(watcher.path.replace("/watch/", "/score/")).status_code == 404
    assert Client().get(holder.path.replace("/score/", "/watch/")).status_code == 404


def test_only_a_screen_that_holds_the_link_shows_it_to_the_room(club, watcher, settings):
    settings.LAN_ADDRESSES = ["192.168.1.5"]
    assert watcher.get(BOARD).context["invitation"]["url"].endswith(watcher.path)
    assert club.client("organiser").get(BOARD).context["invitation"] is None
    assert watcher.path.split("/")[-2] not in f"{Grant.objects.values().get()}{dict(watcher.session)}"


def test_the_limit_counts_only_links_that_work(club, monkeypatch):
    monkeypatch.setattr(links, "MAX_LINKS", 1)
    api, url = club.api("organiser"), reverse("api-watch-links", args=["club"])
    first = api.post(url, {}, "application/json").json()
    assert api.post(url, {}, "application/json").json()["code"] == "too_many_links"
    assert api.delete(f"{url}{first['link']['id']}/").status_code == 204
    second = api.post(url, {}, "application/json").json()
    assert api.get(url).json()["results"] == [second["link"]]


def test_the_room_follows_a_private_league_until_the_link_is_revoked(club, game, visit):
    laptop = visit("organiser", BOARD)
    laptop.get_by_role("link", name="Let the room watch").click()
    laptop.get_by_role("button", name="Make a link").click()
    phone = visit("visitor", laptop.locator("#new-link").inner_text(), phone=True)

    phone.locator(".board-game").tap()
    club.play(game, Slam("p1", []))
    expect(phone.locator("#news")).to_contain_text("flips nothing")
    assert not serious_findings(phone) and not scrolls_sideways(phone)
    club.play(game, Concede("p1"))
    expect(phone.locator(".game-head .crown")).to_be_visible()
    phone.get_by_role("link", name="All games").tap()
    expect(phone.locator(".board-game")).to_have_attribute("href", reverse("live", args=[game.uuid]))

    laptop.get_by_role("button", name="Switch off").click()
    expect(phone.locator("#connection")).to_contain_text("no longer")
