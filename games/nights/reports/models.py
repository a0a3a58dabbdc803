from django.db import models
from django.utils import timezone

from games.seasons.models import Entrant, Fixture
from games.store.log.models import Game


class Report(models.Model):
    """One player's word on a fixture's result. It counts for nothing until it becomes `game`."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="reports")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    by_pass = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
    scores = models.JSONField()  # by entrant's id, which a merge does not change
    gave_up = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")
    # The fixture's void or tied game, if it had one. Once it has another, the report is out of date.
    replaces = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="reports")

    class Meta:
        ordering = ["at"]
        constraints = [
            models.UniqueConstraint(
                fields=["fixture", "entrant"], condition=models.Q(game=None), name="one_report_each"
            )
        ]

    def agrees_with(self, other: "Report") -> bool:
        return (self.scores, self.gave_up_id) == (other.scores, other.gave_up_id)


class RefereeCall(models.Model):
    """A table that waits for the referee. Answering deletes it."""

    fixture = models.OneToOneField(Fixture, models.CASCADE, primary_key=True, related_name="referee_call")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    by_pass = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
