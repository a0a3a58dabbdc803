import gzip
import io
import json
import re
from datetime import date
from html import unescape
from random import Random
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from msgspec import structs
from openpyxl import load_workbook
from plotly.graph_objects import Figure

from analytics.facts.game import kap_identity
from analytics.pages import game as game_page
from analytics.pages.panels import plain
from analytics.pipeline.work import catch_up
from analytics.reading import games as finding
from analytics.reading.insights import DIMENSIONS, dimensions_of
from analytics.reading.measures import MEASURES, PLAYER_MEASURES
from games.seasons.counting import standings_over_time
from games.seasons.models import Season
from tests.analytics.support import CALLS, PAGES, fill, merge, result, table, totals, void
from tests.games.seasons.organiser import Organiser


def addresses(league):
    game = league.games.order_by("pk").first()
    one, other = (seat.player_id for seat in game.seats.all()[:2])
    return [
        f"{PAGES}?",
        f"{PAGES}players/{one}/?",
        f"{PAGES}compare/?player={one}&other={other}",
        f"{PAGES}kaps/?order=edge",
        f"{PAGES}kaps/{kap_identity(0, 0, 'Rush Hour')}/?",
        f"{PAGES}insights/?player={one}&measure=flip_rate&by=month",
        f"{PAGES}games/?player={one}&measure=attack_success&part=phase-2",
        f"/games/{game.uuid}/statistics/?",
    ]


def test_every_chart_is_valid_plotly_and_has_its_table_and_downloads(club, league):
    client, charts = club.client("player"), 0
    for address in addresses(league):
        page = client.get(address)
        figures = re.findall(r'<script type="application/json">(.*?)</script>', page.text)
        assert ("data-plotly" in page.text) == bool(figures)
        charts += len([Figure(json.loads(figure)) for figure in figures])
        for panel in page.context["dashboard"].panels:
            header, rows = panel.sheet()
            assert {len(row) for row in rows} <= {len(header)}, panel.key
            assert not rows or f"format=xlsx&amp;table={panel.key}" in page.text
        asked = set(re.findall(r'popovertarget="(term-\w+)"', page.text))
        assert asked == set(re.findall(r'id="(term-\w+)"', page.text)) != set()
    assert charts >= 18


def test_one_link_of_each_kind_leads_somewhere(club, league):
    client = club.client("player")
    links = {
        unescape(link)
        for address in addresses(league)
        for link in re.findall(r'<a [^>]*href="(/[^"]*(?:statistics|move=|step=)[^"]*)"', client.get(address).text)
    }
    kinds = {re.sub(r"[0-9a-f-]{32,36}|=[^&]*", "", link): link for link in sorted(links)}
    assert len(kinds) > 15
    assert {link: client.get(link).status_code for link in kinds.values()} == dict.fromkeys(kinds.values(), 200)


def test_downloads_hold_the_figures_within_the_filters(club, league):
    client, expected = club.client("player"), totals(league, size=2)
    rows = table(client, f"{PAGES}?size=2", "ratings")
    assert {row["Player"]: int(row["Player wins"]) for row in rows} == {
        name: each.wins for name, each in expected.items()
    }
    book = load_workbook(io.BytesIO(client.get(f"{PAGES}?format=xlsx&table=activity").content))
    assert sum(sum(row[1:]) for row in list(book.active.values)[1:]) == 12
    assert client.get(f"{PAGES}?format=csv&table=nothing").status_code == 404


def test_a_download_has_every_figure_and_date_of_its_table(club, league):
    client = club.client("player")
    for address in addresses(league):
        for panel in client.get(address).context["dashboard"].panels:
            for entry in (entry for row in panel.rows for entry in row):
                written = " ".join(plain(each).text for each in entry.values if isinstance(each, str | date))
                numbers = [each * times for each in entry.values if isinstance(each, int | float) for times in (1, 100)]
                if entry.note.startswith("±"):
                    numbers.append(entry.values[2] - entry.values[0])
                for shown in re.findall(r"\d[\d,]*(?:\.\d+)?", f"{entry.text} {entry.note}"):
                    slack = 0.65 / 10 ** len(shown.partition(".")[2])
                    close = any(abs(abs(each) - float(shown.replace(",", ""))) <= slack for each in numbers)
                    assert close or shown in written, (panel.key, entry)


