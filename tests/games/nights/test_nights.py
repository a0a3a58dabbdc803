from datetime import timedelta
from functools import partial
from itertools import combinations

import pytest
from django.urls import reverse
from django.utils import timezone

from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.moves import Concede
from games.nights import attendance, hall, running, timing
from games.nights.models import Night
from games.people.merging import merge
from games.seasons import organising, playoffs, section
from games.seasons.playoffs import Plan
from games.seasons.schedule import State, rounds_of
from games.store.projector import table_cache
from games.venue import clocks
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import NAMES, Organiser, pairs
from tests.support.jobs import run_jobs, skip_ahead
from tests.support.passes import Phone

NIGHT = "/api/v1/leagues/club/night/"


@pytest.fixture
def evening(club):
    return partial(Evening, Organiser(club))


def under_way(evening, format, players, here=None, **options):
    night = evening(format, players, **options)
    night.come(*NAMES[: here or players])
    night.next()
    return night


def test_a_swiss_is_drawn_from_who_is_here_and_the_absent_miss_only_that_round(evening):
    night = under_way(evening, "swiss", 6, here=4)
    assert night.seating() == {1: ["Ada", "Cy"], 2: ["Bo", "Di"]}
    night.play_round()
    assert night.outcomes()["Ed"] == night.outcomes()["Flo"] == {"forfeit": 1}
    # Staying away never beats playing and losing.
    assert [name for name, _ in night.organiser.points()][-2:] in (["Ed", "Flo"], ["Flo", "Ed"])
    night.come("Ed", "Flo")
    assert night.seating() == {}
    night.next()
    assert sorted(name for table in night.seating().values() for name in table) == NAMES[:6]
    assert {each.night for each in rounds_of(night.organiser.season)} == {night.organiser.season.today}


def test_a_swiss_round_drawn_ahead_is_drawn_again_only_if_others_came(evening):
    night = evening("swiss", 4)
    night.organiser.draw()
    drawn = night.organiser.match("Ada", "Cy").fixture
    night.come(*NAMES[:4])
    night.next()
    assert night.table("Ada").match.fixture == drawn
    running.take_back(night.night, night.caller, 1)
    night.organiser.draw()
    night.leave("Cy", "Di")
    night.next()
    assert night.seating() == {1: ["Ada", "Bo"]}


def test_a_latecomer_takes_the_bye_or_plays_the_next_latecomer(evening):
    night = under_way(evening, "swiss", 6, here=3)
    night.come("Di")
    assert night.seating()[2] == ["Cy", "Di"]
    night.come("Ed")
    assert night.table("Ed").match.missed
    night.add("Newcomer")
    assert ["Ed", "Newcomer"] in night.seating().values()
    night.leave("Di")
    assert night.table("Cy").match.state == State.BYE


def test_nobody_is_seated_against_a_bye_who_has_gone_home(evening):
    night = under_way(evening, "swiss", 3)
    night.leave("Cy")
    night.add("Di")
    night.play_round()
    assert night.outcomes()["Cy"] == {"bye": 1} and night.outcomes()["Di"] == {}


@pytest.mark.parametrize("format", ["swiss", "round_robin", "double_round_robin", "knockout"])
def test_an_early_leaver_misses_one_game_and_their_return_undoes_it(evening, format):
    night = under_way(evening, format, 4)
    stays, goes = night.seating()[1]
    night.finish(night.seating()[2][0])
    night.leave(goes)
    assert night.outcomes()[stays] == {"walkover": 1} and night.outcomes()[goes] == {"forfeit": 1}
    assert night.step().action == "call_round"
    night.come(goes)
    assert night.seating() == {1: [stays, goes]} and night.outcomes()[goes] == {}


def test_leaving_takes_away_no_game_that_is_begun_or_reported(evening, club):
    night = under_way(evening, "swiss", 4)
    night.start("Ada")
    Phone(club, "Bo").report(night.table("Bo").match.fixture, Bo=9, Di=3)
    night.leave("Ada", "Bo")
    assert [each.state for each in night.state().tables] == ["in_play", "reported"]
    Phone(club, "Di").report(night.table("Di").match.fixture, Bo=9, Di=3)
    assert night.outcomes()["Bo"] == {"win": 1}


