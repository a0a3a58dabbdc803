import pytest
from django.db import IntegrityError, connection, transaction

from games.engine.rules.moves import Slam
from games.engine.rules.record import Record, RecordPlayer
from games.store.log import schema, store
from slamopolis import database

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


def test_the_database_refuses_to_change_history(club):
    game = club.start()
    club.play(game, Slam("p1", []))
    before = store.rows(game)
    for statement in TAMPERING["any"] + TAMPERING[connection.vendor]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)
    assert store.rows(game) == before


def test_the_log_holds_no_names(club):
    players = [RecordPlayer("wilhelmina", "Wilhelmina"), RecordPlayer("bartholomew", "Bartholomew")]
    game = club.store(Record(format="slamopolis/1", tube_size=10, players=players, moves=[Slam("wilhelmina", [])]))
    logged = b"".join(row.body for row in store.rows(game)).lower()
    assert b"wilhelmina" not in logged
    assert b"bartholomew" not in logged
    assert game.player_ids == ["wilhelmina", "bartholomew"]


def test_an_upgrade_cut_short_after_its_last_migration_is_finished_at_the_next_start(club):
    game = club.start()
    schema.remove(plan=["a migration"])
    database.prepare()

    assert club.play(game, Slam("p1", [])).version == 2
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        game.entries.all().delete()
