from django.db import migrations


class Migration(migrations.Migration):
    """Apart from 0002, so that what refers to these tables can move in between."""

    dependencies = [("access", "0002_grant")]
    operations = [migrations.DeleteModel("ScoringLink"), migrations.DeleteModel("WatchLink")]
