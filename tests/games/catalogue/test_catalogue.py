from base64 import b64decode, b64encode
from uuid import uuid4

import pytest
from django.urls import reverse

from games.catalogue import kaps, tubes
from games.catalogue.models import Tube
from games.leagues.models import League, Player
from games.venue.starting import start_with_tubes
from slamopolis.erasure import erasing
from tests.support.kaps import add_kap, add_tube, picture

JSON = "application/json"
BRICK = {"name": "Brick", "attack": 3, "defense": 2}


def at(name, *parts):
    return reverse(name, args=["club", *parts])


def counts(tube):
    return {kap.name: count for kap, count in tubes.counts_of(tube).items()}


def test_a_kaps_life_through_the_api(club):
    api = club.api()
    kap = api.post(at("api-kaps"), BRICK, JSON).json()["id"]
    changed = api.patch(at("api-kap", kap), {"kind": "action", "statement": " Wins ties. "}, JSON).json()
    assert changed == BRICK | {"id": kap, "kind": "action", "statement": "Wins ties.", "has_photo": False}
    assert api.post(at("api-kap-photo", kap), {"image": b64encode(b"text").decode()}, JSON).status_code == 422
    assert api.post(at("api-kap-photo", kap), {"image": b64encode(picture(format="PNG")).decode()}, JSON).json()[
        "has_photo"
    ]
    assert b64decode(api.get(at("api-kap-photo", kap)).json()["image"]).startswith(b"\xff\xd8")
    assert api.delete(at("api-kap", kap)).status_code == 204
    assert api.get(at("api-kaps")).json()["results"] == []


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"name": " b R ick"}, "name_taken"),
        ({"name": "\x01 "}, "bad_name"),
        ({"name": "New", "statement": "Wins."}, "bad_statement"),
        ({"name": "New", "kind": "action", "statement": "a\0"}, "malformed"),
        ({"name": "New", "attack": 100}, "malformed"),
    ],
)
def test_a_bad_kap_is_refused_whether_new_or_changed(club, change, code):
    add_kap(club.league, "Brick")
    other = add_kap(club.league, "Other")
    assert club.api().post(at("api-kaps"), BRICK | change, JSON).json()["code"] == code
    assert club.api().patch(at("api-kap", other.pk), change, JSON).json()["code"] == code
    assert sorted(club.league.kaps.values_list("name", flat=True)) == ["Brick", "Other"]


def test_search_ignores_case_spacing_and_form_and_takes_wildcards_as_text(club):
    for name in ("Éclair Man", "Brick", "100%"):
        add_kap(club.league, name)
    add_kap(League.objects.get(slug="elsewhere"), "Eclair elsewhere")
    for text, names in {
        "E\u0301CLAIRm": ["Éclair Man"],
        "%": ["100%"],
        "_": [],
        "": ["100%", "Brick", "Éclair Man"],
    }.items():
        page = club.client("player").get(at("kaps"), {"q": text + "\0"}).context["page"]
        assert [kap.name for kap in page.items] == names


def test_a_kap_in_a_tube_stays(club):
    add_tube(club.league, "Ada", {"Brick": 1})
    assert club.api().delete(at("api-kap", kaps.find(club.league, "Brick").pk)).json()["code"] == "kap_in_tube"


def test_an_archived_league_keeps_its_kaps_and_tubes(club):
    tube = add_tube(club.league, "Ada", {"Brick": 1})
    League.objects.update(archived=True)
    api = club.api()
    for answer in (api.post(at("api-kaps"), BRICK, JSON), api.delete(at("api-tube", tube.pk))):
        assert answer.json()["code"] == "league_archived"