def test_pages_cope_with_results_alone_and_with_nothing(club):
    client = club.client("player")
    game = result(club.league, {"Ada": 1, "Bo": 1})
    for counted in (False, True):
        for address in addresses(club.league):
            assert client.get(address).status_code == 200
        page = client.get(PAGES).text
        assert ("These figures are behind" in page, "No statistics yet" in page) == (not counted, not counted)
        catch_up(club.league)
    void(club, game)
    assert "This game is void" in client.get(f"/games/{game.uuid}/statistics/").text
    assert "still in play" in client.get(f"/games/{club.start().uuid}/statistics/").text


def test_pages_cope_with_any_filters(club, league):
    client, opponent = club.client("player"), league.games.order_by("pk").first().seats.last().player_id
    for filters in (
        f"opponent={opponent}&size=2",
        "since=0001-01-01&until=0001-01-02",
        "since=2026-01-04&until=9999-12-31",
    ):
        for address in addresses(league):
            assert client.get(f"{address}&{filters}").status_code == 200


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        ("?size=5", 400, "Select a valid choice"),
        ("?since=yesterday", 400, "Enter a valid date"),
        ("?since=2026-02-01&until=2026-01-01", 400, "before the first date"),
        ("?opponent=%00", 400, "No player has that name"),
        ("insights/?measure=flip_rate&by=weather", 400, "Select a valid choice"),
        ("games/?measure=luck", 400, "Select a valid choice"),
        ("games/?measure=flip_rate&part=stack-10", 404, ""),
        (f"games/?before={uuid4()}", 404, ""),
        (f"?season={uuid4()}", 404, ""),
        (f"players/{uuid4()}/", 404, ""),
    ],
    ids=range(10),
)
def test_bad_choices_are_refused_with_the_reason(club, query, status, said):
    result(club.league, {"Ada": 1, "Bo": 2})
    catch_up(club.league)
    answer = club.client("player").get(PAGES + query)
    assert answer.status_code == status and said in answer.text


def test_a_measure_without_the_chosen_dimension_is_shown_by_one_that_it_has(club, league):
    page = club.client("player").get(f"{PAGES}insights/?measure=win_rate&by=stack")
    assert "Win rate cannot be split by stack size" in page.text and 'value="opponent" selected' in page.text
    assert [panel.title for panel in page.context["dashboard"].panels] == ["Win rate by opponent"]


def test_a_long_game_shows_some_chances_and_downloads_them_all(club, league, monkeypatch):
    monkeypatch.setattr(game_page, "MOST_MOVES", 20)
    client, game = club.client("player"), league.games.order_by("pk").first()
    address = f"/games/{game.uuid}/statistics/?"
    chances, turns, _ = client.get(address).context["dashboard"].panels
    shown, turning = ({row[0].values[0] for row in panel.rows} for panel in (chances, turns))
    assert turning and {0, game.moves, *turning} <= shown and len(shown) <= 21 + 2 * len(turning) < game.moves
    assert [int(row["After move"]) for row in table(client, address, "chances")] == list(range(game.moves + 1))


def test_a_scoring_link_does_not_show_the_leagues_ratings(club, records):
    game, holder = club.store(records[0]), Client()
    catch_up(club.league)
    made = club.api("organiser").post(reverse("api-scoring-links", args=[game.uuid]), {}, "application/json")
    holder.get(made.json()["url"])
    for client, sees in ((holder, False), (club.client("player"), True)):
        measures = [row["Measure"] for row in table(client, f"/games/{game.uuid}/statistics/?", "box-score")]
        seats = client.get(f"/api/v1/games/{game.uuid}/statistics/").json()["seats"]
        assert "Rank" in measures and ("Rating" in measures, seats[0]["rating_after"] is not None) == (sees, sees)


def test_records_against_an_opponent_are_the_other_players(club):
    result(club.league, {"Ada": 1, "Bo": 2}, circles={"Ada": 30, "Bo": 2})
    result(club.league, {"Ada": 2, "Bo": 1}, circles={"Ada": 5, "Bo": 9})
    catch_up(club.league)
    rows = table(club.client("player"), f"{PAGES}?opponent={club.league.players.get(name='Ada').pk}", "records")
    assert [(row["Holder"], row["Figure"]) for row in rows] == [("Bo", "9"), ("Bo", "4")]


