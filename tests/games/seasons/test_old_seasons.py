"""Seasons that were stored or exported before missed games counted open whole, and ended ones keep their King."""

from importlib import import_module
from types import SimpleNamespace

import msgspec
import pytest
from django.apps import apps
from django.db import connection

from games.seasons import organising, section
from games.seasons.schedule import State, find_round

pytestmark = pytest.mark.database


def migrate(organiser):
    keep_history = import_module("games.seasons.migrations.0002_fixture_seats").keep_history
    keep_history(apps, SimpleNamespace(connection=connection))


def import_old_export(organiser):
    exported = msgspec.to_builtins(section.dump(organiser.league, None))
    for season in exported["seasons"]:
        del season["old_ranking"]
        for entrant in season["entrants"]:
            del entrant["missed_play"]
        for seat in (seat for each in season["rounds"] for one in each["fixtures"] for seat in one["chairs"]):
            del seat["awarded"]
    organiser.league.seasons.all().delete()
    section.load(organiser.league, msgspec.convert(exported, section.SeasonsData), None)


def drop_out_as_stored(organiser, name):
    organiser.season.entrants.filter(player=organiser.id(name)).update(withdrawn=True)


@pytest.mark.parametrize("upgrade", [migrate, import_old_export])
def test_an_ended_season_keeps_its_king_until_it_is_reopened(organiser, upgrade):
    season = organiser.schedule("round_robin", 4)
    organiser.absent("Bo", "Ada")
    for scores in [{"Ada": 9, "Cy": 8}, {"Ada": 8, "Di": 9}, {"Bo": 30, "Cy": 0}, {"Bo": 30, "Di": 0}]:
        organiser.record(**scores)
    organiser.record(Cy=9, Di=8)
    organiser.end()
    upgrade(organiser)
    assert organiser.kings() == ["Bo"]
    assert "as it was when the season ended" in organiser.club.client("player").get(season.get_absolute_url()).text
    organising.reopen_season(season, organiser.caller)
    organiser.end()
    assert organiser.kings() == ["Ada"]


def test_a_running_season_gets_back_a_bye_that_a_drop_out_lost(organiser):
    organiser.schedule("swiss", 3)
    organiser.play_round(1)
    organiser.draw(2)
    organiser.play_round(2)
    drop_out_as_stored(organiser, "Cy")
    migrate(organiser)
    assert dict(organiser.points())["Cy"] == 3


@pytest.mark.parametrize("upgrade", [migrate, import_old_export])
def test_an_old_drop_outs_return_leaves_the_rounds_that_went_on(organiser, upgrade):
    season = organiser.schedule("swiss", 4)
    organiser.withdraw("Ada")
    organiser.play_round(1)
    organiser.draw(2)
    season.entrants.update(missed_play=False)
    upgrade(organiser)
    organiser.reinstate("Ada")
    assert find_round(season, 1).matches[0].state == State.WALKOVER
