from typing import Any

from django.db import migrations, models

from games.common.migrations import add_jobs

LOOSE: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "db_index": False, "related_name": "+"}
RECORDS = ("circle", "margin", "comeback", "haul", "moves")
NUMBERS = (*RECORDS, "comeback_move", "haul_move")
INDEXES = {
    "appearances_in_order": ["player"],
    "comebacks_by_player": ["player", "-comeback"],
    **{f"best_{name}": ["league", f"-{name}"] for name in RECORDS},
}


class Migration(migrations.Migration):
    """Records move from games to appearances. No rows are copied: the method differs, so every league is recounted."""

    dependencies = [("analytics", "0001_initial"), ("common", "0001_initial")]

    operations = [
        migrations.RenameModel("Cell", "Rollup"),
        migrations.RenameModel("Ledger", "StatsState"),
        # The next generation takes over any repair that was under way.
        migrations.RunSQL(
            "UPDATE analytics_statsstate SET repair = TRUE "
            "WHERE league_id IN (SELECT league_id FROM analytics_pending WHERE repair)"
        ),
        add_jobs(
            "count_games", 3, "analytics.Pending", lambda rows: rows.values_list("game", "league", models.Value(0))
        ),
        migrations.DeleteModel("Pending"),
        migrations.RemoveField("StatsState", "called_until"),
        migrations.RenameField("Counted", "story", "facts"),
        migrations.RenameField("RatedDay", "ratings", "ladder"),
        *(migrations.RemoveIndex("Counted", name) for name in INDEXES if name != "appearances_in_order"),
        *(migrations.RemoveField("Counted", name) for name in (*NUMBERS, "winner", "haul_player")),
        migrations.DeleteModel("Appearance"),
        migrations.CreateModel(
            "Appearance",
            [
                ("pk", models.CompositePrimaryKey("game", "player", primary_key=True, serialize=False)),
                ("game", models.ForeignKey("log.game", **LOOSE)),
                ("league", models.ForeignKey("leagues.league", **LOOSE)),
                ("player", models.CharField(max_length=32)),
                ("played_at", models.DateTimeField()),
                ("day", models.DateField()),
                ("size", models.SmallIntegerField()),
                *((name, models.IntegerField()) for name in NUMBERS),
            ],
            {"indexes": [models.Index(fields=[*by, "played_at", "game"], name=name) for name, by in INDEXES.items()]},
        ),
    ]
