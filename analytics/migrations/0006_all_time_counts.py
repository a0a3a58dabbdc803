"""The dashboard ranks every player by their all-time counts, whose rows take a page each because of their rivals.

SQLite only. PostgreSQL keeps large values apart by itself, and indexing `counts` would slow all its updates of rollups.
"""

from typing import Any

from django.db import migrations

_INDEX = """
CREATE INDEX all_time_counts ON analytics_rollup (league_id, generation, period, opponent, player, size, counts)
WHERE period = ''
"""


def _on_sqlite(sql: str) -> Any:
    return lambda apps, editor: editor.execute(sql) if editor.connection.vendor == "sqlite" else None


class Migration(migrations.Migration):
    dependencies = [("analytics", "0005_compact")]

    operations = [migrations.RunPython(_on_sqlite(_INDEX), _on_sqlite("DROP INDEX all_time_counts"))]
