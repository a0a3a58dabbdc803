from uuid import uuid4

from django.db import models
from django.utils import timezone

from games.leagues.models import Account, League
from games.leagues.names import MAX_NAME
from games.store.log.models import Game


class Link(models.Model):
    """Lets its holder in with no account, until it expires or is revoked."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    label = models.CharField(max_length=MAX_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    issued_by = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        """Labels may repeat or be empty, so the start of the id tells two links apart."""
        return f"{self.label or str(self._meta.verbose_name).capitalize()} ({self.id.hex[:4]})"

    @property
    def works(self) -> bool:
        return not self.revoked_at and timezone.now() < self.expires_at


class ScoringLink(Link):
    """Scores one game. The row outlives the link, since the log cites its id."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="scoring_links")

    @property
    def league(self) -> League:
        return self.game.league


class WatchLink(Link):
    """Opens one league's scoreboard and live pages."""

    league = models.ForeignKey(League, models.CASCADE, related_name="watch_links")