def test_a_round_robin_gives_walkovers_in_the_called_round_alone(evening):
    night = under_way(evening, "round_robin", 4, here=3)
    opponent = next(each.person.name for each in night.table("Di").match.present)
    night.play_round()
    night.come("Di")
    assert night.seating() == {} and night.outcomes()[opponent] == {"walkover": 1}
    assert {match.state for each in rounds_of(night.organiser.season)[1:] for match in each.matches} == {State.READY}


def test_a_round_robin_is_not_used_up_in_walkovers(evening):
    night = under_way(evening, "round_robin", 6, here=2)
    assert night.seating() == {min(night.seating()): ["Ada", "Bo"]}
    night.play_round()
    assert night.step().action == "close"
    assert sum(each.complete for each in rounds_of(night.organiser.season)) == 1


def test_a_newcomer_moves_nobody_who_is_seated_though_no_game_is_stored(evening):
    night = under_way(evening, "round_robin", 4)
    before = night.seating(), night.table("Ada").match.fixture
    night.add("Ed")
    assert (night.seating(), night.table("Ada").match.fixture) == before
    met = pairs(night.organiser.season)
    assert {frozenset(pair): 1 for pair in combinations(NAMES[:5], 2)} == met


def test_a_knockout_is_drawn_without_the_absent_who_may_still_take_a_bye(evening):
    night = under_way(evening, "knockout", 5, here=3)
    assert list(night.seating().values()) == [["Bo", "Cy"]]
    night.add("Di")
    assert sorted(night.seating().values()) == [["Ada", "Di"], ["Bo", "Cy"]]
    with pytest.raises(Rejected, match="bye"):
        night.add("Ed")
    night.play_round()
    assert night.step().label == "Start the final"
    night.next()
    night.play_round()
    night.next()
    assert night.organiser.kings() == ["Ada"] and night.step().hint == "King of Kaps: Ada."


def test_a_season_with_no_players_takes_whoever_is_here_and_another_only_its_own(evening, club):
    night = evening("swiss", 0)
    for name in ("Ada", "Bo"):
        night.add(name)
    night.next()
    club.league.players.create(name="Visitor")
    night.come("Visitor")
    night.play_round()
    night.next()
    assert night.seating() == {1: ["Ada", "Bo"]} and not night.state().players[-1].entered


def test_the_queue_is_called_as_tables_come_free(evening, club):
    night = under_way(evening, "swiss", 8, tables=2)
    assert [night.table(name).place_in_queue for name in NAMES[:4]] == [None, None, 1, 2]
    with pytest.raises(Rejected, match="Wait for a table"):
        hall.require_table(night.table("Cy").match.fixture)
    club.play(night.start("Bo"), Concede("p2"))
    assert night.seating() == {1: ["Ada", "Ed"], 2: ["Cy", "Gus"]} and night.table("Di").place_in_queue == 1
    assert night.table("Cy").match.where == "Table 2" and night.table("Di").match.where == "Waits for a table"
    running.change(night.night, night.caller, 1, None)
    night.finish("Ada")
    assert night.seating() == {2: ["Cy", "Gus"]}
    running.change(night.night, night.caller, None, None)
    assert len(night.seating()) == 2


def test_a_voided_game_waits_for_a_table_again(evening):
    night = under_way(evening, "swiss", 4, tables=1)
    night.organiser.void(night.finish("Ada"))
    assert night.seating() == {1: ["Bo", "Di"]} and night.table("Ada").place_in_queue == 1


