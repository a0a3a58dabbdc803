from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("venue", "0002_outbox")]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=models.CASCADE, primary_key=True, related_name="+", serialize=False, to="log.game"
                    ),
                ),
                ("device", models.CharField(max_length=64)),
                ("heard_at", models.DateTimeField()),
            ],
        ),
    ]
