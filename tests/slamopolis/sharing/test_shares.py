import logging
import re
from datetime import UTC, datetime
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.bots.simulate import simulate
from games.leagues.roles import Role
from slamopolis.logs import HideSecrets
from slamopolis.sharing import shares
from tests.addresses.walk import all_patterns
from tests.games.seasons.organiser import START
from tests.slamopolis.sharing.support import change, share
from tests.support.cast import new_token

EMBED = {"shared-embed", "shared-embed-picture"}
OPENS = {
    **dict.fromkeys(("standings", "fixtures", "bracket"), EMBED),
    "replay": EMBED | {"shared-embed-frames", "shared-embed-outline"},
    "recap": {"shared-recap", "shared-recap-picture"},
    **dict.fromkeys(("calendar", "player_calendar"), frozenset({"shared-calendar"})),
}
WITH_A_SECRET = [each.name for each in all_patterns() if list(each.pattern.converters) == ["secret"]]


@pytest.fixture
def keys(club, organiser):
    """One thing of each kind, in which Ada Lovelace plays."""
    game = club.store(simulate(1, tube_size=10, played_at=datetime(2025, 3, 4, 18, tzinfo=UTC)))
    ada = game.seats.first().player
    ada.name = "Ada Lovelace"
    ada.save()
    today = datetime.now(UTC).date()
    season = organiser.schedule("knockout", ["Ada Lovelace", "Bo", "Cy"], starts_on=today).pk
    things = {"replay": game.uuid, "recap": START, "calendar": "", "player_calendar": ada.pk}
    return dict.fromkeys(("standings", "fixtures", "bracket"), season) | things


def secret_of(made):
    return made["path"].split("/")[3]


def opened_by(secret):
    return {name for name in WITH_A_SECRET if Client().get(reverse(name, args=[secret])).status_code == 200}


def test_each_grant_opens_its_one_thing_with_short_names_until_it_is_revoked(club, keys):
    made = {kind: share(club, kind, key) for kind, key in keys.items()}
    for kind, each in made.items():
        assert share(club, kind, keys[kind]) == each
        assert opened_by(secret_of(each)) == OPENS[kind], kind
        for name in OPENS[kind] - {"shared-embed-picture", "shared-recap-picture"}:
            answer = club.client("organiser").get(reverse(name, args=[secret_of(each)]))
            assert "Ada L." in answer.text and "Lovelace" not in answer.text, name
            assert "no-cache" in answer["Cache-Control"] and answer["Referrer-Policy"] == "strict-origin"
        assert Client().post(each["path"]).status_code == 405
        assert (
            Client(headers={"Authorization": f"Token {secret_of(each)}"}).get("/api/v1/leagues/club/").status_code
            == 401
        )
        assert club.api("organiser").delete(f"/api/v1/leagues/club/shares/{each['id']}/").status_code == 204
        assert not opened_by(secret_of(each))
        assert share(club, kind, keys[kind])["url"] != each["url"]


def test_no_other_grant_opens_a_shared_thing(club):
    watch = grants.issue(
        Grant(scope=Scope.WATCH_LINK, league=club.league, subject="calendar "), club.caller("organiser")
    )
    for secret in (watch, new_token(club.league, Role.ORGANISER)):
        assert Client().get(reverse("shared-calendar", args=[secret])).status_code == 404


def test_a_secret_is_neither_stored_nor_logged_nor_listed(club, keys):
    for kind, key in keys.items():
        made = share(club, kind, key)
        line = logging.makeLogRecord({"msg": f"Internal Server Error: {made['path']}"})
        HideSecrets().filter(line)
        listed = club.api("organiser").get("/api/v1/leagues/club/shares/").text
        assert made["id"] in listed
        assert secret_of(made) not in f"{line.getMessage()} {list(Grant.objects.values())} {listed}"


