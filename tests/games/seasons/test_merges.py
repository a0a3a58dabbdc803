"""Seasons follow the merging of duplicate players, and its undoing."""

from games.people.merging import merge, unmerge
from games.seasons import playing
from games.seasons.schedule import State, find_round
from games.store.projector.reading import names
from slamopolis.erasure.erasing import erase
from tests.games.seasons.desk import NAMES, pairs


def test_a_merged_duplicate_leaves_the_draw_and_unmerging_brings_them_back(desk):
    season = desk.schedule("round_robin", ["Ada", "Ada L", "Bo", "Cy", "Di"])
    desk.play_round(1)
    merge(desk.league, desk.id("Ada L"), desk.id("Ada"))
    assert list(pairs(season).values()) == [1] * 6
    assert sorted(name for name, _ in desk.points()) == NAMES[:4]
    unmerge(desk.league, desk.id("Ada L"))
    assert list(pairs(season).values()) == [1] * 10


def test_merged_players_share_one_row(desk):
    desk.create("open")
    desk.friendly(Ada=9, Bo=5)
    desk.friendly(Adah=9, Bo=5)
    assert len(desk.points()) == 3
    merge(desk.league, desk.id("Adah"), desk.id("Ada"))
    assert desk.points() == [("Ada", 6), ("Bo", 0)]
    unmerge(desk.league, desk.id("Adah"))
    assert len(desk.points()) == 3


def test_a_swiss_draws_a_merged_player_once(desk):
    desk.schedule("swiss", ["Ada", "Ada L", "Bo", "Cy", "Di", "Ed"])
    desk.play_round(1)
    merge(desk.league, desk.id("Ada L"), desk.id("Ada"))
    desk.draw(2)
    assert sorted(name for table in desk.tables(2) for name in table) == NAMES[:5]
    assert desk.points()[0] == ("Ada", 6)


def test_a_knockout_player_who_meets_their_own_duplicate_goes_through(desk):
    season = desk.schedule("knockout", ["Ada", "Ada L", "Bo", "Cy"])
    desk.play_round(1)
    merge(desk.league, desk.id("Ada L"), desk.id("Ada"))
    assert find_round(season, 2).matches[0].state == State.BYE
    desk.end()
    assert desk.kings() == ["Ada"]


def test_an_erased_player_keeps_their_place_under_no_name(desk):
    desk.schedule("round_robin", 3)
    desk.record(Ada=9, Bo=5)
    erased = erase(desk.league, desk.id("Ada"))
    assert desk.points()[0] == (erased.name, 3)
    assert "Ada" not in desk.club.client("player").get(desk.season.get_absolute_url()).text
    assert erased.name in names(playing.start(desk.match(erased.name, "Cy").fixture, desk.caller))
