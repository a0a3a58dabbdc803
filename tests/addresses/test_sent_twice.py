"""Every form and call, sent twice, is carried out once."""

import io
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from django.db import OperationalError, connection
from django.http import HttpResponse
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from games.common.idempotency import requests
from games.common.idempotency.models import Answer
from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Penalty
from games.leagues.models import League, Membership
from games.store.log.models import Game
from replays.disputes.models import Comment
from replays.rulings.edits import InsertMove
from replays.rulings.models import DraftRuling
from slamopolis.erasure.erasing import erase
from tests.addresses.test_odd_input import PAGES, filled_in
from tests.addresses.walk import address, all_patterns, all_rules, each_address, rolled_back

RULES = all_rules()
# These give the browser a session, which an answer sent again would not. None can do its work a second time.
SIGNS_IN = {
    *("sign-in", "sign-out", "first-account", "reset-password", "change-password"),
    *("invitation", "table-code", "tonight-link"),
}
STORES_NOTHING = {"practice-session"}
NEW_GAME = {"format": "slamopolis/1", "tube_size": 30, "moves": []}
NEW_GAME["players"] = [{"id": "p1", "name": "Ada"}, {"id": "p2", "name": "Bo"}]


def test_every_page_that_takes_a_form_is_guarded():
    views = {each.name: each.callback for each in all_patterns() if not hasattr(each.callback, "cls")}
    unguarded = {name for name, view in views.items() if RULES[name].post and not hasattr(view, "once_per_form")}
    assert unguarded == SIGNS_IN | STORES_NOTHING


def writes(queries):
    return [each["sql"] for each in queries if str(each["sql"]).startswith(("INSERT", "UPDATE", "DELETE"))]


def send_each_form_twice(client, url):
    """Yields the addresses whose forms changed something."""
    for form in BeautifulSoup(client.get(url, follow=True).text, "html.parser").select("main form[method=post]"):
        path, token = urljoin(url, form.get("action", "")), form.select_one("[name=csrfmiddlewaretoken]")
        texts = {each["name"]: "Some text" for each in form.select("textarea[name]")}
        values = filled_in(form) | texts | {token["name"]: token["value"]}
        with rolled_back():
            first = client.post(path, values)
            if Answer.objects.exists():
                with CaptureQueriesContext(connection) as queries:
                    again = client.post(path, values)
                assert not writes(queries), path
                if again.status_code != 404:  # as after leaving the league
                    assert (again.content, again.get("Location")) == (first.content, first.get("Location")), path
                yield first.resolver_match.url_name


def test_no_form_writes_again_or_answers_differently(world):
    saved = set()
    for *_, url in each_address(world, PAGES):
        saved |= set(send_each_form_twice(world.club.client("owner"), url))
    assert saved >= {"scoring-links", "watch-links", "new-invitation", "tokens", "dispute", "new-league"}


@pytest.mark.parametrize("edits", [[], [InsertMove(Penalty("p1", 1))]], ids=["let it stand", "a penalty"])
def test_a_ruling_confirmed_twice_is_made_once(club, edits):
    game, referee = club.store(simulate(1, tube_size=20)), club.client("referee")
    if edits:
        DraftRuling(game=game, referee=club.accounts["referee"], version=game.version, actions=[edits]).save()
    path = reverse("ruling-preview" if edits else "ruling-stand", args=[game.uuid])
    values = filled_in(BeautifulSoup(referee.get(path).text, "html.parser").select_one("form:has([name=version])"))
    first, again = (send(referee, path, **values) for _ in range(2))
    assert again["Location"] == first["Location"]
    assert "sent twice, and saved once" in referee.get(again["Location"]).text
    assert Game.objects.get().version == game.version + 1


def test_a_comment_sent_twice_with_one_key_is_made_once(world):
    api, path = world.club.api("referee"), address("api-dispute-comments", RULES["api-dispute-comments"], world)
    before = Comment.objects.count()
    first, again = (api.post(path, {"text": "Hm"}, "application/json", headers={"Idempotency-Key": "k"}) for _ in "12")
    assert (again.json(), Comment.objects.count()) == (first.json(), before + 1)


def send(client, path, token="page one", **values):
    return client.post(path, values | {"csrfmiddlewaretoken": token})


def test_a_changed_form_or_a_new_page_is_a_new_request(club):
    organiser, path = club.client("organiser"), "/leagues/club/manage/watch-links/"
    for token, label in [("one", "Hall"), ("one", "Hall"), ("one", "Stage"), ("two", "Hall")]:
        send(organiser, path, token, label=label, hours=1)
    assert sorted(club.league.grants.values_list("label", flat=True)) == ["Hall", "Hall", "Stage"]


