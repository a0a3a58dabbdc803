from time import time

from django.db import migrations

from games.common.migrations import add_jobs


class Migration(migrations.Migration):
    dependencies = [("people", "0002_invitations_to_grants"), ("common", "0001_initial")]

    operations = [
        add_jobs(
            "send_reset_mail",
            1,
            "people.ResetRequest",
            lambda rows: [(row.pk, "", min(row.asked_at.timestamp(), time())) for row in rows.exclude(due_at=None)],
        ),
        migrations.RemoveField("ResetRequest", "due_at"),
    ]