def test_one_clock_starts_pauses_and_extends_every_table(evening, club, monkeypatch):
    night = under_way(evening, "swiss", 8, tables=3, minutes=20)

    def minutes_left():
        return [round(each.clock.seconds_left / 60) for each in night.state().tables if each.clock]

    early = night.start("Ada")
    assert night.step().action == "start_clock" and not clocks.of(early).ends_at
    night.next()
    skip_ahead(monkeypatch, 5 * 60)
    late = night.start("Bo")
    assert minutes_left() == [15, 15, 15]
    timing.run(night.night, club.caller("referee"), False)
    skip_ahead(monkeypatch, 10 * 60)
    assert timing.extend(night.night, night.caller, 5) == 0
    assert minutes_left() == [20, 20, 20]
    night.next()
    skip_ahead(monkeypatch, 12 * 60)
    night.finish("Cy")
    assert minutes_left() == [8, 8, 20] and round(night.state().clock.seconds_left / 60) == 8
    skip_ahead(monkeypatch, 9 * 60)
    run_jobs(clocks.call_time)
    for game in (early, late):
        game.refresh_from_db()
        assert table_cache.peek(game).time_called
    assert timing.extend(night.night, night.caller, 5) == 2
    assert minutes_left()[-1] == 16


def test_each_round_has_a_fresh_clock(evening, monkeypatch):
    night = under_way(evening, "swiss", 4, minutes=20)
    night.next()
    skip_ahead(monkeypatch, 300)
    night.play_round()
    night.next()
    assert night.state().clock == clocks.ClockFace(20, 1200, False)


def test_each_tables_state_and_the_table_that_needs_the_referee(evening, club):
    night = under_way(evening, "swiss", 8)
    fixture, versions = {name: night.table(name).match.fixture for name in NAMES[:4]}, {night.state().version}
    ada, bo, flo, cy = (Phone(club, name) for name in ("Ada", "Bo", "Flo", "Cy"))
    for act in (
        lambda: ada.report(fixture["Ada"], Ada=5, Ed=1),
        lambda: bo.report(fixture["Bo"], Bo=5, Flo=1),
        lambda: flo.report(fixture["Bo"], Bo=1, Flo=5),
        lambda: cy.call("post", "api-my-call", fixture["Cy"].pk),
    ):
        act()
        versions.add(night.state().version)
    assert len(versions) == 5
    assert [each.state for each in night.state().tables] == ["reported", "conflict", "calling", "not_started"]
    assert (night.step().label, night.step().fixture) == ("Go to table 2", fixture["Bo"].pk)


def test_a_casual_night_pairs_whoever_is_free_and_has_not_met(evening, club):
    year = Organiser(club)
    year.create("open", name="The year")
    night = under_way(evening, "casual", 5, tables=2)
    for _ in range(10):
        night.finish(night.seating()[min(night.seating())][0])
        if night.step().action == "pair":
            night.next()
    assert set(pairs(night.organiser.season).values()) == {1} and night.step().action == "pair_again"
    assert year.standings().count.games == 10
    night.next()
    night.leave(goes := night.seating()[1][0])
    assert "forfeit" not in night.outcomes()[goes] and not any("walkover" in each for each in night.outcomes().values())
    running.close(night.night, night.caller)
    assert night.organiser.kings() == ["Ada"]


def test_a_casual_night_outlives_a_merge_an_export_and_being_ended_by_mistake(evening, club):
    night = under_way(evening, "casual", 4)
    night.play_round()
    season, before = night.organiser.season, pairs(night.organiser.season)
    club.league.players.create(name="Adah")
    merge(club.league, night.player("Adah").pk, night.player("Ada").pk)
    running.close(night.night, night.caller)
    assert running.open_night(club.league, night.caller, None).season == season
    night.next()
    assert len(attendance.here(night.night)) == 4 and set(pairs(season).values()) == {1} and before < pairs(season)
    data, before = section.dump(club.league, None), pairs(season)
    organising.delete_season(season, night.caller)
    section.load(club.league, data, None)
    assert pairs(club.league.seasons.get()) == before


def test_a_casual_night_with_no_games_leaves_no_season(evening, club):
    night = under_way(evening, "casual", 2)
    running.close(night.night, night.caller)
    assert not club.league.seasons.exists() and not hall.current(club.league)


