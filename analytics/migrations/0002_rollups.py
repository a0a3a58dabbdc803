from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("analytics", "0001_initial")]

    operations = [
        migrations.RenameModel("Cell", "Rollup"),
        migrations.RenameModel("Ledger", "StatsState"),
        migrations.RenameField("Counted", "story", "facts"),
    ]
