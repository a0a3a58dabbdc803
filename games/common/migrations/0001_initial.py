from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=32)),
                ("key", models.CharField(max_length=200)),
                ("group", models.CharField(max_length=32)),
                ("priority", models.SmallIntegerField()),
                ("since", models.FloatField()),
                ("due", models.FloatField()),
                ("leased_until", models.FloatField(db_default=0)),
                ("attempts", models.IntegerField(db_default=0)),
                ("error", models.TextField(db_default="")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["priority", "due", "id"], name="jobs_in_order"),
                    models.Index(fields=["group", "priority", "due", "id"], name="jobs_by_group"),
                    models.Index(fields=["key", "kind"], name="jobs_by_key"),
                ],
            },
        ),
    ]
