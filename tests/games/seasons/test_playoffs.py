"""A playoff between the top of the table, and a new season copied from the last."""

from datetime import date

import pytest
from django.urls import reverse

from games.engine.rejections import Rejected
from games.leagues.sections import Unloadable
from games.seasons import organising, playoffs, section
from games.seasons.schedule import State, rounds_of
from games.seasons.shapes import settings_of
from games.seasons.standings import standings
from tests.games.seasons.organiser import START
from tests.games.seasons.test_pages import seeds
from tests.games.seasons.test_section import picture


@pytest.fixture
def played(organiser):
    """The table is Ada, Bo, Cy, Di, Ed."""
    organiser.schedule("round_robin", 5)
    for number in range(1, 6):
        organiser.play_round(number)
    return organiser


@pytest.fixture
def level(organiser):
    """Ada leads, and nothing parts Bo and Cy."""
    organiser.create("open")
    organiser.friendly(Ada=5, Bo=1)
    organiser.friendly(Ada=5, Cy=1)
    return organiser


def refusal(action, *args, **kwargs):
    with pytest.raises(Rejected) as caught:
        action(*args, **kwargs)
    return caught.value.code


def turn_round(organiser, game):
    organiser.correct(game, *reversed(game.seats.order_by("position").values_list("circle", flat=True)))


def test_the_winner_of_the_playoff_is_king_of_the_whole_season(played):
    table, playoff = played.points(), played.playoff(third_place=True)
    assert played.playoff(third_place=True).season == playoff.season
    assert refusal(played.playoff, 2) == "playoff_drawn"
    assert playoff.tables(1) == [["Ada", "Di"], ["Bo", "Cy"]]
    playoff.record(Ada=1, Di=9)
    playoff.record(Bo=9, Cy=1)
    assert playoff.tables(2) == [["Di", "Bo"], ["Ada", "Cy"]]
    assert [each.name for each in rounds_of(playoff.season)] == ["Semi-finals", "Final"]
    playoff.record(Ada=1, Cy=9)
    assert refusal(played.end) == "final_undecided"
    final = playoff.record(Di=9, Bo=1)
    playoff.end()
    assert (played.kings(), played.points()) == (["Di"], table)
    assert [row.name for row in playoff.standings().rows] == ["Di", "Bo", "Cy", "Ada"]
    far = ["Reached the semi-finals", "Reached the final", "Won third place", "Won the final", ""]
    assert [row.in_playoff for row in played.standings().rows] == far
    turn_round(played, final)
    assert played.kings() == ["Bo"]
    organising.reopen_season(played.season, played.caller)
    assert played.kings() == playoff.kings() == []


def test_a_ruling_on_a_semi_final_takes_the_finalist_out_of_the_game_for_third_place(played):
    playoff = played.playoff(third_place=True)
    semi = playoff.record(Ada=9, Di=1)
    playoff.record(Bo=9, Cy=1)
    playoff.record(Di=9, Cy=1)
    turn_round(played, semi)
    assert playoff.tables(2) == [["Di", "Bo"], ["Ada", "Cy"]]
    assert playoff.match("Ada", "Cy").state == State.READY
    turn_round(played, semi)
    assert playoff.match("Di", "Cy").state == State.PLAYED
    playoff.record(Ada=9, Bo=1)
    turn_round(played, semi)
    assert playoff.tables(2) == [["Ada", "Bo"], ["Di", "Cy"]]
    assert "This game stands" in playoff.match("Ada", "Bo").notes[-1]


def test_those_who_cannot_play_make_room_and_a_later_drop_out_can_be_replaced(played):
    played.withdraw("Bo")
    assert refusal(played.playoff, without=[played.id("Ada")]) == "too_few_players"
    assert refusal(played.playoff, 3, third_place=True) == "bad_playoff"
    playoff = played.playoff(2, without=[played.id("Ada")])
    assert (seeds(playoff.season), playoffs.status(playoff.season).table_change) == (["Cy", "Di"], "")
    assert refusal(playoff.enter, "Ed") == "no_entries"
    assert refusal(played.enter, "Zed") == "playoff_drawn"
    played.withdraw("Cy")
    assert playoff.match("Cy", "Di").state == State.WALKOVER
    played.reinstate("Cy")
    assert playoff.match("Cy", "Di").state == State.READY
    playoff.withdraw("Di")
    assert seeds(playoffs.draw_again(played.season, played.caller)) == ["Cy", "Ed"]


def test_a_ruling_on_the_table_is_told_and_the_draw_can_follow_it_until_play_begins(played, post):
    played.playoff()
    turn_round(played, game := played.match("Di", "Ed").game)
    page = played.club.client("player").get(played.season.get_absolute_url()).text
    assert "Ed is now above Di in the table" in page and "Draw the playoff again" not in page
    assert "has changed" not in post("season-playoff-again", played.season.pk)
    playoff = played.playoff()
    assert seeds(playoff.season) == ["Ada", "Bo", "Cy", "Ed"]
    begun = playoff.record(Ada=9, Ed=1)
    turn_round(played, game)
    assert "so the playoff stands" in post("season-playoff-again", played.season.pk)
    assert refusal(playoffs.take_back, played.season, played.caller) == "play_begun"
    played.void(begun)
    assert "Finish with a playoff" in post("round-take-back", playoff.season.pk, 1)
    played.end()
    assert played.kings() == ["Ada"]


