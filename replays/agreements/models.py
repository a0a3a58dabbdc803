from uuid import uuid4

from django.db import models
from django.utils import timezone
from msgspec import convert

from games.engine.log.entries import Agreement
from games.leagues.models import Player
from games.store.log.models import Game


class ProposedCorrection(models.Model):
    """It waits for the other players, and lapses if the game changes. Once all agree it is an entry of the log."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.OneToOneField(Game, models.CASCADE, related_name="proposed_correction")
    version = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)
    edits = models.TextField()  # as JSON, without any player's name
    agreed = models.JSONField(default=list)  # the first of them proposed it
    declined_by = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    declined_by_pass = models.BooleanField(default=False)

    @property
    def agreements(self) -> list[Agreement]:
        return convert(self.agreed, list[Agreement])
