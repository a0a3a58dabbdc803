"""A dashboard is drawn once, yet is never stale and never another reader's."""

import re
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from analytics.models import StatsState
from analytics.pipeline.work import catch_up, count_games
from analytics.reading import ladders
from analytics.reading.edition import FEW_NAMES
from analytics.reading.league import LeagueStats, Scope
from games.common import outbox
from games.common.models import Job
from games.leagues.models import League
from games.people.players import add_players, change_player
from games.seasons.counting import count_season
from games.seasons.models import Season
from slamopolis.erasure.erasing import erase
from tests.analytics.support import CALLS, PAGES, START, merge, result, void
from tests.games.seasons.organiser import Organiser


@pytest.fixture
def league(club):
    League.objects.filter(pk=club.league.pk).update(public=True)
    for day in range(3):
        result(club.league, {"Ada Lovelace": 1, "Bo Diddley": 2, "Cy": 3}, day)
    catch_up(club.league)
    return club.league


def id_of(league, name):
    return league.players.get(name=name).pk


def read(client, address):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", client.get(address).text)


def fresh(client, address):
    """The page as it is when nothing is kept."""
    edition = StatsState.objects.get().edition
    StatsState.objects.update(edition="")
    page = read(client, address)
    StatsState.objects.update(edition=edition)
    return page


def test_an_unchanged_dashboard_is_not_drawn_again(club, league, django_assert_max_num_queries):
    for address in PAGES, f"{PAGES}players/{id_of(league, 'Cy')}/", f"{PAGES}kaps/?size=3":
        first = Client().get(address)
        with django_assert_max_num_queries(4):
            again = Client().get(address)
        assert first.templates and not again.templates and again.content == first.content
        assert again["Content-Security-Policy"] == first["Content-Security-Policy"]


def test_each_reader_gets_their_own_page(club, league):
    clients = {who: club.client(who) for who in ("organiser", "visitor", "player", "outsider", "scorekeeper")}
    for _ in range(3):
        for who, client in clients.items():
            page = read(client, PAGES)
            assert page == fresh(client, PAGES)
            assert ("Lovelace" in page, "Manage" in page) == (who not in ("visitor", "outsider"), who == "organiser")

    league.memberships.filter(account=club.accounts["player"]).delete()
    assert "Lovelace" not in read(clients["player"], PAGES)
    League.objects.update(public=False)
    assert [clients[who].get(PAGES).status_code for who in ("visitor", "player")] == [302, 404]


def test_a_kept_page_can_sign_its_reader_out_on_each_device(club, league):
    devices = [club.client("player") for _ in range(2)]
    pages = [[client.get(PAGES) for _ in range(3)][-1] for client in devices]
    for client, page in zip(devices, pages, strict=True):
        action, token = re.search(r'action="([^"]+)"><input [^>]*value="(\w+)"><button>Sign out', page.text).groups()
        client.handler.enforce_csrf_checks = True
        assert not page.templates and client.post(action, {"csrfmiddlewaretoken": token}).status_code == 302


def test_every_change_shows_at_once(club, league):
    ada, bo, cy = (id_of(league, name) for name in ("Ada Lovelace", "Bo Diddley", "Cy"))
    season = Season.objects.create(league=league, name="Winter", starts_on=START.date())
    seasons = Season.objects.filter(pk=season.pk)
    changes = [
        lambda: result(league, {"Bo Diddley": 1, "Di": 2}, 4),
        lambda: catch_up(league),
        lambda: Job.objects.all().delete() and seasons.update(win_points=5),
        lambda: seasons.update(name="Spring"),
        lambda: change_player(league, ada, "Ada King"),
        lambda: League.objects.update(full_names=True),
        lambda: void(club, league.games.earliest("pk")),
        lambda: catch_up(league),
        lambda: merge(league, league.players.get(pk=cy), league.players.get(pk=bo)),
        lambda: catch_up(league),
        lambda: erase(league, ada),
        lambda: catch_up(league),
    ]
    views = [
        (club.client(who), address)
        for who in ("visitor", "player")
        for address in (PAGES, f"{PAGES}?season={season.pk}")
    ]
    before = [read(*view) for view in views]
    for change in changes:
        change()
        after = [read(*view) for view in views]
        assert after == [fresh(*view) for view in views] != before
        before = after


