from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("log", "0001_initial")]

    operations = [
        migrations.RunSQL("DROP VIEW IF EXISTS log_entry_added", migrations.RunSQL.noop),  # its trigger names both
        migrations.RemoveField("storedentry", "steps_at"),
        migrations.RemoveField("storedentry", "steps_size"),
        migrations.AddField("game", "import_id", models.UUIDField(null=True)),
        migrations.AddField("game", "withdrawn", models.BooleanField(db_default=False, default=False)),
    ]
