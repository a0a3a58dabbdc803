from django.db import migrations

from games.common.migrations import add_jobs


class Migration(migrations.Migration):
    dependencies = [("seasons", "0002_fixture_seats"), ("common", "0001_initial")]

    operations = [
        add_jobs("count_season", 2, "seasons.Recount", lambda rows: {(row.season_id, "", 0) for row in rows.all()}),
        migrations.DeleteModel("Recount"),
    ]
