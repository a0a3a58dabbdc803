"""Tokens, scoring links and watch links become grants, under the same ids. Other apps move their own kinds."""

from uuid import uuid4

from django.db import migrations, models
from django.utils import timezone

COMMON = "id, label, digest, issued_by_id, created_at, revoked_at"
INTO = f"INSERT INTO access_grant ({COMMON}, uses, scope, role, league_id"
MOVE = (
    f"{INTO}, parent_id) SELECT {COMMON}, 0, 'token', role, league_id, made_with_id FROM leagues_token",
    f"{INTO}, expires_at) SELECT {COMMON}, 0, 'watch_link', 0, league_id, expires_at FROM access_watchlink",
    f"""{INTO}, expires_at, game_id) SELECT {COMMON}, 0, 'scoring_link', 2,
    (SELECT league_id FROM log_game WHERE log_game.id = game_id), expires_at, game_id FROM access_scoringlink""",
)
ROLES = [(0, "Visitor"), (1, "Player"), (2, "Scorekeeper"), (3, "Referee"), (4, "Organiser")]


class Migration(migrations.Migration):
    dependencies = [("access", "0001_initial")]
    run_before = [("leagues", "0002_delete_token")]

    operations = [
        migrations.CreateModel(
            "Grant",
            [
                ("id", models.UUIDField(primary_key=True, default=uuid4, editable=False, serialize=False)),
                ("scope", models.CharField(max_length=20)),
                ("league", models.ForeignKey("leagues.league", models.CASCADE, related_name="grants")),
                ("game", models.ForeignKey("log.game", models.CASCADE, null=True, related_name="grants")),
                ("player", models.ForeignKey("leagues.player", models.CASCADE, null=True, related_name="+")),
                ("role", models.PositiveSmallIntegerField(choices=ROLES, default=0)),
                ("label", models.CharField(max_length=200, default="")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("issued_by", models.ForeignKey("leagues.account", models.SET_NULL, null=True, related_name="+")),
                ("parent", models.ForeignKey("access.grant", models.CASCADE, null=True, related_name="children")),
                ("closed_to", models.ManyToManyField("leagues.account", related_name="closed_grants")),
                ("max_uses", models.PositiveSmallIntegerField(null=True)),
                ("uses", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddConstraint(
            "grant",
            models.CheckConstraint(condition=models.Q(uses__lte=models.F("max_uses")), name="grant_within_its_uses"),
        ),
        migrations.RunSQL(MOVE),
    ]
