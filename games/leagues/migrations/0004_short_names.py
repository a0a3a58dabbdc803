from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0003_league_corrections_need_referee"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="full_names",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="league",
            name="search_engines",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="short_name",
            field=models.CharField(db_default="", default="", max_length=200),
        ),
        migrations.AddField(
            model_name="player",
            name="short_search",
            field=models.CharField(db_default="", default="", editable=False, max_length=200),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(fields=["league", "short_search"], name="players_by_short_name"),
        ),
    ]