def test_the_kept_totals_of_the_api_follow_every_change_and_each_reader(club, league, django_assert_max_num_queries):
    ada, call = id_of(league, "Ada Lovelace"), "/api/v1/leagues/club/statistics/"
    views = [(club.client(who), call + query) for who in ("player", "visitor") for query in ("", "?size=2")]
    before = None
    for change in [
        lambda: None,
        lambda: result(league, {"Bo Diddley": 1, "Ada Lovelace": 2}, 4),
        lambda: catch_up(league),
        lambda: change_player(league, ada, "Ada King"),
        lambda: League.objects.update(full_names=True),
        lambda: erase(league, ada),
    ]:
        change()
        after = [read(*view) for view in views]
        assert after == [fresh(*view) for view in views] != before
        before = after
    with django_assert_max_num_queries(10) as queries:
        read(*views[0])
    assert "analytics_rollup" not in str(queries.captured_queries)


@pytest.mark.parametrize("query", ["chances=true", "size=3", "opponent={}"])
def test_pages_of_the_totals_make_up_the_whole(league, query):
    call = f"/api/v1/leagues/club/statistics/?{query.format(id_of(league, 'Cy'))}"
    pages = [Client().get(f"{call}&limit=2&offset={offset}").json()["players"] for offset in (0, 2, 4)]
    assert len(pages[0]) == 2 and [*pages[0], *pages[1], *pages[2]] == Client().get(call).json()["players"]


def test_equal_ratings_go_by_name_across_pages_and_the_unrated_are_listed(league):
    for winner, loser in ("Zed", "Yan"), ("Di", "Ed"), ("Mo", "Al"):
        result(league, {winner: 1, loser: 2}, 5)
    for ready in (lambda: outbox.run_next(count_games.jobs)), lambda: catch_up(league):
        ready()
        pages = [Client().get(f"{CALLS}?limit=1&offset={offset}").json()["players"] for offset in range(9)]
        listed = [(-each["rating"], each["name"]) for [each] in pages]
        assert listed == sorted(set(listed)) and len(dict(listed)) < len(listed)


def test_a_new_game_leaves_earlier_ratings_kept_but_a_change_to_the_past_does_not(club, league):
    def earlier():
        catch_up(league)
        return Scope(LeagueStats(league), until=START.date()).ratings

    game = result(league, {"Di": 1, "Ed": 2})
    kept = earlier()
    result(league, {"Cy": 1, "Flo": 2}, 4)
    assert earlier() is kept
    # The same result for somebody else, so that the model's fit is just as it was.
    void(club, game)
    result(league, {"Gus": 1, "Ed": 2})
    di, gus = (id_of(league, name).hex for name in ("Di", "Gus"))
    assert earlier().ladder.losses == kept.ladder.losses and earlier()[gus] == kept[di] and di not in earlier()


def test_earlier_ratings_that_were_read_in_part_are_not_kept(league):
    players = list(LeagueStats(league).ratings)
    assert [len(ladders.whole(league.pk, 1, some)) for some in (players[:1], players)] == [1, 3]


def test_a_page_reads_only_the_names_that_it_shows_and_a_long_one_reads_them_at_once(league, django_assert_num_queries):
    add_players(league, [f"Player {number}" for number in range(3 * FEW_NAMES)])
    stats, names = LeagueStats(league), {player.pk.hex: player.name for player in league.players.all()}
    first = next(iter(names))
    with django_assert_num_queries(FEW_NAMES + 1):
        assert stats.name(first) == names[first] and list(stats.names) == [first]
        assert {player: stats.name(player) for player in names} == names


