from typing import Any

from django.db import migrations, models
from django.db.models import Q
from django.utils import timezone

from games.common.migrations import add_jobs

SCOREKEEPER, ORGANISER = 2, 4


def move_codes(apps: Any, editor: Any) -> None:
    grants = apps.get_model("access", "Grant").objects
    for code in apps.get_model("seasons", "TableCode").objects.select_related("fixture__round__season__league"):
        league = code.fixture.round.season.league
        # A code was never marked as revoked: it stopped working with the role of whoever printed it.
        works = not code.issued_by_id or league.memberships.filter(account=code.issued_by_id, role=ORGANISER).exists()
        same = {name: getattr(code, name) for name in ("digest", "issued_by_id", "expires_at")}
        code.grant = grants.create(
            scope="table_code", league=league, role=SCOREKEEPER, revoked_at=None if works else timezone.now(), **same
        )
        code.save()
        grants.filter(pk__in=code.links.values("pk")).update(parent=code.grant)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


def link(model: str) -> Any:
    return models.ForeignKey(f"seasons.{model}", models.CASCADE, related_name="seats")


def keep_history(apps: Any, editor: Any) -> None:
    """Ended seasons keep their tables. A drop-out gets back the byes and walkovers that they provably had."""
    seasons, seats = (apps.get_model("seasons", name).objects for name in ("Season", "FixtureSeat"))
    scheduled = seasons.exclude(format="open")
    scheduled.filter(ended=True).update(old_ranking=True)
    apps.get_model("seasons", "StoredCount").objects.filter(season__in=scheduled.filter(ended=False)).delete()
    apps.get_model("seasons", "Entrant").objects.filter(withdrawn=True).update(missed_play=True)
    for seat in list(seats.filter(entrant__withdrawn=True, absent=False, fixture__game=None)):
        rivals = seats.filter(Q(entrant__withdrawn=False) | Q(awarded=True), fixture=seat.fixture, absent=False)
        # Their own later game shows that they were still in.
        later = seats.filter(entrant=seat.entrant, round__number__gt=seat.round.number).exclude(fixture__game=None)
        seats.filter(pk=seat.pk).update(awarded=later.exists() and not rivals.exists())
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("seasons", "0001_initial"), ("access", "0002_grant"), ("common", "0001_initial")]
    run_before = [("access", "0003_delete_links")]

    operations = [
        migrations.RemoveConstraint("chair", "one_chair_in_a_round"),
        migrations.RenameModel("Chair", "FixtureSeat"),
        *(migrations.AlterField("fixtureseat", name, link(name)) for name in ("fixture", "round", "entrant")),
        migrations.AddConstraint(
            "fixtureseat", models.UniqueConstraint(fields=["round", "entrant"], name="one_seat_in_a_round")
        ),
        migrations.AddField("tablecode", "grant", models.OneToOneField("access.grant", models.CASCADE, null=True)),
        migrations.RunPython(move_codes),
        *(migrations.RemoveField("tablecode", name) for name in ("digest", "issued_by", "expires_at", "links")),
        migrations.AlterField(
            "tablecode", "grant", models.OneToOneField("access.grant", models.CASCADE, related_name="table_code")
        ),
        migrations.AddField("season", "old_ranking", models.BooleanField(default=False)),
        migrations.AddField("entrant", "missed_play", models.BooleanField(default=False)),
        migrations.AddField("fixtureseat", "awarded", models.BooleanField(default=False, db_default=False)),
        migrations.AddField("fixtureseat", "vacated", models.BooleanField(default=False, db_default=False)),
        migrations.RenameModel("KeptCount", "StoredCount"),
        add_jobs("count_season", 2, "seasons.Recount", lambda rows: {(row.season_id, "", 0) for row in rows.all()}),
        migrations.DeleteModel("Recount"),
        migrations.AddField(
            "season",
            "playoff_of",
            models.OneToOneField("seasons.season", models.CASCADE, null=True, blank=True, related_name="+"),
        ),
        migrations.AddField("season", "third_place", models.BooleanField(default=False)),
        migrations.AddField("season", "drawn_at", models.DateTimeField(null=True, blank=True)),
        migrations.AddField(
            "season", "left_out", models.ManyToManyField("leagues.player", blank=True, related_name="+")
        ),
        migrations.RunPython(keep_history, migrations.RunPython.noop),
    ]
