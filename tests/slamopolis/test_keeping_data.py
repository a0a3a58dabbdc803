"""Backups, upgrades and the move to PostgreSQL, through the real commands."""

import json
import stat
import subprocess
import sys
from zipfile import ZipFile

import psycopg
import pytest

from games.common import restored
from tests.faults.scorekeepers import Scorekeepers
from tests.support.installation import Installation, eventually
from tests.support.programs import free_port


@pytest.fixture
def league(installation):
    installation.run("simulate", "--games", 4, "--seed", 1, "--out", "games")
    installation.run("import", "club", *(installation.folder / "games").iterdir(), "--create")
    return installation


def signer(installation, out):
    installation.run("export", "club", "--out", out)
    log = next((installation.folder / out / "logs").iterdir())
    fingerprint = installation.run("key").stdout.split()[0]
    installation.run("verify", log, "--fingerprint", fingerprint)
    return fingerprint


def figures(installation):
    return json.loads(installation.run("stats", "club", "--json").stdout)


def test_a_backup_made_during_play_restores_elsewhere_and_signs_with_the_same_key(league, tmp_path):
    fingerprint, port, backup = signer(league, "before"), free_port(), tmp_path / "backup.zip"
    (league.data / "uploads").mkdir(exist_ok=True)
    (league.data / "uploads" / "photo.jpg").write_bytes(b"a photo")
    league.serve(port=port)
    with Scorekeepers([port], league.run("token", "club", "--role", "scorekeeper").stdout.strip(), "club") as keepers:
        eventually(lambda: len(keepers.acknowledged) > 50)
        before = list(keepers.acknowledged)
        league.run("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "already exists" in league.run("backup", backup, status=2).stderr
    assert "is running" in league.run("restore", backup, "--replace", status=2).stderr

    elsewhere = Installation(tmp_path / "elsewhere")
    elsewhere.run("restore", backup)
    elsewhere.run("verify", "--all")
    assert signer(elsewhere, "after") == fingerprint
    assert (elsewhere.data / restored.FILE).exists() and not (league.data / restored.FILE).exists()
    assert (elsewhere.data / "uploads" / "photo.jpg").read_bytes() == b"a photo"
    logs = {path.name: path.read_text() for path in (elsewhere.folder / "after" / "logs").iterdir()}
    for game, version, _ in before:
        assert next(text for text in logs.values() if game in text).count('"previous"') >= version


def test_restore_never_overwrites_silently(league, tmp_path):
    backup = tmp_path / "backup.zip"
    league.run("backup", backup)
    assert "already holds" in league.run("restore", backup, status=2).stderr
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-500])
    assert "damaged" in league.run("restore", tmp_path / "cut.zip", "--replace", status=2).stderr
    assert not list(league.data.glob("replaced-*"))
    league.run("restore", backup, "--replace")
    [aside] = league.data.glob("replaced-*")
    assert (aside / "slamopolis.sqlite3").exists()
    assert figures(league)["players"]


def unapply_a_migration(installation):
    command = [sys.executable, "-m", "django", "migrate", "sessions", "zero", "--settings", "slamopolis.settings"]
    subprocess.run(command, env=installation.env, check=True, capture_output=True)


def test_serve_backs_up_before_it_migrates(league):
    assert not (league.data / "backups").exists()
    unapply_a_migration(league)
    league.serve()
    [backup] = (league.data / "backups").iterdir()
    with ZipFile(backup) as archive:
        assert {"slamopolis.sqlite3", "keys/secret"} <= set(archive.namelist())
    league.run("verify", "--all")


def test_an_installation_moves_to_postgresql_where_what_serve_keeps_restores(league, postgresql, tmp_path):
    before, fingerprint = figures(league), signer(league, "before")
    league.env["DATABASE_URL"] = postgresql.url
    league.run("copy-sqlite")
    assert "already holds" in league.run("copy-sqlite", status=2).stderr
    league.run("verify", "--all")
    assert (figures(league), signer(league, "after")) == (before, fingerprint)

    unapply_a_migration(league)
    league.run("simulate", "--games", 1, "--seed", 2, "--out", "more")
    league.run("import", "club", *(league.folder / "more").iterdir())
    assert figures(league) != before
    [before_upgrade] = (league.data / "backups").iterdir()
    with ZipFile(before_upgrade) as archive:
        assert archive.read("postgresql.dump").startswith(b"PGDMP")

    league.serve()
    [kept] = eventually(lambda: list((league.data / "backups").glob("automatic-*.zip")))
    league.stop()
    elsewhere = Installation(tmp_path / "elsewhere")
    assert "Set DATABASE_URL" in elsewhere.run("restore", kept, status=2).stderr
    elsewhere.env["DATABASE_URL"] = postgresql.url
    assert "holds an installation" in elsewhere.run("restore", kept, status=2).stderr
    with psycopg.connect(postgresql.url, autocommit=True) as server:
        server.execute("CREATE ROLE club LOGIN")
        server.execute("CREATE DATABASE again OWNER club")
    elsewhere.env["DATABASE_URL"] = f"postgres://club@127.0.0.1:{postgresql.port}/again?prepare_threshold=9"
    assert "paused" in elsewhere.run("restore", kept).stderr
    elsewhere.run("verify", "--all")
    assert (figures(elsewhere), signer(elsewhere, "again")) == (figures(league), fingerprint)
