from uuid import uuid4

from django.db import models
from django.db.models import F, Q

from games.leagues.models import League
from games.leagues.names import MAX_NAME


class NightTime(models.Model):
    """When and where the league meets on `day` or, with none, usually. Times are by the league's clock."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="night_times")
    day = models.DateField(null=True)
    starts = models.TimeField()
    ends = models.TimeField()
    place = models.CharField(max_length=MAX_NAME, default="")

    class Meta:
        ordering = [F("day").asc(nulls_first=True)]
        constraints = [
            models.UniqueConstraint(fields=["league", "day"], name="one_time_to_a_night"),
            models.UniqueConstraint(fields=["league"], condition=Q(day=None), name="one_usual_time"),
            models.CheckConstraint(condition=Q(ends__gt=F("starts")), name="night_ends_after_it_starts"),
        ]
