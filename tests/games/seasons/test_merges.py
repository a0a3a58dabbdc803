"""Seasons follow the merging of duplicate players, and its undoing."""

from games.people.merging import merge, unmerge
from games.seasons.schedule import State, find_round
from slamopolis.erasure.erasing import erase
from tests.games.seasons.organiser import NAMES, pairs


def test_a_merged_duplicate_leaves_the_draw_and_unmerging_brings_them_back(organiser):
    season = organiser.schedule("round_robin", ["Ada", "Ada L", "Bo", "Cy", "Di"])
    organiser.play_round(1)
    merge(organiser.league, organiser.id("Ada L"), organiser.id("Ada"))
    assert list(pairs(season).values()) == [1] * 6
    assert sorted(name for name, _ in organiser.points()) == NAMES[:4]
    unmerge(organiser.league, organiser.id("Ada L"))
    assert list(pairs(season).values()) == [1] * 10


def test_merged_players_share_one_row(organiser):
    organiser.create("open")
    organiser.friendly(Ada=9, Bo=5)
    organiser.friendly(Adah=9, Bo=5)
    assert len(organiser.points()) == 3
    merge(organiser.league, organiser.id("Adah"), organiser.id("Ada"))
    assert organiser.points() == [("Ada", 6), ("Bo", 0)]
    unmerge(organiser.league, organiser.id("Adah"))
    assert len(organiser.points()) == 3


def test_a_swiss_draws_a_merged_player_once(organiser):
    organiser.schedule("swiss", ["Ada", "Ada L", "Bo", "Cy", "Di", "Ed"])
    organiser.play_round(1)
    merge(organiser.league, organiser.id("Ada L"), organiser.id("Ada"))
    organiser.draw(2)
    assert sorted(name for table in organiser.tables(2) for name in table) == NAMES[:5]
    assert organiser.points()[0] == ("Ada", 6)


def test_a_knockout_player_who_meets_their_own_duplicate_goes_through(organiser):
    season = organiser.schedule("knockout", ["Ada", "Ada L", "Bo", "Cy"])
    organiser.play_round(1)
    merge(organiser.league, organiser.id("Ada L"), organiser.id("Ada"))
    assert find_round(season, 2).matches[0].state == State.BYE
    organiser.end()
    assert organiser.kings() == ["Ada"]


def test_an_erased_player_keeps_their_place_under_no_name(organiser):
    organiser.schedule("round_robin", 3)
    organiser.record(Ada=9, Bo=5)
    erased = erase(organiser.league, organiser.id("Ada"))
    assert dict(organiser.points())[erased.name] == 3
    assert "Ada" not in organiser.club.client("player").get(organiser.season.get_absolute_url()).text
    assert organiser.match(erased.name, "Cy").state == State.WALKOVER
