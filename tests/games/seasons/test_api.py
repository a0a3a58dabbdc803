"""A season run through the API alone."""

import pytest
from django.test import Client

from games.store.log.models import Game
from tests.games.seasons.organiser import NAMES

LEAGUE = "/api/v1/leagues/club"
SPRING = {"name": "Spring", "starts_on": "2025-03-04", "format": "round_robin"}


def test_a_season_from_its_creation_to_its_king(call):
    season = "/seasons/" + call("post", "/seasons/", SPRING | {"players": NAMES[:3], "win_points": 1.5})["id"]
    call("post", f"{season}/entrants/", {"players": ["Di", "ada"]})
    ids = {each["name"]: each["player"] for each in call("get", f"{season}/entrants/")["results"]}
    call("patch", f"{season}/entrants/", {"players": [ids["Di"]]})
    assert [each["name"] for each in call("get", f"{season}/entrants/")["results"]] == ["Di", "Ada", "Bo", "Cy"]
    assert len(call("post", f"{season}/rounds/", {})) == 3
    call("patch", f"{season}/rounds/3/", {"night": "2025-04-01"})
    assert call("get", f"{season}/rounds/?night=2025-04-01")["results"] == [{"number": 3, "night": "2025-04-01"}]

    page = call("get", f"{season}/fixtures/?limit=4")
    fixtures = page["results"] + call("get", page["next"])["results"]
    assert [(each["round"], each["table"]) for each in fixtures] == [(r, t) for r in (1, 2, 3) for t in (1, 2)]
    for fixture in call("get", f"{season}/fixtures/?player={ids['Bo']}")["results"]:
        lines = [{"name": each["name"], "score": 9 if each["name"] == "Bo" else 4} for each in fixture["players"]]
        call("post", f"/fixtures/{fixture['id']}/result/", {"players": lines}, 201)
    call("patch", f"{season}/entrants/{ids['Cy']}/", {"withdrawn": True})
    assert call("post", f"{season}/end/")["over"]

    table = call("get", f"{season}/standings/?limit=1")
    top = table["results"][0]
    assert (table["kings"], top["points"], top["kap_difference"], top["decided_by"]) == ([ids["Bo"]], 4.5, 15, "points")
    assert call("get", table["next"])["results"][0]["rank"] == 2
    assert len(call("get", f"{season}/standings/history/")) == 3
    assert call("get", "/seasons/?kind=swiss")["results"] == []
    assert not call("delete", f"{season}/end/")["over"]
    call("delete", f"{season}/")
    assert (call("get", "/seasons/")["results"], Game.objects.count()) == ([], 3)


def test_a_fixtures_game_through_the_api(call):
    season = "/seasons/" + call("post", "/seasons/", SPRING | {"format": "swiss", "players": NAMES[:2]})["id"]
    call("post", f"{season}/rounds/", {})
    (code,) = call("post", f"{season}/rounds/1/codes/")
    assert Client().get(code["url"]).status_code == 200
    fixture = f"/fixtures/{code['fixture']}"
    game = call("post", f"{fixture}/start/", {})
    assert call("post", f"{fixture}/start/", {}) == game
    ada = call("delete", f"{fixture}/game/")["players"][0]["player"]
    assert call("patch", f"{fixture}/", {"player": ada})["state"] == "walkover"
    call("patch", f"{fixture}/", {"player": ada, "absent": False})
    assert call("post", f"{fixture}/game/", {"game": game["id"]})["state"] == "playing"


def test_a_result_sent_again_with_its_key_is_stored_once(call):
    body = {"players": [{"name": "Ada", "rank": 1}, {"name": "Bo", "rank": 1}], "played_on": "2025-03-04"}
    key = {"Idempotency-Key": "k"}
    assert call("post", "/results/", body, **key) == call("post", "/results/", body, **key)
    assert [seat.rank for seat in Game.objects.get().seats.all()] == [1, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "Taken"}, "already has a season"),
        ({"name": "\x01 "}, "blank"),
        ({"starts_on": "0001-01-01"}, "starts_on"),
        ({"ends_on": "9999-12-31"}, "ends_on"),
        ({"ends_on": "2025-03-03"}, "before it starts"),
        ({"win_points": 0.25}, "decimal place"),
        ({"tie_breaks": ["wins", "wins"]}, "only once"),
        ({"format": "swiss"}, "after the draw"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(call, change, cause):
    call("post", "/seasons/", SPRING | {"name": "Taken"})
    made = call("post", "/seasons/", SPRING | {"players": NAMES[:2]})
    call("post", f"/seasons/{made['id']}/rounds/", {})
    assert cause in call("patch", f"/seasons/{made['id']}/", change, 422)["message"]
    assert call("get", f"/seasons/{made['id']}/") == made


@pytest.mark.parametrize("number", [0, 9, 10**30])
def test_a_round_that_does_not_exist_is_not_found(call, organiser, number):
    season = organiser.schedule("swiss", 2)
    call("delete", f"/seasons/{season.pk}/rounds/{number}/", status=404)
    call("post", f"/seasons/{season.pk}/rounds/{number}/codes/", status=404)
    assert season.rounds.count() == 1


def test_an_archived_league_and_another_leagues_organiser_change_nothing(call, organiser):
    season, outsider = organiser.schedule("swiss", 2), organiser.club.client("outsider")
    for path in (f"seasons/{season.pk}/", f"fixtures/{organiser.match('Ada', 'Bo').fixture.pk}/"):
        assert outsider.get(f"/api/v1/leagues/elsewhere/{path}").status_code == 404
    organiser.league.archived = True
    organiser.league.save()
    call("delete", f"/seasons/{season.pk}/", status=403)
    call("post", f"/seasons/{season.pk}/end/", status=403)
