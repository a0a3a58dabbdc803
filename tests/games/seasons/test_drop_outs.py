"""Drop-outs, returns, absences and erasure leave what has happened as it happened."""

import pytest

from games.engine.rejections import Rejected
from games.seasons import drawing, organising
from games.seasons.schedule import State, find_round, rounds_of
from slamopolis.erasure.erasing import erase
from tests.games.seasons.organiser import names_of, pairs


def picture(organiser):
    rounds = rounds_of(organiser.season)
    matches = [(each.number, m.fixture.table, names_of(m), m.state, m.notes) for each in rounds for m in each.matches]
    return matches, organiser.standings().rows


def test_a_drop_out_keeps_an_earlier_bye(organiser):
    organiser.schedule("swiss", 3)
    organiser.play_round(1)
    organiser.draw(2)
    organiser.play_round(2)
    organiser.withdraw("Cy")
    assert dict(organiser.points())["Cy"] == 3


def test_a_drop_out_keeps_earlier_walkovers_and_gets_no_later_ones(organiser):
    organiser.schedule("round_robin", 4)
    organiser.absent("Bo", "Di")
    organiser.absent("Cy", "Di")
    organiser.absent("Ada", "Di")
    organiser.play_round(1)
    organiser.withdraw("Di")
    organiser.play_round(2)
    organiser.play_round(3)
    assert dict(organiser.points())["Di"] == 3


@pytest.mark.parametrize("played", [True, False])
def test_a_champion_who_drops_out_keeps_the_crown(organiser, played):
    organiser.schedule("knockout", 4 if played else 2)
    if played:
        organiser.play_round(1)
    organiser.absent("Bo", "Ada")
    organiser.withdraw("Ada")
    organiser.end()
    assert organiser.kings() == ["Ada"]


@pytest.mark.parametrize(("format", "players", "name"), [("knockout", 6, "Ada"), ("swiss", 5, "Ed")])
def test_someone_who_had_a_bye_drops_out_and_comes_back_to_no_change(organiser, format, players, name):
    organiser.schedule(format, players)
    organiser.play_round(1)
    if format == "knockout":
        organiser.record(Bo=9, Cy=5)
    else:
        organiser.draw(2)
    before = picture(organiser)
    organiser.withdraw(name)
    organiser.reinstate(name)
    assert picture(organiser) == before


@pytest.mark.parametrize("format", ["round_robin", "double_round_robin", "swiss", "knockout"])
@pytest.mark.parametrize("players", [2, 5, 6])
def test_a_drop_out_before_any_game_has_a_way_back(organiser, format, players):
    organiser.schedule(format, players)
    before = picture(organiser)
    organiser.withdraw("Bo")
    organiser.reinstate("Bo")
    assert picture(organiser) == before


def test_a_bracket_changed_by_hand_is_not_drawn_again_by_a_drop_out(organiser):
    season = organiser.schedule("knockout", 4)
    drawing.swap(season, organiser.caller, 1, organiser.id("Ada"), organiser.id("Bo"))
    organiser.withdraw("Cy")
    assert organiser.tables(1) + organiser.tables(2) == [["Bo", "Di"], ["Ada", "Cy"], ["Ada"]]


def test_someone_who_left_before_any_game_is_out_of_the_table_and_comes_back_as_a_late_entry(organiser):
    season = organiser.schedule("round_robin", 5)
    organiser.withdraw("Bo")
    organiser.play_round(1)
    organiser.enter("Flo")
    assert "Bo" not in dict(organiser.points())
    assert list(pairs(season).values()) == [1] * 10
    organiser.enter("Bo")
    assert list(pairs(season).values()) == [1] * 15
    assert organiser.match("Bo", "Flo").state == State.READY


def test_a_return_leaves_the_rounds_that_finished_without_them_until_the_absence_is_corrected(organiser):
    season = organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    organiser.withdraw("Ada")
    organiser.play_round(2)
    before = organiser.points()
    organiser.reinstate("Ada")
    assert organiser.points() == before
    assert {match.state for match in find_round(season, 3).matches} == {State.READY}
    (missed,) = [match for match in find_round(season, 2).matches if match.state == State.WALKOVER]
    organiser.absent("Ada", missed.present[0].person.name, absent=False)
    assert not find_round(season, 2).complete


def test_a_return_leaves_a_round_that_another_absence_finished(organiser):
    season = organiser.schedule("swiss", 6)
    organiser.withdraw("Ada")
    organiser.record(Bo=9, Ed=5)
    organiser.absent("Cy", "Flo")
    organiser.reinstate("Ada")
    assert find_round(season, 1).complete


