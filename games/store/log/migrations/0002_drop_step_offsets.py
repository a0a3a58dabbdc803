from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("log", "0001_initial")]

    operations = [
        migrations.RunSQL("DROP VIEW IF EXISTS log_entry_added", migrations.RunSQL.noop),  # its trigger names both
        migrations.RemoveField("storedentry", "steps_at"),
        migrations.RemoveField("storedentry", "steps_size"),
    ]
