from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec import structs

from analytics.pipeline.work import catch_up
from games.engine.bots.simulate import simulate
from games.engine.rules import events
from games.seasons import counting, playing
from games.seasons.playing import Result
from games.store.projector import tables as logs
from slamopolis.recaps import days, recap, tables
from slamopolis.recaps.recap import recap_of
from tests.games.seasons.organiser import START
from tests.support.jobs import run_jobs

NEXT = START + timedelta(7)


def moves(league, day):
    [table] = recap_of(league, day).tables
    return [(each.name, each.rank_before, each.rank, each.points_gained) for each in table.places]


def record(organiser, day, **scores):
    result = Result(list(scores), list(scores.values()), [None] * len(scores), day)
    return playing.record(organiser.match(*scores).fixture, organiser.caller, result)


def told(highlights):
    return [(each.kind, each.name, each.value) for each in highlights]


def test_a_day_of_results_alone_has_a_recap_with_no_season_and_no_tonight(organiser):
    organiser.friendly(Ada=3, Bo=9)
    found = recap_of(organiser.league, START)
    assert [[(seat.name, seat.score) for seat in each.seats] for each in found.results] == [[("Bo", "9"), ("Ada", "3")]]
    assert found.counting
    catch_up(organiser.league)
    found = recap_of(organiser.league, START)
    assert (found.counting, found.tables, found.highlights, found.personal_bests) == (False, [], [], [])
    assert recap_of(organiser.league, NEXT) is None


def test_days_are_the_leagues_own(club):
    club.league.time_zone = "Pacific/Auckland"
    club.league.save()
    for hour in (10, 11):
        club.store(simulate(hour, tube_size=10, played_at=datetime(2025, 3, 4, hour, tzinfo=UTC)))
    club.start()
    assert list(days.days_before(club.league)) == [date(2025, 3, 5), date(2025, 3, 4)]
    assert days.day_after(club.league, date(2025, 3, 4)) == date(2025, 3, 5)
    api = club.api()
    assert api.get("/api/v1/leagues/club/recaps/?limit=1").json() == {"days": ["2025-03-05"], "more": True}
    assert api.get("/api/v1/leagues/club/recaps/?before=2025-03-05").json() == {"days": ["2025-03-04"], "more": False}
    for day in ("0001-01-01", "9999-12-31", "2025-02-30"):
        assert api.get(f"/api/v1/leagues/club/recaps/{day}/").status_code == 404
        assert club.client("player").get(f"/leagues/club/recaps/?before={day}").status_code < 500


def test_the_table_moves_as_of_that_day_and_follows_a_ruling(organiser):
    organiser.create("open")
    organiser.friendly(Ada=9, Bo=8)
    game = organiser.friendly(NEXT, Ada=1, Bo=9)
    organiser.friendly(NEXT + timedelta(7), Ada=30, Bo=0)
    assert moves(organiser.league, START) == [("Ada", None, 1, 3), ("Bo", None, 2, 0)]
    assert moves(organiser.league, NEXT) == [("Bo", 2, 1, 3), ("Ada", 1, 2, 0)]
    organiser.correct(game, 9, 1)
    assert moves(organiser.league, NEXT) == [("Ada", 1, 1, 3), ("Bo", 2, 2, 0)]
    assert recap_of(organiser.league, NEXT).results[0].ruled_on
    organiser.void(game)
    assert organiser.club.client("player").get(f"/leagues/club/recaps/{NEXT}/").status_code == 404


def test_a_postponed_fixture_moves_the_table_on_the_day_it_is_played(organiser):
    organiser.schedule("round_robin", 4)
    (a, b), (c, d) = organiser.tables(1)
    record(organiser, START, **{a: 9, b: 8})
    record(organiser, NEXT, **{c: 20, d: 0})
    assert {name: gained for name, *_, gained in moves(organiser.league, START)}.get(c, 0) == 0
    assert moves(organiser.league, NEXT)[:2] == [(c, 2, 1, 3), (a, 1, 2, 0)]
    assert recap_of(organiser.league, NEXT).results[0].round == "Spring: Round 1"
    latest = [(row.name, row.place.rank) for row in organiser.standings().rows]
    assert [(name, rank) for name, _, rank, _ in moves(organiser.league, NEXT)] == latest


def test_a_player_with_a_bye_is_in_the_table(organiser):
    organiser.schedule("swiss", 7)
    for winner, loser in (each for each in organiser.tables(1) if len(each) == 2):
        record(organiser, START, **{winner: 20, loser: 1})
    assert [rank for _, _, rank, _ in moves(organiser.league, START)] == [
        row.place.rank for row in organiser.standings().rows
    ]
    assert ">Move<" not in organiser.club.client("player").get(f"/leagues/club/recaps/{START}/").text


def test_a_season_too_large_to_count_gives_the_same_moves_from_its_history(organiser, monkeypatch):
    organiser.create("open")
    organiser.friendly(Ada=9, Bo=8)
    organiser.friendly(NEXT, Ada=1, Bo=9)
    exact = moves(organiser.league, NEXT)
    run_jobs(counting.count_season)
    monkeypatch.setattr(tables, "MOST_COUNTED_ON_READ", 1)
    monkeypatch.setattr(tables, "Counting", None)
    assert moves(organiser.league, NEXT) == exact
    assert recap_of(organiser.league, NEXT).tables[0].since == START


