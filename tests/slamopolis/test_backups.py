"""The backups that `serve` keeps by itself."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Barrier
from zipfile import ZipFile

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from games.common import outbox, steady
from games.common.models import Job
from games.leagues.models import Account
from slamopolis.backups import archive, postgresql, rolling
from slamopolis.backups.rolling import Backup, keep_backups
from slamopolis.datafolder import DATABASE
from slamopolis.erasure.erasing import erase


@pytest.fixture
def owner(transactional_db, club, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    club.accounts["owner"] = Account.objects.create_superuser("owner")
    return club.client("owner")


def work():
    keep_backups.jobs.update(due=0)
    outbox.run_next(keep_backups.jobs)


def age(hours):
    """Makes the latest backup that much older."""
    at = rolling.latest().made_at - timedelta(hours=hours)
    rolling.latest().path.rename(rolling.folder() / f"automatic-{at:{rolling.STAMP}}.zip")


def names_in(backup, folder):
    """Restores it, on PostgreSQL into a database of its own."""
    if connection.vendor == "postgresql":
        copy = connection.copy()
        copy.settings_dict["NAME"] += "_restored"
        with connection.cursor() as cursor, ExitStack() as later:
            cursor.execute(f"CREATE DATABASE {copy.settings_dict['NAME']}")
            later.callback(cursor.execute, f"DROP DATABASE {copy.settings_dict['NAME']}")
            later.callback(copy.close)
            archive.restore(backup, folder, postgresql.PostgreSQL(copy.settings_dict))
            return {name for (name,) in copy.cursor().execute("SELECT name FROM leagues_player")}
    archive.restore(backup, folder)
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return {name for (name,) in database.execute("SELECT name FROM leagues_player")}


def test_the_owner_sees_the_age_of_the_last_and_downloads_one_that_restores(owner, club, tmp_path):
    club.start()
    assert "No backup yet" in owner.get(reverse("backups")).text
    rolling.start()
    work()
    age(2)
    assert "Last backup: 2\xa0hours ago" in owner.get("/").text
    assert "Last backup" not in club.client("organiser").get("/").text
    address = reverse("backup", args=[rolling.latest().path.stem])
    assert address in owner.get(reverse("backups")).text
    (file := tmp_path / "downloaded.zip").write_bytes(b"".join(owner.get(address)))
    assert names_in(file, tmp_path / "elsewhere") == {"Ada", "Bo"}
    assert owner.get(address, REMOTE_ADDR="192.168.1.77").status_code == 403
    assert owner.get(reverse("backup", args=["secret"])).status_code == 404


def test_one_job_goes_on_making_them_however_often_the_site_starts(owner):
    for _ in range(3):
        rolling.start()
        work()
    assert (len(rolling.listed()), keep_backups.jobs.count()) == (1, 1)
    age(1)
    work()
    assert (len(rolling.listed()), keep_backups.jobs.count()) == (2, 1)
    assert {path.name[:10] for path in rolling.folder().iterdir()} == {"automatic-"}


def test_workers_that_start_together_make_one_between_them(owner, monkeypatch):
    together, only_maker, write, written = Barrier(3), rolling._only_maker, archive.write, []
    monkeypatch.setattr(rolling, "_only_maker", lambda: (together.wait(30), only_maker())[1])
    monkeypatch.setattr(archive, "write", lambda *arguments: written.append(1) or write(*arguments))

    def worker(_):
        with closing(connection):
            return keep_backups.run([Job(key=rolling.ROLLING)])

    with ThreadPoolExecutor(3) as workers:
        assert min(workers.map(worker, range(3))) >= rolling.EVERY.total_seconds()
    assert (len(written), len(rolling.listed())) == (1, 1)


def test_the_owner_is_told_when_no_worker_makes_them(owner):
    rolling.start()
    assert "failing" not in owner.get("/").text
    keep_backups.jobs.update(since=steady.now() - 700, due=steady.now() - 700)
    assert "Backups are failing" in owner.get("/").text and "No worker" in owner.get(reverse("backups")).text
    keep_backups.jobs.update(leased_until=steady.now() + 100)
    assert "failing" not in owner.get("/").text


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL needs other programs")
def test_the_owner_is_told_when_postgresql_cannot_be_saved(owner, monkeypatch, tmp_path):
    def fails_with(words):
        with pytest.raises(postgresql.ProgramFailed):
            work()
        return words in owner.get(reverse("backups")).text and not list(rolling.folder().iterdir())

    rolling.start()
    with monkeypatch.context() as broken:
        broken.setenv("PATH", str(tmp_path))
        assert fails_with("pg_dump is missing. Install")
    dump = postgresql.PostgreSQL.dump
    with monkeypatch.context() as broken:
        cut_short = lambda self, file: (dump(self, file), file.write_bytes(file.read_bytes()[:-200]))  # noqa: E731
        broken.setattr(postgresql.PostgreSQL, "dump", cut_short)
        assert fails_with("pg_restore: error")
    work()
    assert rolling.latest() and "failing" not in owner.get("/").text


def test_one_that_does_not_open_is_not_kept_and_costs_no_older_one(owner, monkeypatch):
    rolling.start()
    work()
    age(24 * 100)
    good, write = rolling.listed(), archive.write

    def write_badly(*arguments):
        content = bytearray((file := write(*arguments)).read_bytes())
        with ZipFile(file) as written:
            start = written.infolist()[0].header_offset + 200
        content[start : start + 200] = bytes(200)  # one flipped bit may unpack to the same bytes
        file.write_bytes(content)
        return file

    monkeypatch.setattr(archive, "write", write_badly)
    with pytest.raises(archive.BadBackup):
        work()
    assert list(rolling.folder().iterdir()) == [good[0].path]
    assert "Backups are failing" in owner.get("/").text and "damaged" in owner.get(reverse("backups")).text


@pytest.mark.parametrize(
    ("share", "free", "cause"), [(1e-9, 0, "more than backups may use"), (5, 2**60, "nearly full")]
)
def test_they_never_take_more_than_their_share_or_fill_the_disk(owner, settings, monkeypatch, share, free, cause):
    settings.BACKUP_SHARE = share
    monkeypatch.setattr(rolling, "LEAVE_FREE", free)
    rolling.start()
    with pytest.raises(rolling.NoRoom):
        work()
    assert not rolling.listed() and cause in owner.get(reverse("backups")).text


def test_an_erased_name_leaves_with_the_older_backups(owner, club, tmp_path):
    club.start()
    keep_backups.run([Job(key=rolling.NOW)])
    age(1)
    (rolling.folder() / "before-upgrade-20200101-120000.zip").write_bytes(b"PK")
    erase(club.league, club.league.players.get(name="Ada").pk)
    assert "being made" in owner.post(reverse("backups"), follow=True).text
    work()
    assert len(rolling.listed()) == 3 and not keep_backups.jobs.exists()
    owner.post(reverse("delete-older-backups", args=[rolling.latest().path.stem]))
    [left] = rolling.listed()
    assert "Ada" not in names_in(left.path, tmp_path / "elsewhere")


def test_they_can_be_switched_off(db, settings):
    settings.BACKUP_SHARE = 0
    rolling.start()
    assert not keep_backups.jobs.exists()


@given(st.lists(st.integers(0, 24 * 100), min_size=1, unique=True), st.integers(0, 30))
def test_what_is_kept_fits_and_holds_the_latest(hours_ago, room):
    now = timezone.now()
    backups = [Backup(now - timedelta(hours=hours), Path(), 1) for hours in sorted(hours_ago)]
    kept = rolling.worth_keeping(backups, room)
    assert kept[0] == backups[0] and len(kept) <= max(room, 1)
    assert all(now - each.made_at <= rolling.KEPT_FOR for each in kept[rolling.LATEST :])


def test_a_weekly_club_keeps_the_end_of_each_night_for_two_months(monkeypatch):
    kept, first = [], datetime(2026, 1, 6, 18, tzinfo=UTC)
    for week in range(12):
        for quarter in range(12):
            now = first + timedelta(weeks=week, minutes=15 * quarter)
            monkeypatch.setattr(timezone, "now", lambda now=now: now)
            kept = rolling.worth_keeping([Backup(now, Path(), 1), *kept], 100)
    assert [(now - each.made_at).days for each in kept if f"{each.made_at:%H:%M}" == "20:45"] == list(range(0, 56, 7))
