from typing import Any

from django.db import migrations

from games.leagues.names import MAX_NAME, searchable
from games.leagues.short_names import Distinct, shortened


def give_short_names(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("leagues", "Player").objects.using(schema_editor.connection.alias)
    for league in set(players.values_list("league", flat=True)):
        rows, distinct = list(players.filter(league=league).order_by("pk")), Distinct([])
        people = (row for row in rows if not row.merged_into_id)
        short = {row.pk: distinct(row.name if row.erased else shortened(row.name)) for row in people}
        for row in rows:
            row.short_name = short[row.merged_into_id or row.pk]
            row.short_search = searchable(row.short_name)[:MAX_NAME]
        players.bulk_update(rows, ["short_name", "short_search"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0004_short_names")]

    operations = [migrations.RunPython(give_short_names, migrations.RunPython.noop)]
