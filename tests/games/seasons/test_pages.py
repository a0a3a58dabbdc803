"""The organiser's forms and buttons, and the downloads."""

import csv
import io

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from games.seasons import codes
from games.seasons.models import Season
from tests.games.seasons.organiser import NAMES


def seeds(season):
    return [entrant.person.name for entrant in season.entrants.all()]


def test_the_settings_form_saves_points_and_tie_breaks_and_explains_a_refusal(organiser, post):
    season = organiser.schedule("swiss", 4)
    form = organiser.club.client("organiser").get(reverse("season-settings", args=["club", season.pk])).context["form"]
    fields = {field.name: field.value() for field in form if field.value() is not None}
    assert "before it starts" in post("season-settings", season.pk, **fields | {"ends_on": "2020-01-01"})
    assert "only once" in post("season-settings", season.pk, **fields | {"tie_break0": "wins"})
    post("season-settings", season.pk, **fields | {"draw_points": "0.5", "tie_break0": "", "table_size": 4})
    season.refresh_from_db()
    assert (season.points.draw, season.table_size) == (5, 4)
    assert season.tie_breaks == ["kap_difference", "wins", "schedule"]


def test_entering_and_seeding_players(organiser, post):
    last = organiser.create("open", name="Last year")
    organiser.friendly(Cy=9, Bo=5)
    season = organiser.create("knockout")
    post("season-enter", season.pk, players=[organiser.id("Bo")], names="Ada\r\n\r\n cy \r\nADA")
    assert seeds(season) == ["Bo", "Ada", "Cy"]
    post("season-players-change", season.pk, up=organiser.id("Cy"))
    assert seeds(season) == ["Bo", "Cy", "Ada"]
    post("season-players-change", season.pk, like=last.pk)
    assert seeds(season) == ["Cy", "Bo", "Ada"]
    post("season-drop-out", season.pk, organiser.id("Bo"))
    post("season-players-change", season.pk, like="")
    assert sorted(seeds(season)) == ["Ada", "Cy"]
    assert "128 players at most" in post("season-enter", season.pk, names="\n".join(map(str, range(127))))


@pytest.mark.parametrize(
    ("format", "played", "outcome"),
    [
        ("round_robin", False, "the draw is made again"),
        ("round_robin", True, "Everyone they have still to play gets a walkover"),
        ("knockout", True, "Their next opponent gets a walkover"),
        ("swiss", False, "not drawn again"),
    ],
)
def test_drop_out_says_what_will_happen_and_asks(organiser, post, format, played, outcome):
    season, client = organiser.schedule(format, 4), organiser.club.client("organiser")
    if played:
        organiser.play_round(1)
    url = reverse("season-drop-out", args=["club", season.pk, organiser.id("Bo")])
    assert url in client.get(reverse("season-players", args=["club", season.pk])).text
    assert outcome in client.get(url).text
    assert not season.entrants.filter(withdrawn=True)
    assert "Bring back Bo" in post("season-drop-out", season.pk, organiser.id("Bo"))
    assert "Dropped out" not in post("season-players-change", season.pk, reinstate=organiser.id("Bo"))


def test_a_swiss_night_from_the_rounds_page(organiser, post):
    season = organiser.create("swiss", 4, swiss_rounds=2)
    assert "Table 2" in post("round-draw", season.pk, 1)
    post("round-change", season.pk, 1, do="swap", one=organiser.id("Ada"), other=organiser.id("Bo"))
    assert "Friday 7 March 2025" in post("round-change", season.pk, 1, night="2025-03-07")
    assert post("round-sheet", season.pk, 1).count('class="qr"') == 2
    post("round-revoke", season.pk, 1)
    assert not codes.working(season.rounds.get()).exists()

    game, fixture = organiser.friendly(Bo=9, Cy=5), organiser.match("Bo", "Cy").fixture.pk
    assert "Take the game off" in post("fixture-change", fixture, attach=game.uuid)
    assert "Spring, round 1" in organiser.club.client("player").get(game.get_absolute_url()).text
    assert "needs a result or an absence" in post("round-draw", season.pk, 2)
    assert "Walkover" in post("fixture-change", organiser.match("Ada", "Di").fixture.pk, absent=organiser.id("Ada"))
    assert "Round 2" in post("round-draw", season.pk, 2)
    assert "Draw round 2" in post("round-take-back", season.pk, 2)
    assert "King of Kaps" in post("season-end", season.pk)
    post("season-delete", season.pk)
    assert not Season.objects.exists()


@pytest.mark.parametrize(
    ("page", "cells"),
    [
        ("season", [1, "=1+1", 3, 1, 1, 0, 0, 0, 4, 0]),
        ("season-players", [1, "=1+1"]),
        ("season-rounds", ["Played", "=1+1", None, 9, 1]),
    ],
)
def test_every_table_downloads_with_names_as_text(organiser, page, cells):
    season = organiser.schedule("round_robin", ["=1+1", NAMES[1]], name='"Spring"/2025')
    organiser.record(**{"=1+1": 9, "Bo": 5})
    client, url = organiser.club.client("player"), reverse(page, args=["club", season.pk])
    assert "?format=xlsx" in client.get(url).text
    _, first, _ = load_workbook(io.BytesIO(client.get(url, {"format": "xlsx"}).content)).active.rows
    assert [cell.value for cell in first][3 * (page == "season-rounds") :][: len(cells)] == cells
    assert "f" not in [cell.data_type for cell in first]
    assert "'=1+1" in list(csv.reader(io.StringIO(client.get(url, {"format": "csv"}).text)))[1]