def test_the_games_behind_take_as_many_queries_however_far_they_are_searched(club, league, monkeypatch):
    client, counts = club.client("player"), set()
    client.get(PAGES)
    for most in (1, 2, 50):
        monkeypatch.setattr(finding, "GAMES_A_PAGE", most)
        with CaptureQueriesContext(connection) as made:
            assert len(client.get(f"{PAGES}games/?measure=attack_success&new={most}").context["rows"]) >= min(most, 3)
        counts.add(len(made))
    assert len(counts) == 1


def test_leaderboards_that_nobody_is_on_share_one_panel(club):
    result(club.league, {"Ada": 1, "Bo": 2})
    catch_up(club.league)
    *_, activity, to_come = club.client("player").get(PAGES).context["dashboard"].panels
    assert activity.key == "activity" and "Win rate (10 games), Finished ahead (20 meetings)." in to_come.empty


def test_another_leagues_player_is_not_found(club):
    stranger = club.accounts["outsider"].memberships.get().league.players.create(name="Stranger")
    for address in (
        f"{PAGES}players/{stranger.pk}/",
        f"{PAGES}?opponent={stranger.pk}",
        f"{CALLS}players/{stranger.pk}/",
    ):
        assert club.client("player").get(address).status_code == 404


def test_a_merged_players_address_shows_the_person(club):
    result(club.league, {"Ada": 1, "Bo": 2})
    alias = result(club.league, {"Addie": 1, "Bo": 2}).seats.first().player
    merge(club.league, alias, club.league.players.get(name="Ada"))
    catch_up(club.league)
    page = club.client("player").get(f"{PAGES}players/{alias.pk}/")
    assert page.context["dashboard"].title == "Ada" and "2–0–0" in page.text


def test_a_leaderboard_leaves_out_small_samples(club, league, records):
    leaders = table(club.client("player"), f"{PAGES}?until=2026-01-10", "flip_rate")
    faced = {name: each.box.base_faced for name, each in totals(league, until=date(2026, 1, 10)).items()}
    enough = {name for name, count in faced.items() if count >= MEASURES["flip_rate"].minimum}
    assert {row["Player"] for row in leaders} == enough and 0 < len(enough) < len(faced)


def test_a_seasons_standings_agree_with_its_own_table(club, league):
    dates = {"starts_on": date(2025, 12, 24), "ends_on": date(2026, 2, 5)}
    season = Season.objects.create(
        league=league, name="Winter", win_points=4, second_points=2, third_points="0.5", **dates
    )
    season.refresh_from_db()
    names = dict(league.players.values_list("pk", "name"))
    official = {names[each.player]: each.points for each in standings_over_time(season)[-1].positions}
    rows = table(club.client("player"), f"{PAGES}?season={season.pk}", "standings")
    assert {row["Player"]: float(list(row.values())[-1]) for row in rows} == official


def test_more_games_take_no_more_queries(club, league, records):
    client = club.client("player")

    def queries():
        counts = []
        for address in addresses(league):
            with CaptureQueriesContext(connection) as made:
                client.get(f"{address}&new={uuid4()}")
            counts.append(len(made))
        return counts

    queries()
    few = queries()
    fill(league, [structs.replace(record, played_at=record.played_at.replace(year=2027)) for record in records])
    catch_up(league)
    queries()
    (league_page, *others), (was, *others_were) = queries(), few
    assert others == others_were and league_page <= was + 1  # the latest night may have no comeback to stop at


def test_plotly_is_served_compressed_and_for_keeps(club, league):
    client = club.client("player")
    [address] = re.findall(r'data-plotly="([^"]+)"', client.get(PAGES).text)
    packed, plain = client.get(address, headers={"Accept-Encoding": "gzip"}), client.get(address)
    assert gzip.decompress(packed.content) == plain.content and b"plotly.js v" in plain.content[:40]
    assert "immutable" in packed["Cache-Control"] and len(packed.content) < len(plain.content) / 3
    assert client.get("/assets/plotly-0.1.min.js").status_code == 404