def test_an_embed_ignores_who_is_looking(club, keys):
    paths = [f"/embed/{kind}/{keys[kind]}/" for kind in ("standings", "fixtures", "bracket", "replay")]
    organiser = club.client("organiser")
    assert {organiser.get(path).status_code for path in paths} == {404}
    change(club.league, public=True)
    for path in paths:
        own, strangers = organiser.get(path), Client().get(path)
        assert (own.status_code, own.content) == (200, strangers.content)
        assert "Cookie" not in own.get("Vary", "") and not own.cookies and "<form" not in own.text
    assert f'src="http://testserver{paths[0]}"' in share(club, "standings", keys["standings"])["html"]
    assert not club.league.grants.exists()
    assert Client().get(f"/embed/player_calendar/{keys['standings']}/").status_code == 404
    change(club.league, archived=True)
    assert {organiser.get(path).status_code for path in paths} == {404}


def test_a_game_in_play_stays_hidden_where_the_league_hides_them(club):
    path = share(club, "replay", club.start().uuid)["path"]
    assert Client().get(path).status_code == 200
    change(club.league, hide_live=True)
    assert {Client().get(path + part).status_code for part in ("", "frames/", "outline/", "picture.png")} == {404}


def preview(path):
    tags = re.findall(r'<meta property="og:(\w+)" content="([^"]*)"', Client().get(path).text)
    found = {name: unescape(content) for name, content in tags}
    picture = Client().get(urlsplit(found["image"]).path)
    assert found["image"].startswith("http://testserver/") and picture.content.startswith(b"\x89PNG")
    return found["title"], picture.content


def test_a_link_previews_with_the_result_as_it_now_stands(club, organiser):
    season = organiser.create("open")
    game = organiser.friendly(**{"Ada Lovelace": 9, '"><b>': 2})
    path = share(club, "replay", game.uuid)["path"]
    title, picture = preview(path)
    assert title == 'Ada L. 9, "><b> 2'
    assert preview(share(club, "recap", START)["path"])[0] == "Recap of Tuesday 4 March 2025"
    change(club.league, public=True)
    assert preview(game.get_absolute_url()) == (title, picture)
    assert preview(season.get_absolute_url())[0] == "Standings: Spring"
    assert preview(f"/leagues/club/recaps/{START}/")[0] == "Recap of Tuesday 4 March 2025"
    organiser.correct(game, 1, 2)
    assert preview(path)[0] == '"><b> 2, Ada L. 1' and preview(path)[1] != picture
    organiser.void(game)
    assert preview(path)[0] == 'Ada L. v "><b>'


def test_links_end_with_their_thing_their_player_and_their_issuers_role(club, keys, organiser):
    made = {kind: share(club, kind, key)["path"] for kind, key in keys.items()}
    client = club.client("organiser")

    def working():
        assert client.get("/leagues/club/manage/share/").status_code == 200
        return {kind for kind, path in made.items() if Client().get(path).status_code == 200}

    change(club.league, archived=True)
    assert not working()
    change(club.league, archived=False)
    assert working() == set(keys)
    club.league.night_times.create(starts="18:00", ends="20:00", place="At Ada Lovelace's")
    erased = client.post(reverse("erase-player", args=["club", keys["player_calendar"]]), {"name": "Ada Lovelace"})
    assert erased.status_code == 302
    assert working() == set(keys) - {"player_calendar"}
    assert "Ada" not in "".join(Client().get(path).text for path in made.values())
    client.post(reverse("season-delete", args=["club", keys["standings"]]))
    assert working() == {"replay", "recap", "calendar"}
    grants.revoke(club.league.grants.filter(issued_by=club.accounts["organiser"]))
    assert not working()


def test_what_is_not_there_or_is_too_much_is_refused(club, keys, monkeypatch):
    api = club.api("organiser")

    def status(kind, key):
        return api.post("/api/v1/leagues/club/shares/", {"kind": kind, "key": str(key)}, "application/json").status_code

    assert {status("replay", keys["standings"]), status("recap", "2025-03-05"), status("standings", "x")} == {404}
    monkeypatch.setattr(shares, "MAX_SHARES", 1)
    assert [status("calendar", ""), status("calendar", "other"), status("recap", START)] == [201, 201, 422]
