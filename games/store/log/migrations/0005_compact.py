"""Seals are copied to a smaller table, and a game's row keeps only its unusual options. No entry is rewritten."""

import re
from collections.abc import Callable
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from games.store.log.columns import Body, Hex, as_hex

USUAL = {
    "chill_chain": False,
    "counter_attacks": True,
    "battle_slams": "alternate",
    "confrontations": "groups",
    "ties": "standoff",
    "spoils": "all",
    "grand_slammer": "battle",
    "mercenary_stacks": 8,
}


def as_bytes(digits: str) -> bytes:
    """A damaged value stays damaged, for `verify` to name."""
    return bytes.fromhex(digits) if re.fullmatch("([0-9a-f]{2})*", digits) else digits.encode()


def copying(source: str, target: str, convert: Callable[[Any], Any]) -> Any:
    def copy(apps: Any, editor: Any) -> None:
        columns = "game_id, digest, salt, text"
        with editor.connection.cursor() as reading, editor.connection.cursor() as writing:
            reading.execute(f"SELECT {columns} FROM {source} ORDER BY game_id")
            while rows := reading.fetchmany(2000):
                seals = [(game, convert(digest), convert(salt), text) for game, digest, salt, text in rows]
                writing.executemany(f"INSERT INTO {target} ({columns}) VALUES (%s, %s, %s, %s)", seals)
        editor.connection.check_constraints([target])  # PostgreSQL alters no table whose checks are still to come

    return copy


def restating(restate: Callable[[Any], Any]) -> Any:
    def change(apps: Any, editor: Any) -> None:
        games = apps.get_model("log", "Game")._base_manager
        for options in list(games.values_list("rule_options", flat=True).distinct()):
            games.filter(rule_options=options).update(rule_options=restate(options))

    return change


def unusual(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value != USUAL.get(name)}


class Migration(migrations.Migration):
    dependencies = [("log", "0004_ruled_games")]

    operations = [
        migrations.RemoveIndex("game", "games_by_origin"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.AlterField("storedentry", "body", Body())]),
        migrations.CreateModel(
            "SmallSeal",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game", models.ForeignKey("log.game", django.db.models.deletion.CASCADE, related_name="+")),
                ("digest", Hex()),
                ("salt", Hex()),
                ("text", models.TextField()),
            ],
        ),
        migrations.RunPython(
            copying("log_seal", "log_smallseal", as_bytes), copying("log_smallseal", "log_seal", as_hex)
        ),
        migrations.DeleteModel("Seal"),
        migrations.RenameModel("SmallSeal", "Seal"),
        migrations.AlterField(
            "seal", "game", models.ForeignKey("log.game", django.db.models.deletion.CASCADE, related_name="seals")
        ),
        migrations.RunPython(restating(unusual), restating(lambda options: USUAL | options)),
    ]
