from typing import Any

from django.db import migrations


def move(apps: Any, editor: Any) -> None:
    grants, accounts = apps.get_model("access", "Grant").objects, apps.get_model("leagues", "Account").objects
    for link in apps.get_model("receipts", "SignOffLink").objects.select_related("player"):
        parent = grants.filter(pk=link.actor_id).first()  # the token or scoring link that made it, if one did
        issuer = parent.issued_by if parent else accounts.filter(pk=link.actor_id).first()
        same = {name: getattr(link, name) for name in ("game_id", "player_id", "digest", "expires_at")}
        grants.create(scope="sign_off_link", league_id=link.player.league_id, issued_by=issuer, parent=parent, **same)


class Migration(migrations.Migration):
    dependencies = [("receipts", "0001_initial"), ("access", "0002_grant")]
    operations = [migrations.RunPython(move), migrations.DeleteModel("SignOffLink")]
