from typing import Any

from django.db import migrations, models

from games.common.migrations import add_jobs


def keep_date_orders(apps: Any, _: object) -> None:
    for order in ("dmy", "mdy", "ymd"):
        apps.get_model("transfer", "ImportJob").objects.filter(dates=order).update(answers={"dates": order})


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
        migrations.AddField("ImportJob", "answers", models.JSONField(default=dict)),
        migrations.AddField("ImportJob", "added", models.JSONField(null=True)),
        migrations.RunPython(keep_date_orders, migrations.RunPython.noop),
        migrations.RemoveField("ImportJob", "dates"),
        migrations.AlterField(
            "ImportJob",
            "state",
            models.CharField(
                choices=[
                    ("checking", "Checking"),
                    ("ready", "Waiting for you"),
                    ("importing", "Importing"),
                    ("done", "Imported"),
                    ("failed", "Not imported"),
                    ("undone", "Undone"),
                ],
                default="checking",
                max_length=9,
            ),
        ),
        migrations.CreateModel(
            "RememberedAnswers",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("league", models.ForeignKey("leagues.league", models.CASCADE, related_name="+", db_index=False)),
                ("header", models.CharField(max_length=32)),
                ("answers", models.JSONField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("league", "header"), name="one_answer_to_a_header")]},
        ),
    ]