def test_a_tie_at_the_cut_is_settled_by_choice_or_by_lots(level, post):
    assert "A tie for the last place" in post("season-playoff", level.season.pk, size=2)
    assert "A tie for the last place" in post("season-playoff", level.season.pk, size=2, picked=level.id("Ada"))
    post("season-playoff", level.season.pk, size=2, picked=level.id("Cy"))
    assert seeds(playoffs.draw_again(level.season, level.caller)) == ["Ada", "Cy"]
    assert not playoffs.status(level.season.playoff).table_change
    playoffs.take_back(level.season, level.caller)
    post("season-playoff", level.season.pk, size=2, lots="")
    assert seeds(level.season.playoff) in (["Ada", "Bo"], ["Ada", "Cy"])


def test_the_draw_closes_an_open_season_s_table(level):
    table, playoff = level.points(), level.playoff(3)
    playoff.play_round(1)
    level.friendly(None, Ada=1, Cy=9)
    assert level.points() == table
    organising.change_season(level.season, level.caller, {"ends_on": START, "name": "N" * 200})
    assert not level.season.over and level.season.playoff.name.endswith("N playoff")


def test_a_playoff_needs_a_table(organiser):
    organiser.schedule("swiss", 4)
    assert refusal(organiser.playoff) == "no_results"
    organiser.play_round(1)
    organiser.playoff()
    assert refusal(organiser.draw, 2) == "playoff_drawn"
    organising.delete_season(organiser.season, organiser.caller)
    assert not organiser.league.seasons.exists()
    organiser.schedule("knockout", 4)
    assert refusal(organiser.playoff) == "no_playoff"


def test_a_playoff_travels_with_its_season(played):
    played.playoff(third_place=True, without=[played.id("Bo")]).play_round(1)
    before, data = picture(played.league), section.dump(played.league, None)
    played.league.seasons.all().delete()
    for _ in range(2):
        section.load(played.league, data, None)
        assert (picture(played.league), section.dump(played.league, None)) == (before, data)
    played.league.seasons.all().delete()
    data.seasons[0].playoff.rounds.clear()
    with pytest.raises(Unloadable, match="its playoff is not a knockout"):
        section.load(played.league, data, None)


def test_a_playoff_and_a_copy_through_the_api(level, call):
    season = f"/seasons/{level.season.pk}"
    call("get", f"{season}/playoff/", status=404)
    assert "Bo" in call("post", f"{season}/playoff/", {"size": 2}, 422)["message"]
    call("post", f"{season}/playoff/", {"size": 2, "picked": [str(level.id("Bo"))]}, 201)
    drawn = call("patch", f"{season}/playoff/", {})
    assert call("get", f"/seasons/{drawn['id']}/")["playoff_of"] == str(level.season.pk)
    (final,) = call("get", f"/seasons/{drawn['id']}/fixtures/")["results"]
    lines = [{"name": "Ada", "score": 1}, {"name": "Bo", "score": 2}]
    call("post", f"/fixtures/{final['id']}/result/", {"players": lines})
    call("delete", f"{season}/playoff/", status=422)
    call("post", f"{season}/end/")
    assert call("get", f"{season}/standings/")["kings"] == [str(level.id("Bo"))]
    copy = call("post", f"{season}/copy/", {"format": "swiss"}, 201)
    assert copy["name"] == "Spring 2"
    assert len(call("get", f"/seasons/{copy['id']}/entrants/")["results"]) == 3


def test_a_copy_has_last_season_s_settings_and_players_in_the_order_of_its_table(organiser):
    last = organiser.schedule("swiss", 4, name="Spring 2025", win_points=2, tie_breaks=["kap_difference"], tube_size=20)
    organiser.record(Ada=1, Cy=9)
    organiser.record(Bo=5, Di=4)
    organiser.withdraw("Di")
    client, url = organiser.club.client("organiser"), f"{reverse('new-season', args=['club'])}?like={last.pk}"
    fields = {field.name: field.value() for field in client.get(url).context["form"] if field.value() is not None}
    client.post(url, fields | {"same_players": "on"})
    copy = organiser.league.seasons.get(name="Spring 2026")
    assert settings_of(copy) == settings_of(last) | {"name": copy.name, "starts_on": copy.starts_on}
    assert copy.starts_on > date(2026, 1, 1) and not standings(copy).has_results
    assert seeds(copy) == ["Cy", "Bo", "Ada"]
    client.post(url, fields | {"name": "Empty"})
    assert seeds(organiser.league.seasons.get(name="Empty")) == []
