from uuid import uuid4

from django.db import models

from games.leagues.models import Account, League, Player


class Claim(models.Model):
    """A member's word that a player's record is theirs. Approving it deletes it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="claims", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="claims")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    refused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "account"], name="one_claim_in_a_league")]


class ResetRequest(models.Model):
    """Someone asked for a password link by mail. The row counts towards the limits for an hour."""

    email = models.EmailField(blank=True)  # emptied once it is dealt with
    email_key = models.CharField(max_length=64)
    source = models.GenericIPAddressField(null=True)
    asked_at = models.DateTimeField(auto_now_add=True, db_index=True)
