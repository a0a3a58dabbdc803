from datetime import UTC, datetime
from uuid import uuid4

from django.db import models

from games.common import steady
from games.store.log.models import Game


class Clock(models.Model):
    """A game's agreed time. It runs while `ends_at` is set, and has run out once `seconds_left` is 0."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    minutes = models.PositiveSmallIntegerField()
    seconds_left = models.FloatField()  # when it last stopped
    ends_at = models.DateTimeField(null=True)  # by `steady.now`
    stamp = models.UUIDField(default=uuid4)  # new at every change, for the pages that follow it

    class Meta:
        indexes = [models.Index(fields=["ends_at"], condition=models.Q(ends_at__isnull=False), name="running_clocks")]

    @property
    def left(self) -> float:
        return self.left_at(steady.now())

    def left_at(self, now: float) -> float:
        return max(self.ends_at.timestamp() - now, 0) if self.ends_at else self.seconds_left

    def run(self, running: bool) -> None:
        self.seconds_left, self.stamp = self.left, uuid4()
        self.ends_at = datetime.fromtimestamp(steady.now() + self.seconds_left, UTC) if running else None
        self.save()


class Contact(models.Model):
    """When the device that scores a game was last heard from."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    device = models.CharField(max_length=64)  # a random name that the browser gave itself
    heard_at = models.DateTimeField()
