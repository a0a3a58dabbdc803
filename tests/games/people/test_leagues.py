import pytest

from games.engine.rules.options import Options
from games.engine.rules.rulebook import OPTIONS
from games.leagues.models import Account, League
from games.leagues.roles import Role

SETTINGS = {"name": "Milk Cap Club", "time_zone": "UTC"} | {option.name: str(option.default) for option in OPTIONS}


def test_a_new_owner_is_led_to_a_private_league_of_their_own(db, client):
    client.force_login(owner := Account.objects.create_superuser("owner"))
    assert "Getting started" in client.get("/").text
    response = client.post("/new-league/", {"name": " Café  Slammers ", "time_zone": "Europe/Paris"})
    league = League.objects.get()
    assert response.url == "/leagues/cafe-slammers/"
    assert (league.name, league.public, league.time_zone) == ("Café Slammers", False, "Europe/Paris")
    assert league.memberships.get(account=owner).role == Role.ORGANISER
    assert "Getting started" not in client.get("/").text


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"slug": "CLUB"}, "is not available"),
        ({"slug": "a/b"}, "The address needs"),
        ({"name": "牛奶盖"}, "The address needs"),
        ({"name": "\x01"}, "A name needs"),
        ({"time_zone": "../etc"}, "valid choice"),
    ],
)
def test_a_refused_league_names_the_cause_and_no_other_league(club, given, cause):
    page = club.client("outsider").post("/new-league/", {"name": "Mine", "time_zone": "UTC"} | given).text
    assert cause in page and club.league.name not in page
    assert League.objects.count() == 2


def test_settings_reach_new_games_only(club):
    old = club.start()
    chosen = {option.name: option.values[-1].value for option in OPTIONS}
    club.client("organiser").post("/leagues/club/manage/", SETTINGS | chosen | {"public": "on", "hide_live": "on"})
    club.league.refresh_from_db()
    assert club.league.public and club.league.hide_live
    assert club.start().options == Options(**chosen)
    old.refresh_from_db()
    assert old.options == Options()


def test_only_a_new_time_zone_is_announced(club, listen):
    heard = listen(lambda league: league.time_zone)
    for zone in ("UTC", "Asia/Tokyo", "Asia/Tokyo"):
        club.client("organiser").post("/leagues/club/manage/", SETTINGS | {"time_zone": zone})
    assert heard == ["Asia/Tokyo"]


def test_an_archived_league_is_read_only_until_it_is_brought_back(club):
    organiser = club.client("organiser")
    organiser.post("/leagues/club/manage/archive/")
    assert "bring it back" in organiser.post("/leagues/club/manage/", SETTINGS | {"name": "New"}).text
    organiser.post("/leagues/club/manage/unarchive/")
    organiser.post("/leagues/club/manage/", SETTINGS | {"name": "New"})
    club.league.refresh_from_db()
    assert (club.league.name, club.league.archived) == ("New", False)