def test_another_photo_is_a_new_request_and_the_same_one_is_not(club):
    def photo(colour):
        Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
        file.name = "kap.png"
        file.seek(0)
        return file

    organiser, kap = club.client("organiser"), club.league.kaps.create(name="Brick", key="b", attack=1, defense=1)
    names = []
    for colour in ("red", "red", "blue"):
        values = {"name": "Brick", "attack": 1, "defense": 1, "kind": "character", "photo": photo(colour)}
        assert send(organiser, f"/leagues/club/kaps/{kap.pk}/", **values).status_code == 302
        kap.refresh_from_db()
        names.append(kap.photo)
    assert "" != names[0] == names[1] != names[2]


def test_whoever_has_lost_access_does_not_get_the_answer_again(club):
    referee, path = club.client("referee"), "/leagues/club/manage/tokens/"
    assert "slam_" in send(referee, path, role=1, label="Mine").text
    Membership.objects.filter(account=club.accounts["referee"]).delete()
    assert send(referee, path, role=1, label="Mine").status_code == 404


def call(client, path, body, key="k"):
    return client.post(f"/api/v1/leagues/club/{path}", body, "application/json", headers={"Idempotency-Key": key})


@pytest.mark.parametrize(
    ("path", "body", "change"),
    [
        ("games/", NEW_GAME, {"tube_size": 20}),
        ("games/start/", {"players": [{"name": "Ada"}, {"name": "Bo"}], "tube_size": 30}, {"tube_size": 20}),
        ("results/", {"players": [{"name": "A", "score": 1}, {"name": "B", "score": 2}]}, {"played_on": "2020-01-01"}),
        ("tokens/", {"role": "player"}, {"role": "referee"}),
        ("invitations/", {"role": "player"}, {"role": "referee"}),
        ("watch-links/", {}, {"hours": 1}),
    ],
)
def test_a_key_gives_the_first_answer_and_takes_no_other_body(club, path, body, change):
    api = club.api("organiser")
    first, again, other = call(api, path, body), call(api, path, body), call(api, path, body | change)
    assert (first.status_code, again.status_code, again.json()) == (201, 201, first.json())
    assert (other.status_code, other.json()["code"]) == (422, "key_reused")
    assert call(api, path, body, "new").json() != first.json()
    assert call(club.api("organiser"), path, body).json() != first.json(), "a key is its sender's own"


def test_a_refusal_does_not_use_the_key_up(club):
    api, twice = club.api(), NEW_GAME | {"players": [{"id": "p1", "name": "Ada"}, {"id": "p2", "name": "ADA"}]}
    assert [call(api, "games/", body).status_code for body in (twice, NEW_GAME)] == [422, 201]


def test_a_stored_answer_shows_no_secret_and_goes_with_an_erasure(club):
    api = club.api("organiser")
    secret = call(api, "tokens/", {"role": "player"}).json()["token"]
    assert secret.encode() not in bytes(Answer.objects.get().response)
    erase(club.league, call(api, "players/", {"name": "Ada"}).json()["id"])
    assert call(api, "players/", {"name": "Ada"}).json()["code"] == "already_done"
    assert not Answer.objects.exclude(response=None) and not club.league.players.filter(name="Ada")


def test_a_request_and_its_answer_are_stored_together_or_not_at_all(transactional_db, club, monkeypatch):
    def full_disk(*_, **__):
        raise OperationalError("database or disk is full")

    api = club.api()
    with monkeypatch.context() as patch:
        patch.setattr(Answer, "save", full_disk)
        assert call(api, "games/", NEW_GAME).status_code == 503
    assert not club.league.games.exists()
    assert call(api, "games/", NEW_GAME).status_code == 201


@pytest.mark.parametrize("one_process", [True, False])
def test_requests_that_race_make_one_game(transactional_db, club, monkeypatch, one_process):
    if not one_process:
        monkeypatch.setattr(requests, "_running", type("Unshared", (), {"setdefault": lambda _, name, lock: lock})())
    api = club.api()

    def create(key):
        try:
            return call(api, "games/", NEW_GAME, key).json()["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        ids = list(pool.map(create, "aaabbb"))
    assert len(set(ids[:3])) == len(set(ids[3:])) == 1
    assert (club.league.games.count(), club.league.players.count()) == (2, 2)


def test_others_can_write_until_a_form_s_first_write(transactional_db, club):
    def rename(name):
        League.objects.filter(pk=club.league.pk).update(name=name)

    @requests.once_per_form
    def view(request):
        assert League.objects.exists()
        with ThreadPoolExecutor() as pool:
            pool.submit(lambda: rename("Theirs") or connection.close()).result(10)
        rename(f"{League.objects.get(pk=club.league.pk).name} and mine")
        return HttpResponse()

    request = RequestFactory().post("/", {"csrfmiddlewaretoken": "one"})
    request.user = club.accounts["organiser"]
    view(request)
    assert League.objects.get(pk=club.league.pk).name == "Theirs and mine"
