from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0003_match_nights"),
    ]

    operations = [
        migrations.AlterField(
            model_name="season",
            name="on_tie",
            field=models.CharField(
                choices=[("replay", "They play again"), ("seed", "The lower starting number goes through")],
                default="replay",
                max_length=8,
            ),
        ),
    ]
