from uuid import uuid4

from django.db import models
from django.utils import timezone

from games.leagues.models import Account
from games.leagues.names import MAX_NAME
from games.log.models import Game


class ScoringLink(models.Model):
    """Lets its holder score one game with no account. The row outlives the link, since the log cites its id."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="scoring_links")
    label = models.CharField(max_length=MAX_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    issued_by = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        """Labels may repeat or be empty, so the start of the id tells two links apart."""
        return f"{self.label or 'Scoring link'} ({self.id.hex[:4]})"

    @property
    def works(self) -> bool:
        return not self.revoked_at and timezone.now() < self.expires_at
