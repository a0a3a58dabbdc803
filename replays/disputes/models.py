from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.common import pictures
from games.leagues.fields import MembersChar, MembersText
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME
from games.store.log import repository
from games.store.log.models import Game

MAX_TEXT = 2000
BY_PASS = "A player’s pass"


class State(models.TextChoices):
    OPEN = "open"
    RULED = "ruled", "Ruled on"
    WITHDRAWN = "withdrawn"


class Remark(models.Model):
    """Something said about a game. It is no entry of the log, but cites the head that its author was looking at."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    author = models.UUIDField(null=True, db_index=True)  # an account, token or pass's player; not kept by an import
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    name = MembersChar(max_length=MAX_NAME, blank=True)
    text = MembersText(blank=True)
    at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField()
    head = models.CharField(max_length=64)

    class Meta:
        abstract = True

    @property
    def by_pass(self) -> bool:
        return self.name == BY_PASS

    @property
    def by(self) -> str:
        if self.player and self.by_pass:
            return f"{self.player.person} (by pass)"
        return self.player.person.name if self.player else self.name or "Someone"


class Dispute(Remark):
    """`text` is the claim. `step` is empty, and `move` None, for the result of a game that has no moves."""

    league = models.ForeignKey(League, models.CASCADE, related_name="disputes", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="disputes")
    step = models.CharField(max_length=32, blank=True)
    move = models.PositiveIntegerField(null=True)  # the step's number at `version`
    state = models.CharField(max_length=9, choices=State, default=State.OPEN)
    closed_at = models.DateTimeField(null=True)
    ruling = models.PositiveIntegerField(null=True)  # an entry's number

    class Meta:
        indexes = [
            models.Index(fields=["league", "state", "at", "id"], name="dispute_queue"),
            models.Index(fields=["league", "at", "id"], name="disputes_by_date"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "step", "author"], condition=models.Q(state="open"), name="one_open_claim_each"
            ),
            models.CheckConstraint(
                condition=models.Q(state="open", closed_at=None, ruling=None)
                | models.Q(state="withdrawn", closed_at__isnull=False, ruling=None)
                | models.Q(state="ruled", closed_at__isnull=False, ruling__isnull=False),
                name="closed_by_ruling_or_withdrawal",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.game.uuid, self.id])

    @property
    def is_open(self) -> bool:
        return self.state == State.OPEN

    @property
    def follows_an_aside(self) -> bool:
        """Whether it was opened just as a phone's other moves were set aside."""
        return any(entry.aside for entry in repository.entries(self.game, self.version, self.version))

    @property
    def subject(self) -> str:
        return f"Move {self.move}" if self.step else "The result"


class Comment(Remark):
    dispute = models.ForeignKey(Dispute, models.CASCADE, related_name="comments")
    photo = models.CharField(max_length=pictures.NAME_LENGTH, blank=True)
