from django.db import migrations

from games.common.migrations import add_jobs


class Migration(migrations.Migration):
    dependencies = [("transfer", "0001_initial"), ("common", "0001_initial")]

    operations = [
        add_jobs(
            "import_files",
            2,
            "transfer.ImportJob",
            lambda rows: [(row.pk, "", 0) for row in rows.order_by("created_at")],
        ),
        add_jobs(
            "delete_upload",
            4,
            "transfer.ImportJob",
            lambda rows: [(row.pk, "", row.created_at.timestamp() + 7 * 24 * 3600) for row in rows.all()],
        ),
        migrations.RemoveIndex("ImportJob", "imports_by_state"),
        migrations.RemoveField("ImportJob", "attempts"),
        migrations.RemoveField("ImportJob", "called_until"),
    ]
