from django.db import migrations

from games.common.migrations import add_jobs


class Migration(migrations.Migration):
    dependencies = [("venue", "0001_initial"), ("common", "0001_initial")]

    operations = [
        add_jobs("call_time", 0, "venue.Clock", lambda rows: [(row.pk, "", 0) for row in rows.exclude(ends_at=None)]),
    ]
