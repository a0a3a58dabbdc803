"""The backups that `serve` makes by itself, in the data folder's `backups/`."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from games.common import outbox
from games.common.models import Job
from slamopolis.backups import archive
from slamopolis.backups.postgresql import PostgreSQL
from slamopolis.datafolder import BACKUPS

EVERY = timedelta(minutes=15)
REST = 50  # times as long as a backup took, so that a large installation spends little of its time on them
KEPT_FOR = timedelta(days=60)
# The latest few are kept, and the last of so many hours, days and weeks. Only those in which the site ran count.
LATEST, PERIODS = 3, {"%Y-%j %H": 6, "%Y-%j": 7, "%G-%V": 8}
LEAVE_FREE = 200 * 2**20  # for the games that are being recorded
AUTOMATIC, BEFORE_UPGRADE, STAMP = "automatic-", "before-upgrade-", "%Y%m%d-%H%M%S"
ROLLING, NOW = "rolling", "now"  # the job's keys

_DATABASE_SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
    "postgresql": "SELECT pg_database_size(current_database())",
}


class NoRoom(Exception):
    pass


class Backup(NamedTuple):
    made_at: datetime
    path: Path
    size: int

    @property
    def is_automatic(self) -> bool:
        return self.path.name.startswith(AUTOMATIC)


def folder() -> Path:
    return Path(settings.DATA_DIR, BACKUPS)


def is_on() -> bool:
    return bool(settings.BACKUP_SHARE > 0)


def write(target: Path) -> Path:
    """A backup of this installation as it stands."""
    database = connection.settings_dict
    source = Path(database["NAME"]) if connection.vendor == "sqlite" else PostgreSQL(database)
    return archive.write(settings.DATA_DIR, source, target)


def allowance() -> int:
    """Bytes, for all the automatic backups together."""
    return int(shutil.disk_usage(settings.DATA_DIR).total * settings.BACKUP_SHARE / 100)


def listed() -> list[Backup]:
    """The latest first. Those dated after today, by a clock that was or is wrong, come last."""
    found, now = [], timezone.now()
    for start in AUTOMATIC, BEFORE_UPGRADE:
        for path in folder().glob(f"{start}*.zip"):
            with suppress(ValueError, FileNotFoundError):
                made_at = datetime.strptime(path.stem.removeprefix(start), STAMP).replace(tzinfo=UTC)
                found.append(Backup(made_at, path, path.stat().st_size))
    return sorted(found, key=lambda backup: (backup.made_at <= now, backup), reverse=True)


def latest() -> Backup | None:
    return next((backup for backup in listed() if backup.is_automatic and backup.made_at <= timezone.now()), None)


def start() -> None:
    if is_on():
        keep_backups.enqueue([ROLLING], delay=10)


@outbox.kind("Making a backup", outbox.Priority.LOW, lease=600)
def keep_backups(job: Job) -> float | None:
    if not is_on():
        return None
    last = latest()
    if job.key == ROLLING and last and (wait := last.made_at + EVERY - timezone.now()) > timedelta():
        return wait.total_seconds()
    began = time.monotonic()
    with _only_maker():
        if job.key == NOW or latest() == last:  # or another worker has made it while this one waited
            _make()
    return max(EVERY.total_seconds(), REST * (time.monotonic() - began)) if job.key == ROLLING else None


def _make() -> None:
    """No backup is deleted until the new one has been unpacked and checked."""
    _require_room()
    made_at, draft = timezone.now(), folder() / "tmp-unchecked"
    draft.mkdir(mode=0o700)
    archive.check(written := write(draft / "backup.zip"))
    written.replace(folder() / f"{AUTOMATIC}{made_at:{STAMP}}.zip")
    automatic = [backup for backup in listed() if backup.is_automatic]
    _delete(set(automatic) - set(worth_keeping(automatic, allowance())))


def worth_keeping(backups: list[Backup], room: int) -> list[Backup]:
    """`backups` is in the order of `listed`."""
    wanted, oldest = set(backups[:LATEST]), timezone.now() - KEPT_FOR
    for period, count in PERIODS.items():
        last_of: dict[str, Backup] = {}
        for backup in backups:
            if backup.made_at > oldest:
                last_of.setdefault(f"{backup.made_at:{period}}", backup)
        wanted.update(list(last_of.values())[:count])
    kept: list[Backup] = []
    for backup in backups:
        if backup in wanted and (not kept or backup.size + sum(each.size for each in kept) <= room):
            kept.append(backup)
    return kept


def delete_older_than(backup: Backup) -> int:
    """Those made before an upgrade go too. Gives how many could not be deleted."""
    return _delete({each for each in listed() if each.made_at < backup.made_at or each.made_at > timezone.now()})


def _delete(backups: set[Backup]) -> int:
    for backup in backups:
        with suppress(PermissionError):  # Windows keeps a file that is being downloaded
            backup.path.unlink(missing_ok=True)
    return sum(backup.path.exists() for backup in backups)


@contextmanager
def _only_maker() -> Iterator[None]:
    """Clears away drafts, of which a killed worker may have left one."""
    folder().mkdir(mode=0o700, exist_ok=True)
    with (settings.DATA_DIR / "backup.lock").open("ab") as lock:
        locks.lock(lock, locks.LOCK_EX)
        shutil.rmtree(folder() / "tmp-unchecked", ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(folder() / "tmp-unchecked", ignore_errors=True)


def _require_room() -> None:
    with connection.cursor() as cursor:
        cursor.execute(_DATABASE_SIZE[connection.vendor])
        size = cursor.fetchone()[0] + archive.size_of_files(settings.DATA_DIR)
    if size > allowance():
        share = f"{settings.BACKUP_SHARE:g}% of the disk"
        raise NoRoom(f"The site's {filesizeformat(size)} is more than backups may use, which is {share}.")
    needed = 2 * size + LEAVE_FREE  # the file, and its contents while they are checked
    if needed > shutil.disk_usage(settings.DATA_DIR).free:
        raise NoRoom(f"The disk is nearly full. Making a backup needs {filesizeformat(needed)} free.")