def test_a_final_that_stood_after_a_correction_stands_again_when_its_voiding_is_overturned(organiser):
    organiser.schedule("knockout", 4)
    semi = organiser.record(Ada=9, Di=5)
    organiser.record(Bo=9, Cy=5)
    final = organiser.record(Ada=9, Bo=5)
    organiser.correct(semi, 5, 9)
    before = picture(organiser)
    organiser.void(final)
    organiser.void(final, False)
    assert picture(organiser) == before


def test_a_late_entry_cannot_take_a_bye_of_a_finished_round(organiser):
    organiser.schedule("knockout", 3)
    organiser.play_round(1)
    with pytest.raises(Rejected, match="needs a first-round bye"):
        organiser.enter("Di")


def test_a_late_entry_cannot_take_the_bye_of_someone_whose_next_fixture_is_settled(organiser):
    organiser.schedule("knockout", 6)
    organiser.record(Cy=9, Flo=5)
    organiser.absent("Bo", "Cy")
    organiser.enter("Gus")
    assert organiser.tables(1) == [["Ada", "Gus"], ["Di", "Ed"], ["Bo"], ["Cy", "Flo"]]


def test_a_ruling_and_its_overturning_keep_an_absence_from_the_next_round(organiser):
    organiser.schedule("knockout", 4)
    organiser.record(Ada=9, Di=5)
    semi = organiser.record(Bo=9, Cy=5)
    organiser.absent("Bo", "Ada")
    organiser.end()
    organiser.void(semi)
    organiser.void(semi, False)
    assert organiser.kings() == ["Ada"]


@pytest.mark.parametrize("absent", [["Di"], ["Di", "Ada"]])
def test_staying_away_from_a_semi_final_is_below_losing_one(organiser, absent):
    organiser.schedule("knockout", 4)
    for name in absent:
        organiser.absent(name, *{"Ada", "Di"} - {name})
    organiser.record(Bo=20, Cy=15)
    rows = {row.name: row for row in organiser.standings().rows}
    assert rows["Cy"].place.rank < rows["Di"].place.rank
    assert "on missed games (0 to 1)" in rows["Cy"].reason


def test_staying_away_from_a_table_of_three_is_below_coming_last(organiser):
    organiser.schedule("swiss", 3, table_size=3)
    organiser.absent("Ada", "Bo", "Cy")
    organiser.play_round(1)
    assert [name for name, _ in organiser.points()] == ["Bo", "Cy", "Ada"]


def test_a_walkover_counts_for_head_to_head(organiser):
    organiser.schedule("round_robin", 4)
    organiser.absent("Bo", "Ada")
    for scores in [{"Ada": 9, "Cy": 8}, {"Ada": 8, "Di": 9}, {"Bo": 30, "Cy": 0}, {"Bo": 30, "Di": 0}]:
        organiser.record(**scores)
    organiser.record(Cy=9, Di=8)
    organiser.end()
    assert organiser.kings() == ["Ada"]
    assert "ahead of Bo on head-to-head" in organiser.standings().rows[0].reason


def test_a_knockout_with_nobody_left_in_its_final_says_what_to_do(organiser):
    organiser.schedule("knockout", 4)
    organiser.play_round(1)
    organiser.absent("Ada", "Bo")
    organiser.absent("Bo", "Ada")
    with pytest.raises(Rejected, match="Mark a finalist as here after all"):
        organiser.end()


@pytest.mark.parametrize("format", ["knockout", "round_robin", "swiss"])
def test_a_season_won_by_walkover_has_its_king(organiser, format):
    organiser.schedule(format, 2)
    organiser.absent("Bo", "Ada")
    organiser.end()
    assert organiser.kings() == ["Ada"]


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
@pytest.mark.parametrize("when", ["before the draw", "after the draw", "after a round", "while ended"])
def test_an_erased_player_is_out(organiser, format, when):
    season = organiser.create(format, 4)
    if when != "before the draw":
        organiser.draw()
    if when in ("after a round", "while ended"):
        organiser.play_round(1)
    if when == "while ended" and format != "knockout":
        organiser.end()
    erased = erase(organiser.league, organiser.id("Bo"))
    organising.reopen_season(season, organiser.caller)
    organiser.draw(2 if season.is_swiss and "draw" not in when else 1)
    to_play = [match for each in rounds_of(season) for match in each.matches if not match.settled]
    assert erased not in [entrant.person for match in to_play for entrant in match.present]
    with pytest.raises(Rejected, match="has been erased"):
        organiser.enter(erased.name)
    if when != "before the draw":
        with pytest.raises(Rejected, match="has been erased"):
            organiser.reinstate(erased.name)
