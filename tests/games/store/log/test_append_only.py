import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Slam, ToLine
from games.engine.rules.options import FIRST_OPTIONS, Options
from games.engine.rules.record import Record, RecordPlayer
from games.store.log import repository, sql, triggers
from games.store.log.files import texts_of
from games.store.log.models import Game
from games.store.projector import rebuild
from games.store.service import scoring
from games.store.service.append import Request
from slamopolis import database
from tests.conftest import drop_log_triggers

TAMPERING = {
    "any": [
        "UPDATE log_entry SET hash = 'x'",
        "DELETE FROM log_entry",
        "DELETE FROM log_entry WHERE number = 2",
        "UPDATE log_game SET staged = TRUE",
    ],
    "sqlite": ["INSERT OR REPLACE INTO log_entry SELECT * FROM log_entry"],
    "postgresql": ["SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE log_entry"],
}


def assert_guarded(game):
    before = repository.rows(game)
    for statement in TAMPERING["any"] + TAMPERING[connection.vendor]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)
    assert repository.rows(game) == before


def test_the_database_refuses_to_change_history(club):
    game = club.start()
    club.play(game, Slam("p1", []))
    assert_guarded(game)


def test_dropping_the_step_offsets_keeps_every_byte_and_trigger(transactional_db, club):
    game = club.start()
    scoring.record_moves(game, Request(club.caller(), 1, "a key"), [Slam("p1", [Kap("k", "Zoë 🥛", 1, 2)])])
    columns = 'game_id, number, "after", body, hash, "key", request'
    before = sql.fetch(f"SELECT {columns} FROM log_entry ORDER BY number", [])
    drop_log_triggers()
    game.entries.all().delete()
    call_command("migrate", "log", "0001", verbosity=0)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO log_entry ({columns}, steps_at, steps_size) VALUES ({'%s, ' * 7} 9, 9)", before
        )

    call_command("migrate", verbosity=0)

    assert len(sql.fetch("SELECT * FROM log_entry", [])[0]) == len(before[0])
    assert sql.fetch(f"SELECT {columns} FROM log_entry ORDER BY number", []) == before
    assert_guarded(game)
    assert club.play(game, ToLine("p1", ["k"])).version == 3


def test_an_upgrade_keeps_sealed_texts_and_options(transactional_db, club):
    club.league.rule_options = {"ties": "defender"}
    game = club.start(["Zoë 🥛", "Bo"])
    texts = texts_of(game)
    call_command("migrate", "log", "0004", verbosity=0)
    assert set(sql.fetch("SELECT digest, salt FROM log_seal", [])) == {(key, each.salt) for key, each in texts.items()}
    assert Game.objects.get().rule_options.keys() == FIRST_OPTIONS
    call_command("migrate", verbosity=0)
    assert (texts_of(game), rebuild.differences(game.pk)) == (texts, [])
    assert Game.objects.get().options == Options(ties="defender")


def test_the_log_holds_no_names(club):
    players = [RecordPlayer("wilhelmina", "Wilhelmina"), RecordPlayer("bartholomew", "Bartholomew")]
    game = club.store(Record(format="slamopolis/1", tube_size=10, players=players, moves=[Slam("wilhelmina", [])]))
    logged = b"".join(row.body for row in repository.rows(game)).lower()
    assert b"wilhelmina" not in logged
    assert b"bartholomew" not in logged
    assert game.player_ids == ["wilhelmina", "bartholomew"]


def test_an_upgrade_cut_short_after_its_last_migration_is_finished_at_the_next_start(club):
    game = club.start()
    triggers.remove(plan=["a migration"])
    database.prepare()

    assert club.play(game, Slam("p1", [])).version == 2
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        game.entries.all().delete()
