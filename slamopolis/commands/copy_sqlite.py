from typing import Any

import click
from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model
from django.db.utils import ConnectionHandler

from games.leagues.models import Account, League
from slamopolis import database, datafolder
from slamopolis.commands.progress import progress
from slamopolis.commands.support import BadInput

SOURCE = "embedded"
MADE_BY_MIGRATE = ("auth", "contenttypes")


@click.command()
def command() -> None:
    """Copy the whole embedded database into the empty PostgreSQL database that DATABASE_URL names.

    Stop the site first. The SQLite file is left as it is, and keys and uploads stay in the data folder.
    """
    file = settings.DATA_DIR / datafolder.DATABASE
    if connection.vendor != "postgresql":
        raise BadInput("Set DATABASE_URL to the PostgreSQL database to copy into.")
    if not file.exists():
        raise BadInput(f"There is no embedded database in {settings.DATA_DIR}.")
    source = ConnectionHandler({"default": {}, SOURCE: {"ENGINE": "slamopolis.sqlite", "NAME": str(file)}})
    connections[SOURCE] = source[SOURCE]
    if database.migration_state(source[SOURCE]) != (True, False):
        raise BadInput("The embedded database is out of date. Run `slamopolis rebuild` without DATABASE_URL first.")
    database.prepare()
    if Account.objects.exists() or League.objects.exists():
        raise BadInput("That PostgreSQL database already holds an installation. Nothing was copied.")

    models = [
        each for each in apps.get_models(include_auto_created=True) if each._meta.app_label not in MADE_BY_MIGRATE
    ]
    # Foreign keys are checked at the commit, so the tables may come in any order.
    with transaction.atomic(SOURCE), transaction.atomic(), connection.cursor() as cursor:
        rows = sum(_copy(model, cursor) for model in progress(models, "Copying tables"))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        cursor.execute("ANALYZE")
    click.echo(f"Copied {rows:,} rows. Check them with `slamopolis verify --all`.", err=True)


def _copy(model: type[Model], cursor: Any) -> int:
    fields, quote = model._meta.local_concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    rows = model._base_manager.using(SOURCE).order_by().values_list(*(field.attname for field in fields))
    with cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy:
        for row in rows.iterator():
            copy.write_row([f.get_db_prep_save(value, connection) for f, value in zip(fields, row, strict=True)])
    return rows.count()
