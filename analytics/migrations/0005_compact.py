"""Both tables start empty. The digest of the method has changed too, so every league is counted again."""

import django.db.models.deletion
from django.db import migrations, models

import analytics.models


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0004_edition"),
        ("leagues", "0005_give_short_names"),
        ("log", "0003_agreed"),
    ]

    operations = [
        migrations.DeleteModel("Rollup"),
        migrations.DeleteModel("Appearance"),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "league",
                        "generation",
                        "period",
                        "opponent",
                        "player",
                        "size",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("generation", models.IntegerField()),
                ("period", models.CharField(max_length=10)),
                ("opponent", analytics.models.PlayerKey()),
                ("player", analytics.models.PlayerKey()),
                ("size", models.SmallIntegerField()),
                ("counts", models.BinaryField()),
                ("rivals", models.BinaryField()),
                ("kaps", models.BinaryField()),
                (
                    "league",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game", "player", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("player", analytics.models.PlayerKey()),
                ("played_at", models.DateTimeField()),
                ("day", models.DateField()),
                ("size", models.SmallIntegerField()),
                ("circle", models.IntegerField()),
                ("margin", models.IntegerField()),
                ("comeback", models.IntegerField()),
                ("comeback_move", models.IntegerField()),
                ("haul", models.IntegerField()),
                ("haul_move", models.IntegerField()),
                ("moves", models.IntegerField()),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="log.game",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["player", "played_at", "game"], name="appearances_in_order"),
                    models.Index(
                        condition=models.Q(("comeback__gt", 0)),
                        fields=["player", "-comeback", "played_at", "game"],
                        name="comebacks_by_player",
                    ),
                    models.Index(
                        condition=models.Q(("circle__gt", 0)), fields=["player", "-circle"], name="own_best_circle"
                    ),
                    models.Index(
                        condition=models.Q(("margin__gt", 0)), fields=["player", "-margin"], name="own_best_margin"
                    ),
                    models.Index(condition=models.Q(("haul__gt", 0)), fields=["player", "-haul"], name="own_best_haul"),
                    models.Index(
                        condition=models.Q(("circle__gt", 0)),
                        fields=["league", "-circle", "played_at", "game"],
                        name="best_circle",
                    ),
                    models.Index(
                        condition=models.Q(("margin__gt", 0)),
                        fields=["league", "-margin", "played_at", "game"],
                        name="best_margin",
                    ),
                    models.Index(
                        condition=models.Q(("comeback__gt", 0)),
                        fields=["league", "-comeback", "played_at", "game"],
                        name="best_comeback",
                    ),
                    models.Index(
                        condition=models.Q(("haul__gt", 0)),
                        fields=["league", "-haul", "played_at", "game"],
                        name="best_haul",
                    ),
                    models.Index(
                        condition=models.Q(("moves__gt", 0)),
                        fields=["league", "-moves", "played_at", "game"],
                        name="best_moves",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="RatedSkill",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "league", "player", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("player", analytics.models.PlayerKey()),
                ("number", models.IntegerField()),
                ("skill", models.BinaryField()),
                (
                    "league",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["league", "number"], name="skills_by_day")],
            },
        ),
    ]
