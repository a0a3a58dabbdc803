from typing import Any

from django.db import migrations
from django.db.models import F


def move(apps: Any, editor: Any) -> None:
    grants, accounts = apps.get_model("access", "Grant").objects, apps.get_model("leagues", "Account").objects
    for link in apps.get_model("receipts", "SignOffLink").objects.select_related("player"):
        parent = grants.filter(pk=link.actor_id).first()  # the token or scoring link that made it, if one did
        issuer = parent.issued_by if parent else accounts.filter(pk=link.actor_id).first()
        same = {name: getattr(link, name) for name in ("game_id", "player_id", "digest", "expires_at")}
        grants.create(scope="sign_off_link", league_id=link.player.league_id, issued_by=issuer, parent=parent, **same)


def hold_signed_games(apps: Any, editor: Any) -> None:
    """The store tells a sign-off's hold from a dispute's by its size, which is `holds.WHOLE_GAME`."""
    signed = apps.get_model("receipts", "SignOff").objects.filter(entries=F("game__version")).values("game")
    apps.get_model("log", "Game").objects.filter(pk__in=signed).update(protected=2**31 - 1)


class Migration(migrations.Migration):
    dependencies = [("receipts", "0001_initial"), ("access", "0002_grant")]
    operations = [
        migrations.RunPython(hold_signed_games),
        migrations.RunPython(move),
        migrations.DeleteModel("SignOffLink"),
    ]
