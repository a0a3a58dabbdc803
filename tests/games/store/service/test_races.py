from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection, transaction

from games.engine.bots.simulate import season
from games.engine.rejections import Stale
from games.engine.rules.moves import EndTurn, Slam
from games.leagues.models import Player
from games.leagues.roster import Roster
from games.store.log import repository
from games.store.log.models import Game, StoredEntry
from games.store.projector import rebuild, table_cache
from games.store.service import drafts, scoring, starting
from games.store.service.append import Request
from games.store.service.batch import Batch

pytestmark = pytest.mark.django_db(transaction=True)


def race(club, game, keys):
    barrier = Barrier(len(keys))

    def write(key):
        own = repository.game(game.uuid)
        barrier.wait()
        try:
            return scoring.record_moves(own, Request(club.caller(), 1, key), [Slam("p1", [])]).version
        except Stale as stale:
            return stale.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(keys)) as pool:
        return list(pool.map(write, keys))


def test_of_several_writers_one_wins_and_the_rest_are_told(club):
    answers = race(club, club.start(), "abcdef")
    assert (answers.count(2), answers.count("stale_version")) == (1, 5)


def test_a_request_racing_its_own_retries_is_written_once(club):
    game = club.start()
    assert race(club, game, "aaaaaa") == [2] * 6
    assert len(repository.rows(game)) == 2


def test_a_game_starts_though_another_request_makes_each_of_its_new_players_first(club, monkeypatch):
    names, store_one = ["Ada", "Bo", "Cy", "Di"], starting.store_one

    def overtaken(roster, draft):
        for player in roster.new[:1]:
            Player.objects.create(league=club.league, name=player.name)
        return store_one(roster, draft)

    monkeypatch.setattr(starting, "store_one", overtaken)
    assert starting.start_game(club.league, club.caller(), names, 30).seats.count() == Player.objects.count() == 4


def test_a_rolled_back_move_leaves_no_trace_in_the_kept_table(club):
    game = club.start()
    with transaction.atomic():
        club.play(game, Slam("p1", []), EndTurn("p1"))
        transaction.set_rollback(True)
    assert table_cache.peek(repository.game(game.uuid)).turn.seat == 0


def stage(club, batch):
    for record in season(40, 1):
        batch.add(drafts.from_record(club.league, club.caller(), record, batch.roster.table(record.names)))


def test_a_large_batch_is_unseen_until_it_is_published(club):
    with Batch(Roster(club.league)) as batch:
        stage(club, batch)
        assert Game.with_staged.exists()
        assert not club.league.games.exists()
        assert repository.game(Game.with_staged.first().uuid) is None
        batch.publish()
    assert [rebuild.differences(game.pk) for game in club.league.games.all()] == [[]] * 40


def test_a_batch_that_fails_leaves_nothing(club):
    with pytest.raises(ZeroDivisionError), Batch(Roster(club.league)) as batch:
        stage(club, batch)
        batch.publish(also=lambda: 1 / 0)
    assert (Game.with_staged.count(), StoredEntry.objects.count(), Player.objects.count()) == (0, 0, 0)