def test_the_calls_agree_with_each_other(club, league):
    api = club.api("player")
    player = api.get(f"{CALLS}?chances=true").json()["players"][0]
    own = api.get(f"{CALLS}players/{player['id']}/").json()
    assert own["totals"] | {"chances": player["chances"]} == player
    assert {each["name"]: round(each["chance"], 9) for each in own["rivals"]} == player["chances"]
    assert own["ratings"][-1]["rating"] == player["rating"] and len(own["form"]) == player["games"]
    assert own["measures"]["flip_rate"]["total"] == player["box"]["base_flipped"]

    first = api.get(f"{CALLS}insights/", {"player": player["id"], "measure": "flip_rate", "by": "phase"}).json()[
        "slices"
    ][0]
    listed = api.get(f"{CALLS}games/", {"player": player["id"], "measure": "flip_rate", **first["filters"]}).json()
    assert sum(move["total"] for game in listed["results"] for move in game["moves"]) == first["figure"]["total"]

    [kap] = api.get(f"{CALLS}kaps/?limit=1&offset=2").json()["results"]
    listed = api.get(f"{CALLS}games/", {"measure": "kap_won", "kap": kap["id"]}).json()
    assert sum(len(game["moves"]) for game in listed["results"]) == kap["measures"]["kap_won"]["sample"] > 0

    comeback = next(each for each in api.get(f"{CALLS}records/").json() if each["record"] == "comeback")
    chances = api.get(f"/api/v1/games/{comeback['game']}/chances/").json()["chances"]
    seats = api.get(f"/api/v1/games/{comeback['game']}/statistics/").json()["seats"]
    seat = [each["player"] for each in seats].index(comeback["player"])
    assert chances[comeback["move"]][seat] == pytest.approx(1 - comeback["value"] / 1000) and chances[-1][seat] == 1


def test_the_calls_take_the_blank_filters_that_the_pages_send(club, league):
    api, blank = club.api("player"), "season=&opponent=&size=&since=&until=&player=&order="
    for call in ("", "records/", "kaps/", "insights/", "games/", f"players/{league.players.first().pk}/"):
        answer = api.get(f"{CALLS}{call}?{blank}")
        assert (answer.status_code, answer.json()) == (200, api.get(CALLS + call).json())


def test_every_measure_splits_by_the_dimensions_that_it_claims(club, league):
    api = club.api("player")
    claimed = {each["key"]: each["dimensions"] for each in api.get(f"{CALLS}definitions/").json() if each["dimensions"]}
    assert claimed == {key: dimensions_of(measure) for key, measure in PLAYER_MEASURES.items()}
    for key, dimensions in claimed.items():
        assert api.get(f"{CALLS}insights/", {"measure": key, "by": dimensions[1]}).json()["slices"], key
    assert api.get(f"{CALLS}insights/?measure=flip_rate&by=role").json()["code"] == "no_such_dimension"
    assert api.get(f"{CALLS}insights/?measure=kap_won").status_code == 400


def test_a_game_in_play_has_chances_after_each_move(club, records):
    game = club.store(structs.replace(records[0], moves=records[0].moves[:20]))
    answer = club.api("player").get(f"/api/v1/games/{game.uuid}/chances/").json()
    assert len(answer["chances"]) == 21 and "simulated" in answer["label"]
    assert [sum(row) for row in answer["chances"]] == pytest.approx([1] * 21, abs=0.002)


def test_a_season_with_fixtures_shows_its_own_table_by_round(club):
    organiser = Organiser(club)
    season = organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    organiser.play_round(2)
    catch_up(club.league)
    leader, *_ = table(club.client("player"), f"{PAGES}?season={season.pk}", "standings")
    assert (leader["Round 1"], leader["Round 2"]) == ("3.0", "6.0")


def test_no_mix_of_parameters_breaks_a_page_or_a_call(club, league):
    rng, client, player = Random(1), club.client("player"), league.players.first().pk
    days = ["0001-01-01", "0001-12-31", "2026-01-09", "9999-01-01", "9999-12-31"]
    values = {
        **{name: [player, league.players.last().pk] for name in ("player", "other", "opponent")},
        **{"since": days, "until": days, "size": [2, 3, 4], "measure": list(MEASURES), "by": list(DIMENSIONS)},
        **{"part": ["phase-0", "role-1"], "kap": [kap_identity(0, 0, "Rush Hour"), "3-2"]},
        **{"before": [league.games.last().uuid], "offset": [10**6], "limit": [1]},
    }
    paths = ["", f"players/{player}/", "kaps/", "insights/", "games/"]
    for address in [*(root + path for root in (PAGES, CALLS) for path in paths), f"{CALLS}records/"] * 6:
        query = {name: rng.choice(some) for name, some in values.items() if rng.random() < 0.4}
        assert client.get(address, query).status_code in (200, 400, 404, 422), (address, query)
