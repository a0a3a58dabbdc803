from django.db import migrations, models


def link(model):
    return models.ForeignKey(f"seasons.{model}", models.CASCADE, related_name="seats")


class Migration(migrations.Migration):
    dependencies = [("seasons", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("chair", "one_chair_in_a_round"),
        migrations.RenameModel("Chair", "FixtureSeat"),
        *(migrations.AlterField("fixtureseat", name, link(name)) for name in ("fixture", "round", "entrant")),
        migrations.AddConstraint(
            "fixtureseat", models.UniqueConstraint(fields=["round", "entrant"], name="one_seat_in_a_round")
        ),
    ]
