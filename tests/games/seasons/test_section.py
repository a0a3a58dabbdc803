"""Seasons travel in a whole league's export."""

import pytest

from games.leagues.models import League
from games.leagues.sections import Unloadable
from games.seasons import playing, section
from games.seasons.schedule import rounds_of
from games.seasons.standings import standings
from slamopolis.transfer.outbound.files import Export
from slamopolis.transfer.outbound.folder import write_folder
from tests.games.seasons.desk import names_of


@pytest.fixture
def seasons(desk):
    desk.schedule("swiss", 7, name="Swiss", table_size=3, second_points=1, tie_breaks=["schedule"])
    playing.mark_absent(desk.match("Ada", "Bo", "Cy").fixture, desk.caller, desk.id("Bo"))
    desk.play_round(1)
    desk.withdraw("Gus")
    desk.draw(2)
    desk.schedule("knockout", 5, name="Cup")
    desk.correct(desk.record(Di=9, Ed=5), 5, 9)
    desk.create("open", name="All")
    desk.end()


def picture(league):
    return [
        (
            (season.pk, season.name, season.over, standings(season).rows),
            [(names_of(match), match.state, match.notes) for round in rounds_of(season) for match in round.matches],
        )
        for season in league.seasons.all()
    ]


def test_a_new_installation_gets_the_same_seasons_and_standings(desk, seasons, installation, tmp_path):
    write_folder(Export(desk.league), tmp_path / "out", lambda share: None)
    installation.run("import", "club", tmp_path / "out", "--create")
    installation.run("export", "club", "--out", tmp_path / "again")
    there, back = ((tmp_path / name / "sections/seasons.json").read_text() for name in ("out", "again"))
    assert there == back
    assert '"Cup"' in back


def test_loading_gives_the_same_tables_and_a_second_load_adds_nothing(desk, seasons):
    before, data = picture(desk.league), section.dump(desk.league, None)
    desk.league.seasons.all().delete()
    for _ in range(2):
        section.load(desk.league, data, None)
        assert picture(desk.league) == before


def test_a_season_that_names_strangers_or_is_no_bracket_is_refused(desk, seasons):
    data = section.dump(desk.league, None)
    with pytest.raises(Unloadable, match="which it does not have"):
        section.load(League.objects.get(slug="elsewhere"), data, None)
    desk.league.seasons.all().delete()
    next(each for each in data.seasons if each.settings.name == "Cup").rounds.pop()
    with pytest.raises(Unloadable, match="not a knockout bracket"):
        section.load(desk.league, data, None)