def test_too_many_chances_are_refused_with_a_limit_that_fits(league, monkeypatch):
    call = "/api/v1/leagues/club/statistics/?chances=true"
    players = len(Client().get(call).json()["players"])
    monkeypatch.setattr("analytics.api.league.MOST_CHANCES", 3 * players - 1)
    refusal = Client().get(call).json()
    assert refusal["code"] == "too_many_chances" and refusal["message"].endswith("limit=2.")
    assert [Client().get(f"{call}&limit={limit}").status_code for limit in (2, 3)] == [200, 422]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has the index")
def test_ranking_everyone_reads_no_rivals(league):
    with CaptureQueriesContext(connection) as queries:
        Client().get(PAGES)
    [sql] = [each["sql"] for each in queries if "SELECT player, counts" in each["sql"]]
    assert "COVERING INDEX all_time_counts" in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())


def test_a_long_list_of_opponents_is_a_box_that_takes_the_name_that_its_reader_sees(club, league, monkeypatch):
    monkeypatch.setattr("analytics.pages.dashboard.LONGEST_LIST", 2)
    ada, member = id_of(league, "Ada Lovelace"), club.client("player")
    by_id = read(member, f"{PAGES}?opponent={ada}")
    assert 'value="Ada Lovelace"' in by_id and f'<option value="{ada}"' not in by_id
    assert f"opponent={ada}" in read(member, f"{PAGES}?opponent=ada+lovelace")
    assert f"opponent={ada}" in (page := read(Client(), f"{PAGES}?opponent=Ada+L.")) and "Lovelace" not in page
    assert "No player has that name" in read(Client(), f"{PAGES}?opponent=Ada+Lovelace")


def test_the_games_behind_a_figure_follow_a_void_at_once(club, league):
    address, game = f"{PAGES}games/?measure=win_rate", league.games.earliest("pk")
    assert str(game.uuid) in read(Client(), address)
    void(club, game)
    assert str(game.uuid) not in read(Client(), address)


def test_a_name_stays_text_in_the_answers_the_tables_and_the_filters(club):
    for day in range(2):
        result(club.league, {'<i id="x">': 1, "Bo": 2}, day)
    catch_up(club.league)
    bo, client = id_of(club.league, "Bo"), club.client("player")
    for address in f"{PAGES}?opponent={bo}", f"{PAGES}players/{bo}/":
        assert "&lt;i id=&quot;x&quot;&gt;</option>" in (page := read(client, address)) and "<i id" not in page
    assert f'<option value="{bo}" selected>' in read(client, f"{PAGES}?opponent={bo}")


def test_a_seasons_own_table_follows_a_change_that_no_game_made(club):
    organiser, client = Organiser(club), club.client("player")
    season = organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    catch_up(club.league)
    address = f"{PAGES}?season={season.pk}"
    for points in (3, 7):
        Season.objects.update(win_points=points)
        count_season.enqueue([season.pk])
        assert f">{points} points<" in read(client, address)
        assert outbox.run_next(count_season.jobs)
        assert f">{points} points<" in read(client, address)


def test_renaming_a_player_counts_nothing_again(club, league):
    Season.objects.create(league=league, name="Winter", starts_on=START.date())
    Job.objects.all().delete()
    before = StatsState.objects.values("revision", "wanted").get()
    change_player(league, id_of(league, "Cy"), "Cyril")
    assert StatsState.objects.values("revision", "wanted").get() == before and not Job.objects.exists()
    assert "Cyril" in read(Client(), PAGES)


def test_a_player_who_joined_since_the_last_game_has_their_name(club, league):
    Client().get(PAGES)
    assert "Newcomer" in read(Client(), f"{PAGES}players/{league.players.create(name='Newcomer').pk}/")
    assert Client().get(f"{PAGES}players/{uuid4()}/").status_code == 404