def test_the_crown_is_told_of_on_the_night_of_the_final(organiser):
    organiser.schedule("knockout", 3)
    record(organiser, START, Bo=9, Cy=1)
    record(organiser, NEXT, Ada=2, Bo=9)
    organiser.end()
    first, last = recap_of(organiser.league, START), recap_of(organiser.league, NEXT)
    assert (first.results[0].round, first.crowns, first.tables) == ("Spring: Semi-finals", [], [])
    assert (last.results[0].round, last.crowns[0].kings) == ("Spring: Final", ["Bo"])


def test_an_upset_and_personal_bests_need_a_past_and_follow_a_ruling(organiser):
    for _ in range(8):
        organiser.friendly(Ada=9, Bo=2)
    organiser.friendly(Ada=9, Cy=2)
    game = organiser.friendly(NEXT, Ada=1, Bo=5)
    organiser.friendly(NEXT, Ada=9, Cy=8)  # Ada equals her best, and Cy has played too little
    catch_up(organiser.league)
    found = recap_of(organiser.league, NEXT)
    [upset] = found.highlights
    assert (upset.kind, upset.name, upset.game, upset.step) == ("upset", "Bo", game.uuid, None)
    assert upset.words == f"beat Ada, who was rated {upset.value} points higher"
    assert told(found.personal_bests) == [("best_score", "Bo", 5), ("biggest_win", "Bo", 4)]

    organiser.correct(game, 5, 1)
    for counted in (False, True):  # nothing that the ruling undid is told, even before the worker has run
        found = recap_of(organiser.league, NEXT)
        assert (found.highlights, found.personal_bests, found.counting) == ([], [], not counted)
        catch_up(organiser.league)


def test_each_highlight_opens_the_replay_at_its_moment(club):
    at = datetime(2025, 3, 4, 18, tzinfo=UTC)
    games = [club.store(simulate(seed, tube_size=20, played_at=at + timedelta(minutes=seed))) for seed in range(6)]
    catch_up(club.league)
    found = {each.kind: each for each in recap_of(club.league, START).highlights}
    slams = {
        (game.uuid, step.id): len(event.flipped)
        for game in games
        for step in logs.line(game).steps
        for event in step.events
        if isinstance(event, events.BasestackSlammed | events.BattlestackSlammed)
    }
    slam, comeback, client = found["best_slam"], found["comeback"], club.client("player")
    assert slam.value == slams[slam.game, slam.step] == max(slams.values())
    assert slam.name in client.get(slam.path).context["frame"].words

    move = client.get(comeback.path).context["frame"].move
    winner = next(game for game in games if game.uuid == comeback.game).seats.get(rank=1)
    curve = [row[winner.position] for row in client.get(f"/api/v1/games/{comeback.game}/chances/").json()["chances"]]
    assert winner.name == comeback.name
    assert 100 * curve[move] == pytest.approx(comeback.value, abs=1)
    outline = client.get(f"/api/v1/games/{comeback.game}/outline/").json()["moves"]
    fought = [curve[number] for number, each in enumerate(outline, 1) if each["kind"] == "confrontation"]
    assert curve[move] == pytest.approx(min(fought), abs=0.01)
    page = client.get(f"/leagues/club/recaps/{START}/").text
    assert all(f'href="{each.path}"' in page for each in found.values())


def test_merged_players_are_one_in_a_recap(organiser):
    organiser.create("open")
    organiser.friendly(Ada=9, Bob=2)
    organiser.friendly(Ada=1, Bo=2)
    catch_up(organiser.league)
    merge = {"duplicate": organiser.id("Bob"), "into": organiser.id("Bo")}
    assert (
        organiser.club.api("organiser").post("/api/v1/leagues/club/merges/", merge, "application/json").status_code
        < 300
    )
    assert recap_of(organiser.league, START).summary == "2 games, 2 players"
    assert {name for name, *_ in moves(organiser.league, START)} == {"Ada", "Bo"}


def test_what_leaves_the_site_has_a_visitors_names_and_the_members_page_has_full_ones(organiser):
    organiser.friendly(**{"Ada Lovelace": 9, "Bo Diddley": 2})
    client, here = organiser.club.client("organiser"), f"/leagues/club/recaps/{START}/"
    assert "Ada Lovelace" in client.get(here).text
    assert "Ada Lovelace" in client.get(f"/api/v1{here}").text
    for path in (f"{here}post/", f"{here}sheet/", f"/api/v1{here}text/"):
        assert "Ada L." in client.get(path).text and "Lovelace" not in client.get(path).text
    short = client.get(f"{here}picture.png").content
    organiser.league.public = True
    organiser.league.save()
    assert organiser.club.client("visitor").get(f"{here}picture.png").content == short
    organiser.league.full_names = True
    organiser.league.save()
    assert "Lovelace" in client.get(f"{here}post/").text
    assert client.get(f"{here}picture.png").content != short


def test_a_recap_takes_as_many_queries_for_many_games_as_for_few(club, organiser, monkeypatch):
    def queries():
        catch_up(club.league)
        with CaptureQueriesContext(connection) as made:
            found = recap_of(club.league, NEXT)
        return len(made), found

    organiser.create("open")
    game = simulate(1, tube_size=10, played_at=datetime(2025, 3, 11, 18, tzinfo=UTC))
    club.store(game)
    few, _ = queries()
    for at in range(1, 6):
        organiser.friendly(Ada=at, Bo=0)
        club.store(structs.replace(game, played_at=game.played_at + timedelta(minutes=at)))
    monkeypatch.setattr(recap, "MOST_GAMES", 5)
    many, found = queries()
    assert many == few
    assert found.cut_short and found.summary.startswith("The first 5 games")