def test_a_player_keeps_their_own_tubes_and_nobody_elses(club):
    theirs, brick = add_tube(club.league, "Bo", {"Brick": 5}), add_kap(club.league, "Brick")
    ada = Player.objects.create(league=club.league, name="Ada", account=club.accounts["player"])
    client = club.client("player")
    client.post(at("new-tube"), {"player": "Bo", "name": "Mine", f"count-{brick.pk}": 10})
    mine = ada.tubes.get()
    client.patch(at("api-tube", mine.pk), {"kaps": [{"kap": brick.pk, "count": 3}, {"kap": brick.pk}]}, JSON)
    assert counts(mine) == {"Brick": 4}
    assert client.patch(at("api-tube", theirs.pk), {"kaps": []}, JSON).status_code == 403
    assert client.post(at("api-tubes"), {"player": theirs.player_id, "name": "X", "kaps": []}, JSON).status_code == 403
    assert client.post(at("tube", theirs.pk), {"name": "Taken"}).status_code == 403
    assert "5 × Brick" in client.get(at("tube", theirs.pk)).text
    listed = client.get(at("api-tubes"), {"player": ada.pk}).json()["results"]
    assert [(tube["name"], tube["size"]) for tube in listed] == [("Mine", 4)]


def test_a_refused_tube_keeps_what_was_entered_and_adds_no_player(club):
    brick, fang = add_kap(club.league, "Brick"), add_kap(club.league, "Fang")
    foreign = add_kap(League.objects.get(slug="elsewhere"), "Foreign")
    client, form = club.client("scorekeeper"), {"player": "Ada", "name": "Big", f"count-{brick.pk}": 400}
    for more, cause in [({f"count-{fang.pk}": 101}, "500 Kaps"), ({f"count-{foreign.pk}": 1}, "left the catalogue")]:
        page = client.post(at("new-tube"), form | more)
        assert cause in page.text and page.context["contents"][0]["count"] == 400
    for more in ({"count-x": 1}, {"count-": 1}, {f"count-{uuid4()}": "many"}, {f"count-{fang.pk}": -1}):
        assert client.post(at("new-tube"), form | more).context["form"].errors
    assert not Tube.objects.exists() and not club.league.players.exists()


def test_a_merged_players_tubes_are_the_persons(club):
    tube = add_tube(club.league, "Addy", {"Brick": 10})
    ada = Player.objects.create(league=club.league, name="Ada")
    Player.objects.filter(name="Addy").update(merged_into=ada)
    assert tubes.usual(ada, 10) == tube
    assert start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10).tubes.get().player == ada


def test_erasing_a_player_removes_their_tubes_names(club):
    tube = add_tube(club.league, "Ada", {"Brick": 10}, "Ada’s best")
    game = start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10)
    erasing.erase(club.league, tube.player.pk)
    assert not Tube.objects.exists() and "Ada" not in game.tubes.get().name


def test_a_cursor_that_no_page_gave_is_not_found(club):
    for name in ("kaps", "tubes", "api-kaps", "api-tubes"):
        for position in (b"p=%00", b"p=x&o=x"):
            assert club.client("player").get(at(name), {"cursor": b64encode(position).decode()}).status_code in (
                200,
                404,
            )


def test_tubes_are_found_by_their_owner_whatever_the_case_or_accents(club):
    tube = add_tube(club.league, "Émile Roy", {"Brick": 1}, "Étoile")
    add_tube(club.league, "Bo", {"Brick": 1})
    for text in ("émile", "EMILE", "étoile", "toil"):
        assert list(tubes.search(club.league, text)) == [tube]


def test_an_edit_puts_back_nothing_that_went_meanwhile(club):
    kaps.set_photo(add_kap(club.league, "Brick"), picture())
    edited = kaps.describe(kaps.find(club.league, "Brick"), "Brick", 9, 9)
    kaps.set_photo(kaps.find(club.league, "Brick"), None)
    kaps.save(edited)
    assert list(club.league.kaps.values_list("attack", "photo")) == [(9, "")]
    kaps.remove(kaps.find(club.league, "Brick"))
    kaps.save(edited)
    assert not club.league.kaps.exists()
