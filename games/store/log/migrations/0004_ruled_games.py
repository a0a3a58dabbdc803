from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0005_give_short_names"),
        ("log", "0003_agreed"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("ruled_through__isnull", False)), fields=["league"], name="ruled_games"
            ),
        ),
    ]
