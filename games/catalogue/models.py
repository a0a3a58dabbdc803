from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse
from msgspec import json

from games.common import pictures
from games.engine.display.picker import Offer
from games.leagues.fields import MembersChar
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME
from games.store.log.models import Game

MAX_POINTS = 99
MAX_STATEMENT = 2000
MAX_TUBE = 500


class Kind(models.TextChoices):
    CHARACTER = "character"
    ACTION = "action", "Action Kap"


class CatalogueKap(models.Model):
    """A design of Kap. A game records the values that were played, so changing this changes no game."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="kaps", db_index=False)
    name = models.CharField(max_length=MAX_NAME)
    key = models.CharField(max_length=32, editable=False)
    folded = models.CharField(max_length=MAX_NAME, editable=False)  # the name, for searching and sorting
    attack = models.PositiveSmallIntegerField()
    defense = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.CHARACTER)
    statement = models.TextField(max_length=MAX_STATEMENT, blank=True)
    photo = models.CharField(max_length=pictures.NAME_LENGTH, blank=True)

    class Meta:
        indexes = [models.Index(fields=["league", "folded"], name="kaps_by_name")]
        constraints = [
            models.UniqueConstraint(fields=["league", "key"], name="one_kap_to_a_name"),
            models.CheckConstraint(condition=Q(attack__lte=MAX_POINTS, defense__lte=MAX_POINTS), name="kap_points"),
            models.CheckConstraint(condition=Q(kind=Kind.ACTION) | Q(statement=""), name="only_actions_state"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def photo_url(self) -> str | None:
        """The query changes with the photo, so that a browser does not show the one before."""
        if not self.photo:
            return None
        return reverse("kap-photo", args=[self.league.slug, self.pk], query={"v": self.photo[:8]})


class Tube(models.Model):
    """Which Kaps a player keeps in one Game Tube, in no order."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="tubes", db_index=False)
    name = MembersChar(max_length=MAX_NAME)
    key = models.CharField(max_length=32, editable=False)
    size = models.PositiveSmallIntegerField(default=0)  # the sum of its counts
    used_at = models.DateTimeField(auto_now=True)  # last changed, chosen or brought to a game
    used_before_pass = models.DateTimeField(null=True)  # while a pass's choice of it can be undone

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "key"], name="one_tube_to_a_name"),
            models.CheckConstraint(condition=Q(size__lte=MAX_TUBE), name="tube_size"),
        ]

    def __str__(self) -> str:
        return self.name


class TubeKap(models.Model):
    tube = models.ForeignKey(Tube, models.CASCADE, related_name="contents", db_index=False)
    kap = models.ForeignKey(CatalogueKap, models.RESTRICT, related_name="in_tubes")
    count = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tube", "kap"], name="one_count_to_a_kap"),
            models.CheckConstraint(condition=Q(count__gte=1), name="tube_count"),
        ]


class BroughtTube(models.Model):
    """A tube as it was when its game started. It goes by player, since a ruling may change the seats' order."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="tubes", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    name = MembersChar(max_length=MAX_NAME)
    contents = models.BinaryField()  # `offers`, as JSON

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="one_tube_to_a_player")]

    @property
    def offers(self) -> list[Offer]:
        return json.decode(self.contents, type=list[Offer])


class LaterName(models.Model):
    """The name of a Kap that was recorded by its points alone.

    The points are kept too, since after an undo the same id may go to another Kap.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="later_names", db_index=False)
    kap = models.CharField(max_length=200)
    attack = models.PositiveSmallIntegerField()
    defense = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=MAX_NAME)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "kap"], name="one_later_name")]
