"""Work that is repeated, overtaken, abandoned or broken."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from msgspec import structs

from analytics.models import Appearance, Counted, Rollup, StatsState
from analytics.pipeline import checking, counting, rating, work
from analytics.pipeline.work import catch_up, step
from analytics.pipeline.writes import halving
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.players import league_totals
from games.common import outbox
from games.common.models import Job
from games.store.log.models import Game, StoredEntry
from games.store.projector.models import Seat
from games.store.service import scoring
from tests.analytics.support import everything_stored, fill, merge, rebuild, result, totals, void
from tests.support.jobs import skip_ahead


def shown(league):
    return league_totals(Scope(LeagueStats(league)))


def test_a_batch_stored_twice_counts_once(club, records):
    fill(club.league, records[:3])
    batch = outbox.claim(work.count_games.jobs)
    outbox.run(batch)
    outbox.run(batch)
    assert sum(player.games for player in totals(club.league).values()) == 2 + 2 + 3


def test_a_game_that_changes_while_it_is_counted_stays_pending(club, records, monkeypatch):
    game, count = club.store(records[0]), counting.Counter.count

    def count_then_void(*arguments):
        counted = count(*arguments)
        void(club, game)
        return counted

    with monkeypatch.context() as patched:
        patched.setattr(counting.Counter, "count", count_then_void)
        step(club.league.pk)
    assert not Counted.objects.exists() and shown(club.league).behind
    assert totals(club.league) == {}


def test_a_killed_workers_games_are_taken_when_its_lease_ends(club, records, monkeypatch):
    club.store(records[0])
    assert outbox.claim(work.count_games.jobs) and not step(club.league.pk)
    skip_ahead(monkeypatch, work.count_games.lease + 1)
    while step(club.league.pk):
        pass
    assert len(shown(club.league).players) == 2 and not shown(club.league).behind
    assert not Job.objects.exclude(kind__in=["review_game", "order_feed"]).exists()


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_give_what_one_would(club, records, monkeypatch):
    monkeypatch.setattr(work.count_games, "batch", 2)
    fill(club.league, records)

    def worker(_):
        try:
            catch_up(club.league)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(worker, range(3)))
    together = everything_stored()
    rebuild(club.league)
    assert everything_stored() == together and Counted.objects.count() == len(records)


def test_the_old_figures_stay_readable_through_a_rebuild(league, monkeypatch):
    monkeypatch.setattr(work.count_games, "batch", 5)
    before, steps = shown(league).players, 0
    work.start_afresh(league, repair=True)
    assert shown(league).behind
    while step(league.pk):
        steps += 1
        assert shown(league).players == before
    assert steps > 4 and not shown(league).behind
    assert Rollup.objects.values("generation").distinct().count() == 1


def test_a_game_that_finishes_during_a_rebuild_shows_at_the_next_step(club, league, records, monkeypatch):
    monkeypatch.setattr(work.count_games, "batch", 2)
    work.start_afresh(league, repair=True)
    step(league.pk)
    step(league.pk)
    game = club.store(structs.replace(records[0], played_at=records[-1].played_at + timedelta(1)))
    step(league.pk)
    scoring.undo(game, club.request(game), game.moves - 1)
    step(league.pk)
    assert LeagueStats(league).progress.games == len(records)
    game.refresh_from_db()
    scoring.redo(game, club.request(game))
    step(league.pk)
    meanwhile = shown(league)
    assert meanwhile.behind and work.waiting(league.pk).count() == len(records) - 2
    assert LeagueStats(league).progress.games == len(records) + 1
    assert meanwhile.players == list(totals(league).values())


def test_a_game_from_the_tables_goes_before_a_large_import(club, records, monkeypatch):
    monkeypatch.setattr(work.count_games, "batch", 2)
    fill(club.league, records)
    result(club.league, {"Ada": 1, "Bo": 2})
    step(club.league.pk)
    assert [(player.name, player.rating > 1500) for player in shown(club.league).players] == [
        ("Ada", True),
        ("Bo", False),
    ]


def test_statements_come_in_few_lengths():
    for count in range(300):
        some = list(halving(range(count), 100))
        assert [item for chunk in some for item in chunk] == list(range(count))
        assert set(map(len, some)) <= {1, 2, 4, 8, 16, 32, 64}


def test_a_rebuild_mends_whatever_was_damaged(league):
    sound, game = everything_stored(), league.games.first()
    Rollup.objects.filter(period="2026").update(counts=Rollup.objects.filter(period="").first().counts)
    StatsState.objects.update(progress=b"\x90")
    assert checking.league_differences(league.pk) == ["totals", "ratings"]
    Counted.objects.filter(pk=game.pk).update(facts=b"rubbish")
    assert checking.differences(game.pk) == ["statistics"] and checking.league_differences(league.pk) == ["totals"]
    Seat.objects.update(rank=9)
    Appearance.objects.filter(game=league.games.last()).update(circle=999)
    Game.objects.filter(pk=game.pk).update(status="void")
    rebuild(league)
    assert everything_stored() == sound and not Seat.objects.filter(rank=9).exists()


def test_a_damaged_row_does_not_block_the_league(club, league):
    game = league.games.first()
    Counted.objects.filter(pk=game.pk).update(facts=b"rubbish")
    void(club, game)
    catch_up(league)
    assert Counted.objects.count() == 11 and checking.league_differences(league.pk) == []


def test_a_game_that_fails_is_reported_and_the_rest_are_counted(club, league, unguarded_log):
    game = league.games.first()
    entry = StoredEntry.objects.filter(game=game, number=5)
    body = entry.get().body
    entry.update(body=b"{")
    rebuild(league)
    assert [each for each, _ in work.failures(work.failed(league.pk))] == [game]
    assert (Counted.objects.count(), shown(league).games_left_out, shown(league).behind) == (11, 1, False)
    pages = {who: club.client(who).get("/leagues/club/statistics/").text for who in ("player", "organiser")}
    assert "1 game could not be read" in pages["player"]
    assert f"<code>{game.uuid}" in pages["organiser"] and f"<code>{game.uuid}" not in pages["player"]
    entry.update(body=body)
    Job.objects.update(due=0)  # the time for another try has come
    catch_up(league)
    assert (Counted.objects.count(), shown(league).games_left_out) == (12, 0)


def test_a_database_that_is_away_is_not_blamed_on_the_game(club, records, monkeypatch):
    def away(*arguments):
        raise OperationalError("database is locked")

    club.store(records[0])
    monkeypatch.setattr(counting.Counter, "count", away)
    with pytest.raises(OperationalError):
        step(club.league.pk)
    assert not work.failed(club.league.pk).exists()


def test_a_league_counted_by_another_method_starts_afresh(club, league):
    before = shown(league).players
    StatsState.objects.update(method="older")
    assert (shown(league).players, shown(league).behind) == ([], True)
    work.queue_update(league.pk)  # as a worker does when it starts
    step(league.pk)
    assert club.client("player").get("/leagues/club/statistics/").status_code == 200
    catch_up(league)
    assert shown(league).players == before


def test_unfinished_void_and_reopened_games_never_count(club, records):
    club.start(("Playing", "Still"))
    void(club, result(club.league, {"Void": 1, "Too": 2}))
    game = club.store(records[0])
    assert set(totals(club.league)) == set(records[0].names)
    scoring.undo(game, club.request(game), game.moves - 1)
    assert totals(club.league) == {} and not Rollup.objects.exists()


def test_a_merge_pools_two_players_and_can_be_undone(club):
    result(club.league, {"Ada": 1, "Bo": 2})
    result(club.league, {"Addie": 1, "Bo": 2}, 1)
    apart, players = totals(club.league), {player.name: player for player in club.league.players.all()}
    merge(club.league, players["Addie"], players["Ada"])
    assert {name: each.wins for name, each in totals(club.league).items()} == {"Ada": 2, "Bo": 0}
    merge(club.league, players["Addie"], None)
    assert totals(club.league) == apart


def test_a_table_that_finishes_late_is_rated_from_a_near_checkpoint(club, monkeypatch):
    for day in range(70):
        result(club.league, {"Ada": 1 + day % 2, "Bo": 2 - day % 2}, day)
    catch_up(club.league)
    rated, play = [], rating.Progress.play
    monkeypatch.setattr(rating.Progress, "play", lambda *arguments: rated.append(1) or play(*arguments))
    result(club.league, {"Ada": 1, "Bo": 2}, 80)
    catch_up(club.league)
    assert len(rated) == 1
    result(club.league, {"Ada": 1, "Bo": 2}, 67.5)
    catch_up(club.league)
    assert len(rated) <= 1 + rating.NEAR


def test_noting_a_result_is_one_statement_for_statistics_and_one_for_its_review(club, records):
    game = club.store(records[0])
    with CaptureQueriesContext(connection) as queries:
        void(club, game)
    noted = [query["sql"] for query in queries if "analytics_" in query["sql"] or "common_job" in query["sql"]]
    assert len(noted) == 3  # the third is the feed's
