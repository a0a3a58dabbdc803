from datetime import datetime
from functools import cached_property
from uuid import uuid4

from django.db import models
from django.utils import timezone

from games.common import steady
from games.leagues.models import League, Player
from games.seasons.models import Fixture, Season
from games.store.log.models import Game

MAX_TABLES = 64


class Night(models.Model):
    """A league's latest match night. Its results live on in the season, so the next night takes its place."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True, related_name="+")
    chosen = models.ForeignKey(Season, models.CASCADE, related_name="+")
    ends_at = models.DateTimeField()  # by itself, for an organiser who just shuts the laptop
    closed = models.BooleanField(default=False)
    tables = models.PositiveSmallIntegerField(null=True)  # no limit if none
    minutes = models.PositiveSmallIntegerField(null=True)  # no clock if none
    stamp = models.UUIDField(default=uuid4)  # new at every change, for the pages that follow it

    # The round's clock is a stopwatch, since a table called from the queue ends later than the rest.
    seconds_run = models.FloatField(default=0)  # when it last stopped
    running_since = models.FloatField(null=True)  # by `steady.now`

    @cached_property
    def season(self) -> Season:
        """What is being played: the chosen season or, once that has one, its playoff."""
        self.chosen.league = self.league
        return self.chosen.playoff or self.chosen

    @property
    def is_on(self) -> bool:
        return not self.closed and timezone.now() < self.ends_at

    @property
    def running(self) -> bool:
        return self.running_since is not None

    @property
    def elapsed(self) -> float:
        return self.seconds_run + (0 if self.running_since is None else steady.now() - self.running_since)

    @property
    def clock_started(self) -> bool:
        return self.running or self.seconds_run > 0


class Attendance(models.Model):
    """A player who has checked in. They have left again unless they are `here`."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="attendances")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    here = models.BooleanField()
    by_pass = models.BooleanField()
    at: "models.DateTimeField[datetime, datetime]" = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="checked_in_once")]


class TableTime(models.Model):
    """A table's share of the round's clock. It counts for a table that scores on paper too."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="times")
    fixture = models.OneToOneField(Fixture, models.CASCADE, primary_key=True, related_name="+")
    minutes = models.PositiveSmallIntegerField()
    ends_after = models.FloatField()  # seconds on the night's stopwatch
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")  # which has been given its clock
