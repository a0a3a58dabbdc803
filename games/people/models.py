from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from games.leagues.models import Account, League, Player, Token
from games.leagues.names import MAX_NAME
from games.leagues.roles import MEMBER_CHOICES


class Invitation(models.Model):
    """A link that makes its holder a member and, where it names a player, gives them that record."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=MEMBER_CHOICES)
    label = models.CharField(max_length=MAX_NAME, blank=True)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    max_uses = models.PositiveSmallIntegerField()
    uses = models.PositiveSmallIntegerField(default=0)
    issued_by = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="+")
    made_with = models.ForeignKey(Token, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="invitation_within_its_uses"),
            models.CheckConstraint(condition=Q(player=None) | Q(max_uses=1), name="a_player_is_invited_once"),
        ]

    @staticmethod
    def working() -> Q:
        return Q(revoked_at=None, uses__lt=F("max_uses"), expires_at__gt=timezone.now())

    @property
    def state(self) -> str:
        if self.uses == self.max_uses:
            return "used"
        if self.revoked_at:
            return "revoked"
        return "open" if timezone.now() < self.expires_at else "expired"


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
    """Someone asked for a password link by mail. The row is the worker's queue, and then counts towards the limits."""

    email = models.EmailField(blank=True)  # emptied once it is dealt with
    email_key = models.CharField(max_length=64)
    source = models.GenericIPAddressField(null=True)
    asked_at = models.DateTimeField(auto_now_add=True, db_index=True)
    due_at = models.DateTimeField(null=True, db_index=True)
