"""These tables start empty. The digest of the method has changed too, so every league is counted again."""

from typing import Any

from django.db import migrations

from analytics.models import Changes, Day, Moment, Places

COLUMNS: dict[str, dict[str, Any]] = {
    "counted": {"played_at": Moment(), "day": Day(), "places": Places()},
    "appearance": {"played_at": Moment(), "day": Day()},
    "ratedgame": {"ratings": Changes()},
    "ratedskill": {},
}


class Remake(migrations.SeparateDatabaseAndState):
    """Makes the tables afresh, since PostgreSQL cannot cast these columns even when they are empty."""

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        for table in COLUMNS:
            schema_editor.delete_model(from_state.apps.get_model(app_label, table))
            schema_editor.create_model(to_state.apps.get_model(app_label, table))

    database_backwards = database_forwards


class Migration(migrations.Migration):
    dependencies = [("analytics", "0006_all_time_counts")]

    operations = [
        Remake(
            state_operations=[
                migrations.AlterField(table, name, field)
                for table, fields in COLUMNS.items()
                for name, field in fields.items()
            ]
        )
    ]
