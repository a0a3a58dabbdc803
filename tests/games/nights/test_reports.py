import random

import pytest

from games.nights.reports import reporting
from games.people import merging
from games.seasons import drawing
from games.seasons.schedule import State, match_of
from tests.support.passes import Phone, season_tonight


@pytest.fixture
def organiser(club):
    return season_tonight(club)


@pytest.fixture
def fixture(organiser):
    return organiser.match("Ada", "Bo").fixture


@pytest.fixture
def phones(club, organiser):
    return Phone(club, "Ada"), Phone(club, "Bo")


def table_url(fixture):
    return f"/leagues/club/reports/{fixture.pk}/"


def test_reports_that_agree_count_at_once(club, organiser, fixture, phones):
    ada, bo = phones
    assert ada.report(fixture, Ada=12, Bo=9).json()["state"] == "reported"
    assert not club.league.games.exists() and "Ada says" in bo.page() and "Waiting for Bo" in ada.page()
    game = bo.report(fixture, Ada=12, Bo=9).json()["game"]
    assert organiser.points() == [("Ada", 3), ("Bo", 0)]
    assert "Bo’s pass" in club.client("player").get(f"/games/{game}/audit/").text
    assert bo.report(fixture, Ada=12, Bo=9).json()["code"] == "fixture_not_ready" and club.league.games.count() == 1


def test_saying_it_twice_is_not_agreement(club, fixture, phones):
    for _ in "12":
        phones[0].report(fixture, Ada=12, Bo=9)
    assert len(reporting.state_of(fixture).reports) == 1 and not club.league.games.exists()


def test_reports_that_differ_count_for_nothing_until_the_referee_chooses(club, organiser, fixture, phones):
    ada, bo = phones
    ada.report(fixture, Ada=12, Bo=9)
    assert bo.report(fixture, Ada=9, Bo=12).json()["state"] == "conflict"
    assert "the referee will decide" in ada.page() and not organiser.standings().has_results
    assert ada.call("post", "api-my-start", fixture.pk).json()["code"] == "reported"
    referee = club.client("referee")
    assert "1 table waiting for the referee" in referee.get("/leagues/club/").text
    assert referee.get(table_url(fixture)).text.count("With their pass") == 2
    referee.post(table_url(fixture), {ada.player.pk.hex: 9, bo.player.pk.hex: 12})
    assert organiser.points() == [("Bo", 3), ("Ada", 0)] and not reporting.waiting(club.league)


def test_a_referee_does_not_settle_their_own_table(club, fixture, phones):
    club.league.players.filter(name="Ada").update(account=club.accounts["referee"])
    answer = club.client("referee").post(
        f"/api/v1{table_url(fixture)}", phones[0].score(Ada=9, Bo=1), "application/json"
    )
    assert answer.json()["code"] == "own_game"


def test_whoever_gave_up_is_last(organiser, fixture, phones):
    for phone in phones:
        phone.report(fixture, Ada=12, Bo=9, gave_up="Ada")
    assert organiser.points() == [("Bo", 3), ("Ada", 0)]


@pytest.mark.parametrize("score", [{"Ada": 1}, {"Ada": 1, "Cy": 2}, {"Ada": -1, "Bo": 2}, {"Ada": 2001, "Bo": 2}])
def test_a_bad_report_is_refused_and_loses_nothing(club, fixture, phones, score):
    club.league.players.create(name="Cy")
    phones[0].report(fixture, Ada=12, Bo=9)
    assert phones[0].report(fixture, **score).status_code in (400, 422)
    assert reporting.state_of(fixture).reports[0].score.kaps[phones[0].player.pk] == 12


def test_a_pass_does_nothing_at_another_table(club):
    organiser, ada = season_tonight(club, 4), Phone(club, "Ada")
    other = next(names for names in organiser.tables(1) if "Ada" not in names)
    fixture = organiser.match(*other).fixture
    Phone(club, other[0]).call("post", "api-my-call", fixture.pk)
    tried = [ada.report(fixture, **dict.fromkeys(other, 1))]
    tried += [ada.call("post", name, fixture.pk) for name in ("api-my-start", "api-my-call")]
    assert [each.status_code for each in tried] == [404] * 3
    assert ada.call("delete", "api-my-call", fixture.pk).status_code == 403


def test_a_report_does_not_come_back_after_the_game_that_overtook_it_is_voided(organiser, fixture, phones):
    ada, bo = phones
    ada.report(fixture, Ada=12, Bo=9)
    organiser.void(organiser.record(Ada=1, Bo=2))
    assert bo.report(fixture, Ada=12, Bo=9).json()["game"] is None
    assert ada.report(fixture, Ada=12, Bo=9).json()["game"]


def test_a_report_survives_a_merge_and_goes_with_its_draw(club, organiser, fixture, phones):
    ada, bo = phones
    ada.report(fixture, Ada=12, Bo=9)
    merging.merge(club.league, ada.player.pk, club.league.players.create(name="Ada L").pk)
    assert "Ada L says" in bo.page()
    drawing.take_back(organiser.season, organiser.caller, 1)
    assert not reporting.waiting(club.league)


def test_a_call_stays_until_the_referee_or_the_caller_ends_it(club, fixture, phones):
    ada, bo = phones
    assert "The referee has been called" in ada.press("call-referee", fixture.pk).text
    since = reporting.state_of(fixture).calling
    bo.press("call-referee", fixture.pk)
    bo.press("call-referee", fixture.pk, end="")
    assert reporting.state_of(fixture).calling == since
    ada.press("call-referee", fixture.pk, end="")
    assert not reporting.waiting(club.league)
    bo.press("call-referee", fixture.pk)
    assert club.api("referee").get("/api/v1/leagues/club/reports/").json()[0]["calling_since"]
    club.client("referee").post(f"{table_url(fixture)}call/")
    assert not reporting.waiting(club.league)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_has_a_result_just_when_all_its_players_last_said_the_same(club, seed):
    rng, names = random.Random(seed), ["Ada", "Bo", "Cy"]
    fixture = season_tonight(club, 3, "swiss", table_size=3, swiss_rounds=1).match(*names).fixture
    phones, said = [Phone(club, name) for name in names], {}
    while len(said) < 3 or len(set(said.values())) > 1:
        assert match_of(fixture).state == State.READY
        phone = rng.choice(phones)
        if rng.random() < 0.15:
            phone.call("delete", "api-my-report", fixture.pk)
            said.pop(phone, None)
        else:
            said[phone] = rng.choice([5, 5, 8])
            phone.report(fixture, Ada=said[phone], Bo=6, Cy=6)
    assert {seat.name: seat.circle for seat in club.league.games.get().seats.all()} == {
        "Ada": said[phone],
        "Bo": 6,
        "Cy": 6,
    }
