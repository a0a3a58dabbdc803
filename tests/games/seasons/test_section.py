"""Seasons travel in a whole league's export."""

import pytest

from games.leagues.models import League
from games.leagues.sections import Unloadable
from games.seasons import playing, section
from games.seasons.schedule import rounds_of
from games.seasons.standings import standings
from slamopolis.transfer.export import Export, write_folder
from tests.games.seasons.organiser import names_of


@pytest.fixture
def seasons(organiser):
    organiser.schedule("swiss", 7, name="Swiss", table_size=3, second_points=1, tie_breaks=["schedule"])
    playing.mark_absent(organiser.match("Ada", "Bo", "Cy").fixture, organiser.caller, organiser.id("Bo"))
    organiser.play_round(1)
    organiser.withdraw("Gus")
    organiser.draw(2)
    organiser.schedule("knockout", 5, name="Cup")
    organiser.correct(organiser.record(Di=9, Ed=5), 5, 9)
    organiser.create("open", name="All")
    organiser.end()


def picture(league):
    return [
        (
            (season.pk, season.name, season.over, standings(season).rows),
            [(names_of(match), match.state, match.notes) for round in rounds_of(season) for match in round.matches],
        )
        for season in league.seasons.all()
    ]


def test_a_new_installation_gets_the_same_seasons_and_standings(organiser, seasons, installation, tmp_path):
    write_folder(Export(organiser.league), tmp_path / "out", lambda share: None)
    installation.run("import", "club", tmp_path / "out", "--create")
    installation.run("export", "club", "--out", tmp_path / "again")
    there, back = ((tmp_path / name / "sections/seasons.json").read_text() for name in ("out", "again"))
    assert there == back
    assert '"Cup"' in back


def test_loading_gives_the_same_tables_and_a_second_load_adds_nothing(organiser, seasons):
    before, data = picture(organiser.league), section.dump(organiser.league, None)
    organiser.league.seasons.all().delete()
    for _ in range(2):
        section.load(organiser.league, data, None)
        assert picture(organiser.league) == before


def test_a_season_that_names_strangers_or_is_no_bracket_is_refused(organiser, seasons):
    data = section.dump(organiser.league, None)
    with pytest.raises(Unloadable, match="which it does not have"):
        section.load(League.objects.get(slug="elsewhere"), data, None)
    organiser.league.seasons.all().delete()
    next(each for each in data.seasons if each.settings.name == "Cup").rounds.pop()
    with pytest.raises(Unloadable, match="not a knockout bracket"):
        section.load(organiser.league, data, None)


def test_another_season_of_the_same_name_stops_the_import(organiser):
    organiser.create("open")
    data = section.dump(organiser.league, None)
    organiser.league.seasons.all().delete()
    organiser.create("open")
    with pytest.raises(Unloadable, match="has another season called Spring"):
        section.load(organiser.league, data, None)


def test_a_player_who_left_and_has_missed_nothing_is_imported_so(organiser, installation, tmp_path):
    organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    organiser.withdraw("Di")
    organiser.correct(organiser.league.games.first(), 1, 2)
    write_folder(Export(organiser.league), tmp_path / "out", lambda share: None)
    installation.run("import", "club", tmp_path / "out", "--create")
    installation.run("export", "club", "--out", tmp_path / "again")
    there, back = ((tmp_path / name / "sections/seasons.json").read_text() for name in ("out", "again"))
    assert there == back and not organiser.season.entrants.get(withdrawn=True).missed_play
