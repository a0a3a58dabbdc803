from uuid import UUID

from django.db import models
from django.utils import timezone

from games.leagues.models import League

ID_BYTES = 16


class ChangeKind(models.TextChoices):
    STARTED = "game_started"
    ENDED = "game_ended"
    CORRECTED = "game_corrected"
    REOPENED = "game_reopened"
    VOIDED = "game_voided"
    WITHDRAWN = "game_withdrawn"
    STANDINGS = "standings_changed"


class Run(models.Model):
    """Changes of one kind that were made together, so that an imported game takes only the bytes of its id.

    It is written with no place in the feed. On PostgreSQL a lower id can commit later, so places are given out
    afterwards, to committed rows only. No names are in it.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="feed", db_index=False)
    kind = models.CharField(max_length=20, choices=ChangeKind)
    at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(default=False)
    ids = models.BinaryField()  # of games or seasons, end to end
    last = models.BigIntegerField(null=True)  # the place of its last change, counting the league's from 1

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "last"], name="one_run_to_a_place")]

    @property
    def size(self) -> int:
        return len(self.ids) // ID_BYTES

    @property
    def first(self) -> int:
        assert self.last
        return self.last - self.size + 1

    def subject_at(self, place: int) -> UUID:
        start = (place - self.first) * ID_BYTES
        return UUID(bytes=bytes(self.ids[start : start + ID_BYTES]))
