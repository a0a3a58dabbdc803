"""Gets the database ready for a command."""

from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from slamopolis.commands.support import BadInput


def is_behind() -> bool:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise BadInput(f"The database cannot be opened: {error}") from None
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare() -> None:
    if is_behind():
        call_command("migrate", verbosity=0, interactive=False)