def test_the_playoff_is_between_those_who_are_here(evening):
    night = under_way(evening, "swiss", 6, swiss_rounds=1, minutes=10)
    night.next()
    night.play_round()
    night.leave("Ada")
    assert [step.action for step in night.state().steps] == ["playoff", "crown"]
    for _ in range(2):
        running.start_playoff(night.night, night.caller, Plan(2))
    assert night.seating() == {1: ["Bo", "Cy"]} and night.step().action == "start_clock"
    playoffs.take_back(night.organiser.season, night.caller)
    assert night.step().action == "playoff"


def test_a_night_left_open_ends_by_itself_and_the_next_starts_with_nobody_here(evening, club):
    night = under_way(evening, "round_robin", 4)
    stale = night.night
    Night.objects.update(ends_at=timezone.now() - timedelta(days=6))
    assert not hall.current(club.league)
    with pytest.raises(Rejected, match="has ended"):
        attendance.leave(stale, night.caller, night.player("Ada"))
    running.open_night(club.league, night.caller, night.organiser.season)
    assert night.step().action == "check_in" and night.seating() == {}


def test_each_step_taken_twice_is_taken_once(evening):
    night = evening("swiss", 4)
    night.come("Ada", "Ada", "Bo", "Cy", "Di")
    step = night.step()
    night.take(step)
    night.take(step)
    assert len(rounds_of(night.organiser.season)) == 1
    with pytest.raises(Rejected, match="needs a result"):
        running.call_round(night.night, night.caller, 2)


def test_a_pass_checks_in_its_own_player_alone_and_is_seen_to(evening, club):
    night = evening("swiss", 2)
    caller = Phone(club, "Ada").browser.get(reverse("league", args=["club"])).context["caller"]
    attendance.check_in(night.night, caller, night.player("Ada"))
    assert [(each.here, each.by_pass) for each in night.state().players] == [(True, True), (False, False)]
    with pytest.raises(NotAllowed):
        attendance.check_in(night.night, caller, night.player("Bo"))


def test_a_whole_night_through_the_api(club):
    season, api = Organiser(club).create("swiss", 3, swiss_rounds=1), club.api("organiser")

    def call(method, path="", status=200, **body):
        response = getattr(api, method)(NIGHT + path, body or None, "application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def finish_tables():
        while live := [each for each in call("get")["tables"] if each["number"]]:
            players = [{"name": each["name"], "score": 9 - at} for at, each in enumerate(live[0]["players"])]
            path = reverse("api-fixture-result", args=["club", live[0]["fixture"]])
            assert api.post(path, {"players": players}, "application/json").status_code == 201

    call("get", status=404)
    assert call("get", "screen/")["season"] is None
    for player in call("post", status=201, season=str(season.pk), minutes=30)["players"]:
        call("post", f"players/{player['id']}/", 204)
    call("post", "players/", 201, name="Di")
    assert call("patch", tables=1)["minutes"] == 30
    call("post", "pairings/", 422, again=False)
    call("post", "rounds/", number=1)
    call("delete", "rounds/1/", 204)
    assert [each["state"] for each in call("post", "rounds/", number=1)["tables"]] == ["not_started", "queued"]
    assert call("post", "clock/", minutes=5)["clock"]["seconds_left"] == 35 * 60
    version = call("patch", "clock/", running=True)["version"]
    assert api.get(NIGHT, headers={"If-None-Match": f'"{version}"'}).status_code == 304
    finish_tables()
    assert len(call("get", "screen/")["standings"]) == 4
    assert call("post", "playoff/", size=2)["heading"] == "Final"
    finish_tables()
    assert api.post(reverse("api-season-end", args=["club", season.pk])).status_code < 300
    assert call("get", "screen/")["kings"] == ["Ada"]
    call("delete", f"players/{player['id']}/", 204)
    call("delete", status=204)
    call("get", status=404)
