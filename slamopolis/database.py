"""Gets the database ready for a command."""

from datetime import UTC, datetime
from pathlib import Path

import click
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from games.leagues.models import League
from games.store.log import triggers
from slamopolis.backups import rolling
from slamopolis.backups.postgresql import ProgramFailed
from slamopolis.commands.support import BadInput


def migration_state(database: BaseDatabaseWrapper) -> tuple[bool, bool]:
    """Whether the database has been set up, and whether it has migrations to come."""
    try:
        executor = MigrationExecutor(database)
    except DatabaseError as error:
        raise BadInput(f"The database cannot be opened: {error}") from None
    loader = executor.loader
    if set(loader.applied_migrations) - set(loader.disk_migrations):
        raise BadInput("This database was last used by a newer Slamopolis. Upgrade, or restore an older backup.")
    return bool(loader.applied_migrations), bool(executor.migration_plan(loader.graph.leaf_nodes()))


def prepare() -> None:
    """Creates or migrates the database, backing it up first. Processes that start together take turns."""
    with (settings.DATA_DIR / "migrating.lock").open("ab") as lock:
        locks.lock(lock, locks.LOCK_EX)
        in_use, needs_migration = migration_state(connection)
        if needs_migration and in_use:
            click.echo(f"Upgrading the database. It is first saved as {_back_up()}", err=True)
        if needs_migration:
            call_command("migrate", verbosity=0, interactive=False)
        elif connection.vendor == "sqlite":
            triggers.install()  # in case an upgrade was cut short after its last migration


def league_named(slug: str) -> League:
    """For a command's LEAGUE argument."""
    prepare()
    if league := League.objects.filter(slug=slug).first():
        return league
    known = ", ".join(League.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
    raise BadInput(f"There is no league {slug!r}. The leagues here: {known}.")


def _back_up() -> Path:
    rolling.folder().mkdir(mode=0o700, exist_ok=True)
    try:
        return rolling.write(rolling.folder() / f"{rolling.BEFORE_UPGRADE}{datetime.now(UTC):{rolling.STAMP}}.zip")
    except ProgramFailed as error:
        raise BadInput(
            f"The database needs upgrading, but could not be backed up first: {error}. Put that right, or make "
            "your own backup and run: django-admin migrate --settings slamopolis.settings"
        ) from None
