"""The commands and Celery, in an installation of their own."""

import json
import sqlite3
import subprocess
import sys
import urllib.request
from contextlib import closing
from math import log
from pathlib import Path

import psycopg

from games.engine.rules.record import write_record
from slamopolis.datafolder import DATABASE
from tests.support.installation import Installation, eventually

VERIFYING = "FROM common_job WHERE kind = 'verify_games'"


def query(installation, sql):
    with closing(sqlite3.connect(installation.data / DATABASE, timeout=20)) as database, database:
        return database.execute(sql).fetchall()


def imported(installation, records):
    files = [installation.folder / f"{number}.json" for number in range(len(records))]
    for file, record in zip(files, records, strict=True):
        file.write_bytes(write_record(record))
    installation.run("import", "club", *files, "--create")
    return files


def test_stats_equals_the_sums_of_check_before_and_after_a_rebuild(installation, records):
    checked = installation.run("check", "--json", *imported(installation, records)).stdout.splitlines()
    expected = {}
    for record, line in zip(records, checked, strict=True):
        for name, player in zip(record.names, json.loads(line)["players"], strict=True):
            before = expected.get(name, {})
            expected[name] = {key: before.get(key, 0) + count for key, count in player["box"].items()}
    printed = installation.run("stats", "club", "--json", "--chances").stdout
    assert {each["name"]: each["box"] for each in json.loads(printed)["players"]} == expected

    query(installation, "DELETE FROM analytics_rollup")
    rebuilt = installation.run("rebuild")
    assert (rebuilt.stdout, "12 games" in rebuilt.stderr) == ("", True)
    assert installation.run("stats", "club", "--json", "--chances").stdout == printed
    scores = installation.run("log-loss", "club").stdout.splitlines()[1].split("\t")
    assert (scores[0], scores[-1]) == ("club", f"{log(2):.4f}")

    [(game,)] = query(installation, "SELECT uuid FROM log_game WHERE id = 1")
    query(installation, "DROP TRIGGER entry_never_updated")
    query(installation, "UPDATE log_entry SET body = x'7b' WHERE game_id = 1 AND number = 3")
    assert game[:8] in installation.run("rebuild", status=1).stderr
    assert query(installation, "SELECT COUNT(*) FROM analytics_counted") == [(11,)]


def test_celery_counts_and_verifies_and_a_killed_worker_is_made_good(tmp_path, postgresql, redis_server, records):
    installation, records = Installation(tmp_path, DATABASE_URL=postgresql.url, REDIS_URL=redis_server.url), records[:3]
    database, other = psycopg.connect(postgresql.url, autocommit=True), psycopg.connect(postgresql.url)

    def shown():
        with urllib.request.urlopen(f"{installation.url}/api/v1/leagues/club/statistics/") as answer:
            return json.load(answer)

    def finds(sql):
        return database.execute(sql).fetchall()

    def verified_by_the_worker(errors):
        """The command queues its jobs, and reads the rollups before it takes any. That is where it is held."""
        other.execute("LOCK TABLE analytics_rollup")
        command = installation.spawn("verify", "--all")
        eventually(lambda: finds("SELECT FROM pg_locks WHERE relation = 'analytics_rollup'::regclass AND NOT granted"))
        eventually(lambda: not finds(f"SELECT {VERIFYING} AND error = ''"))
        assert len(finds(f"SELECT {VERIFYING}")) == errors
        other.rollback()
        return command.wait(60)

    try:
        imported(installation, records)
        database.execute("UPDATE leagues_league SET public = TRUE")
        installation.serve()
        assert shown() == {"players": [], "behind": True, "games_left_out": 0}
        other.execute("LOCK TABLE analytics_counted IN SHARE MODE")  # so that no batch is written before the kill
        worker = installation.spawn("worker")
        eventually(lambda: finds("SELECT FROM common_job WHERE kind = 'count_games' AND leased_until > 0"))
        installation.kill(worker)
        other.rollback()
        assert shown()["behind"]

        database.execute("UPDATE common_job SET leased_until = leased_until - 8 WHERE leased_until > 8")  # a short wait
        installation.spawn("worker")
        eventually(lambda: not shown()["behind"])
        assert sum(player["games"] for player in shown()["players"]) == sum(len(each.players) for each in records)

        eventually(lambda: not finds("SELECT FROM common_job WHERE kind = 'update_statistics'"))
        assert verified_by_the_worker(errors=0) == 0 and "Verified 3 games" in installation.output
        [(game,)] = finds("SELECT uuid FROM log_game WHERE id = 2")
        database.execute("DROP TRIGGER entry_never_updated ON log_entry")
        database.execute("UPDATE log_entry SET body = body || ' ' WHERE game_id = 2 AND number = 3")
        assert verified_by_the_worker(errors=1) == 1
        assert f"Game {game} of club fails verification at entry 3" in installation.output
        assert not finds(f"SELECT {VERIFYING}")
    finally:
        installation.stop()
        database.close()
        other.close()


SHARED = """
import django
django.setup()
from analytics.pipeline.work import count_games
from slamopolis.commands import cores
from slamopolis.verifying import queue_every_game, verify_games
from tests.support.installation import eventually
cores.psutil.cpu_count = lambda: 2
jobs = queue_every_game()
with cores.on_all_cores([count_games, verify_games], cores.GAMES_A_PROCESS):
    eventually(lambda: not jobs.exists() and not count_games.jobs.exists())
"""


def test_a_spawned_process_takes_a_commands_jobs(installation, records):
    imported(installation, records[:2])
    environment = installation.env | {"DJANGO_SETTINGS_MODULE": "slamopolis.settings"}
    subprocess.run([sys.executable, "-c", SHARED], env=environment, cwd=Path(__file__).parents[2], check=True)
    assert query(installation, "SELECT COUNT(*) FROM analytics_counted") == [(2,)]
