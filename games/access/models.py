from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from games.engine.log.entries import Actor
from games.leagues.models import Account, League, Player
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.store.log.models import Game


class Scope(models.TextChoices):
    """What a grant opens. A new one needs no migration."""

    TOKEN = "token"  # the league's API, in `role`
    INVITATION = "invitation"  # membership in `role`, and the record of `player` if it names one
    SCORING_LINK = "scoring_link"  # scoring `game`
    WATCH_LINK = "watch_link"  # the league's scoreboard and live pages
    TABLE_CODE = "table_code"  # starting a fixture's game, and a scoring link to it
    SIGN_OFF_LINK = "sign_off_link"  # confirming the result of `game` as `player`
    PASS = "pass"  # reading the league, and taking part as `player`
    SHARE = "share"  # reading the one thing that `subject` names
    TONIGHT_LINK = "tonight_link"  # running the night that is on, from a phone


class Grants(models.QuerySet["Grant"]):
    def of(self, scope: Scope) -> Self:
        return self.filter(scope=scope)

    def scoring_links(self) -> Self:
        return self.of(Scope.SCORING_LINK)

    def working(self, wanted: bool | None = True) -> Self:
        """False gives those that no longer work, and None gives all, as a list's filter does."""
        in_time = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
        works = Q(revoked_at=None) & in_time & (Q(max_uses=None) | Q(uses__lt=F("max_uses")))
        return self if wanted is None else self.filter(works if wanted else ~works)


class Grant(models.Model):
    """A secret that lets its holder in. The row outlives it, since logs cite its id.

    `issued_by` is the account behind it, and `parent` the token or link that it was made with. An invitation
    is `closed_to` those who lost a role after it was made.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    scope = models.CharField(max_length=20)
    league = models.ForeignKey(League, models.CASCADE, related_name="grants")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="grants")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VISITOR)
    label = models.CharField(max_length=MAX_NAME, default="")
    subject = models.CharField(max_length=64, default="", db_default="")
    digest = models.CharField(max_length=64, unique=True)
    issued_by = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    closed_to = models.ManyToManyField(Account, related_name="closed_grants")
    max_uses = models.PositiveSmallIntegerField(null=True)
    uses = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = Grants.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="grant_within_its_uses")]

    def __str__(self) -> str:
        """Labels may repeat or be empty, so the start of the id tells two apart."""
        return f"{self.label or Scope(self.scope).label.capitalize()} ({self.id.hex[:4]})"

    @property
    def state(self) -> str:
        if self.uses == self.max_uses:
            return "used"
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "open"

    @property
    def works(self) -> bool:
        return self.state == "open"

    @property
    def actor(self) -> Actor:
        """How a log cites whoever holds it."""
        if self.scope == Scope.PASS:
            return Actor("pass", self.player_id)
        return Actor("token" if self.scope == Scope.TOKEN else "link", self.id)
