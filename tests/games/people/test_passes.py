"""Handing out passes, and what becomes of one as its player and league change."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.access.models import Grant
from games.leagues.roles import Role
from games.people import members, merging, passes
from games.people.leagues import change_league
from slamopolis.erasure.erasing import erase
from tests.support.passes import Phone, season_tonight

PASSES = "/leagues/club/manage/passes/"


@pytest.fixture
def ada(club):
    for name in ("Ada", "Bo", "Ada L"):
        club.league.players.create(name=name)
    return Phone(club, "Ada")


def opens(phone):
    statuses = phone.browser.get(phone.url()).status_code, phone.api.get(phone.url("api-my-night")).status_code
    assert statuses in [(200, 200), (404, 401), (404, 404)]
    return statuses[0] == 200


def test_a_card_opens_my_night_over_plain_http_from_another_device(club, ada):
    response = Client(REMOTE_ADDR="192.168.1.20").get(ada.card.path, follow=True)
    assert response.redirect_chain == [(ada.url(), 302)]
    assert "Hi, Ada" in response.text and ada.card.secret not in response.text
    assert Grant.objects.get().role == Role.VISITOR and ada.card.secret not in str(Grant.objects.values())


def test_all_print_at_once_and_printing_again_keeps_and_renews_them(club, ada):
    Grant.objects.update(expires_at=timezone.now() + timedelta(1))
    first, again = (club.client("organiser").post(f"{PASSES}print/") for _ in "12")
    assert [card.player.name for card, *_ in first.context["cards"]] == ["Ada", "Ada L", "Bo"]
    assert [url for _, url, _ in first.context["cards"]] == [url for _, url, _ in again.context["cards"]]
    assert ada.card.path in first.text and first.text.count('class="qr"') == Grant.objects.count() == 3
    assert not Grant.objects.filter(expires_at__lt=timezone.now() + timedelta(366))


def test_replacing_shuts_out_every_phone_that_held_the_old_one(club, ada):
    bo = Phone(club, "Bo")
    sheet = club.client("organiser").post(f"{PASSES}{ada.player.pk}/replace/")
    assert not opens(ada) and opens(bo)
    assert "does not work" in Client().get(ada.card.path).text
    assert "Scan your pass" in ada.page()
    assert "Hi, Ada" in Client().get(sheet.context["cards"][0][0].path, follow=True).text


def test_the_api_prints_lists_replaces_and_stops(club, ada):
    api, path = club.api("organiser"), "/api/v1/leagues/club/passes/"
    assert api.post(path, {}, "application/json").json()[0]["secret"] == ada.card.secret
    assert len(api.get(path).json()["results"]) == 3 and "pass_" not in api.get(path).text
    assert api.post(path, {"replace": True}, "application/json").json()[0]["secret"] != ada.card.secret
    assert api.delete(f"{path}{ada.player.pk}/").status_code == 204
    assert not opens(ada) and len(passes.holders(club.league)) == 2


def test_a_card_made_under_another_secret_key_is_not_printed_wrong(club, ada, settings):
    settings.SECRET_KEY = "another key"
    assert opens(again := Phone(club, "Ada")) and again.card.secret != ada.card.secret


def test_one_phone_holds_siblings_and_can_put_one_away(club, ada):
    bo = Phone(club, "Bo", ada.browser)
    assert opens(ada) and opens(bo) and bo.url() in ada.page()
    assert ada.browser.get("/leagues/club/me/")["Location"] == ada.url(), "the one who looked last"
    assert "My night: Ada" in (home := ada.browser.get("/").text) and "My night: Bo" in home
    assert "Hi, Bo" in ada.press("put-pass-away").text
    assert ada.browser.get(ada.url()).status_code == 404 and ada.night()["name"] == "Ada"


def test_an_organiser_whose_phone_holds_a_pass_has_no_role_through_it(club, ada):
    parent = Phone(club, "Ada", club.client("organiser"))
    assert parent.browser.get(parent.url()).context["caller"].role == Role.VISITOR
    assert parent.browser.get(PASSES).status_code == 200


def test_a_linked_account_gets_the_page_while_it_is_a_member_but_its_token_does_not(club, ada):
    account, signed_in = club.accounts["player"], club.client("player")
    assert "Which player are you?" in signed_in.get("/leagues/club/me/").text
    club.league.players.filter(name="Ada").update(account=account)
    assert "Hi, Ada" in signed_in.get("/leagues/club/me/", follow=True).text
    token = signed_in.post("/api/v1/leagues/club/tokens/", {"role": "player"}, "application/json").json()["token"]
    assert Client().get(ada.url("api-my-night"), headers={"Authorization": f"Token {token}"}).status_code == 404
    members.remove_member(club.league, account.pk)
    assert signed_in.get(ada.url()).status_code == 404


def test_a_pass_follows_a_merge_and_comes_back_when_it_is_undone(club, ada):
    twice = Phone(club, "Ada L")
    merging.merge(club.league, twice.player.pk, ada.player.pk)
    assert twice.night()["name"] == "Ada" and twice.browser.get(ada.url()).status_code == 200
    merging.unmerge(club.league, twice.player.pk)
    assert twice.night()["name"] == "Ada L" and twice.browser.get(ada.url()).status_code == 404
    merging.merge(club.league, twice.player.pk, ada.player.pk)
    passes.replace(club.league, club.caller("organiser"), ada.player.pk)
    assert not opens(twice) and not opens(ada)


def test_a_pass_ends_with_its_organiser_unless_another_has_printed_it_since(club, ada):
    bo = Phone(club, "Bo")
    members.set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
    club.client("referee").post(f"{PASSES}{ada.player.pk}/print/")
    members.remove_member(club.league, club.accounts["organiser"].pk)
    assert opens(ada) and not opens(bo)


def test_a_pass_ends_with_erasure_or_age(club, ada):
    bo = Phone(club, "Bo")
    erase(club.league, ada.player.pk)
    assert not opens(ada) and opens(bo)
    Grant.objects.update(expires_at=timezone.now())
    assert not opens(bo)


def test_in_an_archived_league_a_pass_reads_and_changes_nothing(club):
    fixture, ada = season_tonight(club).match("Ada", "Bo").fixture, Phone(club, "Ada")
    change_league(club.league, archived=True)
    assert "This league has closed" in ada.page()
    tried = [
        ada.report(fixture, Ada=1, Bo=2),
        *(ada.call("post", name, fixture.pk) for name in ("api-my-start", "api-my-call")),
    ]
    assert {each.json()["code"] for each in tried} == {"league_archived"}
    assert "archived" in club.client("organiser").post(f"{PASSES}print/", follow=True).text


def test_another_site_cannot_use_a_browsers_pass(club):
    fixture = season_tonight(club).match("Ada", "Bo").fixture
    ada = Phone(club, "Ada", Client(enforce_csrf_checks=True))
    for name in ("call-referee", "api-my-call"):
        assert ada.browser.post(ada.url(name, fixture.pk)).status_code == 403
    assert ada.browser.get(reverse("api-my-players", args=["club"])).json()[0]["name"] == "Ada"
