from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

import msgspec
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from games.leagues.names import MAX_NAME, name_key, tidy
from games.leagues.roles import MEMBER_CHOICES, Role
from games.leagues.secrets import digest_of, new_secret
from games.rules.options import Options


class Account(AbstractUser):
    """Someone who can sign in. `is_superuser` marks the installation's owner, who has no role by that alone."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    @property
    def may_found(self) -> bool:
        return self.is_superuser or self.memberships.filter(role=Role.ORGANISER).exists()

    @property
    def has_real_league(self) -> bool:
        return self.memberships.filter(league__simulated=False).exists()


class League(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=MAX_NAME)
    public = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, default="UTC")
    rule_options = models.JSONField(default=dict, blank=True)
    hide_live = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    @property
    def options(self) -> Options:
        return msgspec.convert(self.rule_options, Options)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Membership(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="memberships")
    account = models.ForeignKey(Account, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=MEMBER_CHOICES)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "league"], name="one_role_in_a_league")]


class Player(models.Model):
    """A name in one league's games, with or without an account.

    A merged player keeps their row, since logs cite it. `merged_into` always points at an unmerged player.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="players")
    name = models.CharField(max_length=MAX_NAME)
    key = models.CharField(max_length=32, editable=False)
    email = models.EmailField(blank=True)
    account = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="players")
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="aliases")
    erased = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["league", "key"], condition=models.Q(merged_into=None), name="one_player_to_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name, self.key = tidy(self.name), name_key(self.name)
        super().save(*args, **kwargs)

    @property
    def person(self) -> "Player":
        """The player whose name and statistics this row's games go under."""
        return self.merged_into or self


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="tokens")
    role = models.PositiveSmallIntegerField(choices=MEMBER_CHOICES)
    label = models.CharField(max_length=MAX_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    issued_by = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    @classmethod
    def issue(cls, league: League, role: Role, label: str = "", by: Account | None = None) -> str:
        secret = f"slam_{new_secret()}"
        cls.objects.create(league=league, role=role, label=label, digest=digest_of(secret), issued_by=by)
        return secret
