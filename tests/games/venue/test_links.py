import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.access.models import Grant
from games.engine.log.entries import Actor
from games.engine.rules.moves import Concede
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game
from games.venue import links
from tests.games.venue.everywhere import answers, got_in

MISS = {"move": "slam", "player": "p1", "flipped": []}


def record(client, game, **headers):
    body, headers = {"version": game.version, "move": MISS}, headers | {"Idempotency-Key": "k"}
    return client.post(reverse("api-moves", args=[game.uuid]), body, "application/json", headers=headers)


def test_a_link_is_shown_once_and_leaves_the_address_bar(club, game):
    organiser, page = club.client("organiser"), reverse("scoring-links", args=[game.uuid])
    made = organiser.post(page, {"label": "Table 3", "hours": 2})
    url = made.context["made"]["url"]
    secret = url.split("/")[-2]
    assert "no-store" in made["Cache-Control"] and secret not in organiser.get(page).text
    assert secret not in str(Grant.objects.values().get())
    opened = Client().get(url, follow=True)
    assert opened.redirect_chain == [(reverse("score", args=[game.uuid]), 302)] and secret not in opened.text


def test_the_log_says_which_link_wrote(club, game, holder):
    League.objects.update(hide_live=True)
    assert record(holder, game).status_code == 201
    assert repository.entries(Game.objects.get(), 2)[0].actor == Actor("link", holder.link.pk)
    assert "Table 3" in club.client("referee").get(reverse("audit", args=[game.uuid])).text


@pytest.mark.parametrize("end", ["revoked", "expired", "archived"])
def test_a_link_stops_working_in_the_hands_that_hold_it(club, game, holder, end):
    if end == "revoked":
        assert (
            club.api("organiser").delete(reverse("api-scoring-link", args=[game.uuid, holder.link.pk])).status_code
            == 204
        )
    elif end == "expired":
        Grant.objects.update(expires_at=timezone.now())
    else:
        League.objects.update(archived=True)
    assert record(holder, game).status_code == 401
    assert holder.get(reverse("game-version", args=[game.uuid])).status_code == 404
    assert "does not work" in holder.get(holder.path).text


def test_a_links_writes_need_the_csrf_token(game, holder):
    strict = Client(enforce_csrf_checks=True)
    strict.get(holder.path, follow=True)
    assert record(strict, game).status_code == 403
    assert record(strict, game, **{"X-CSRFToken": strict.cookies["csrftoken"].value}).status_code == 201


def test_the_api_issues_and_lists_links(club, game):
    api, url = club.api("organiser"), reverse("api-scoring-links", args=[game.uuid])
    first, second = (api.post(url, {"label": "a\x01b"}, "application/json").json() for _ in range(2))
    api.delete(f"{url}{first['link']['id']}/")
    assert api.get(url, {"works": "true"}).json()["results"] == [second["link"]]
    assert Client().get(second["url"]).status_code == 302


def test_a_link_starts_no_rematch_and_changes_no_catalogue(club, game, holder):
    club.play(game, Concede("p1"))
    assert holder.post(reverse("api-rematch", args=[game.uuid]), {}, "application/json").status_code == 403
    body = {"names": {}, "to_catalogue": True}
    assert holder.patch(reverse("api-game-kaps", args=[game.uuid]), body, "application/json").status_code == 403


def test_a_link_opens_nothing_but_its_game(club, holder, world):
    assert [name for name, *_, answer in answers(holder, world) if got_in(answer)] == []


def test_a_links_game_leads_nowhere_else_in_a_private_league(club, world):
    phone = Client()
    phone.get(links.issue(world.game.league, world.game, club.caller("organiser"))[1])
    opened = [each for each in answers(phone, world) if got_in(each[-1])]
    assert {"score", "live", "game"} <= {name for name, *_ in opened}
    assert [name for name, _, _, url, _ in opened if str(world.game.uuid) not in url] == []
    assert [name for name, rule, method, *_ in opened if rule.methods[method] not in ("player", "scorekeeper")] == []
    pages = [(name, answer.text) for name, *_, answer in opened if "text/html" in answer.get("Content-Type", "")]
    assert [(name, leads) for name, text in pages if (leads := re.findall(r'href="(/leagues/[^"]*)', text))] == []
