from django.db import migrations

SAME = "id, league_id, role, label, player_id, digest, max_uses, uses, issued_by_id, created_at, expires_at, revoked_at"
MOVE = f"INSERT INTO access_grant ({SAME}, scope, parent_id) SELECT {SAME}, 'invitation', made_with_id FROM people_invitation"


class Migration(migrations.Migration):
    dependencies = [("people", "0001_initial"), ("access", "0002_grant")]
    run_before = [("leagues", "0002_delete_token")]
    operations = [migrations.RunSQL(MOVE), migrations.DeleteModel("Invitation")]
