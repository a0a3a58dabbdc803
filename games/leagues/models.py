from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import msgspec
from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import models, transaction

from games.engine.rules.options import Options
from games.leagues.fields import HiddenFromWriter, MembersChar, MembersEmail
from games.leagues.names import MAX_NAME, name_key, searchable, tidy
from games.leagues.readers import short_names
from games.leagues.roles import MEMBER_CHOICES, Role
from games.leagues.short_names import Distinct, is_automatic, shortened

MAX_EMAIL = 254


def is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_EMAIL and text.isprintable()


class Accounts(UserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(key=name_key(username or ""))


class Account(AbstractUser):
    """Someone who can sign in. `is_superuser` marks the installation's owner, who has no role by that alone."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    key = models.CharField(max_length=32, editable=False, default="")  # SQLite's own LOWER knows only ASCII

    objects: ClassVar[Accounts] = Accounts()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="one_account_to_a_name")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.username)
        super().save(*args, **kwargs)

    @property
    def may_start_leagues(self) -> bool:
        return self.is_superuser or self.memberships.filter(role=Role.ORGANISER).exists()

    @property
    def has_real_league(self) -> bool:
        return self.memberships.filter(league__simulated=False).exists()


class FinishedLeagues(models.Manager["League"]):
    def get_queryset(self) -> models.QuerySet["League"]:
        return super().get_queryset().exclude(slug=League.UNFINISHED)


class League(models.Model):
    # The slug of a league that an import is still making: its staged games need a row to belong to.
    UNFINISHED = ""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=MAX_NAME)
    public = models.BooleanField(default=False)
    full_names = models.BooleanField(default=False, db_default=False)  # visitors see what members see
    search_engines = models.BooleanField(default=False, db_default=False)
    time_zone = models.CharField(max_length=64, default="UTC")
    rule_options = models.JSONField(default=dict, blank=True)
    hide_live = models.BooleanField(default=False)
    corrections_need_referee = models.BooleanField(default=False, db_default=False)
    simulated = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)

    objects: ClassVar[FinishedLeagues] = FinishedLeagues()

    def __str__(self) -> str:
        return self.name

    get_absolute_url: Callable[[], str]  # from the settings, as its page is in a higher package

    @classmethod
    def unfinished(cls) -> models.QuerySet["League"]:
        return cls._base_manager.filter(slug=cls.UNFINISHED)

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


class SearchableName(MembersChar):
    """Follows the row's `name` in `bulk_create` too, which does not call `save`."""

    stored_as = "games.leagues.models.SearchableName"

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return searchable(model_instance.name)[:MAX_NAME]


class Players(models.QuerySet["Player"]):
    @transaction.atomic(savepoint=False)
    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        players = list(objs)
        for league in {player.league_id for player in players}:
            _give_short_names(league, [player for player in players if player.league_id == league])
        made = super().bulk_create(players, *args, **kwargs)
        if merged := {player.league_id for player in players if player.merged_into_id}:
            Player.objects.filter(league__in=merged).share_short_names()
        return made

    def share_short_names(self) -> None:
        """An alias goes by its person's short name, as it may be a bare surname."""
        person = Player.objects.filter(pk=models.OuterRef("merged_into"))
        theirs = {name: models.Subquery(person.values(name)) for name in ("short_name", "short_search")}
        self.exclude(merged_into=None).update(**theirs)


def _give_short_names(league: int, players: list["Player"]) -> None:
    """Keeps one that a player comes with, if it is free. Writers take turns, so that no two pick the same."""
    League._base_manager.select_for_update(no_key=True).filter(pk=league).exists()
    others = Player.objects.filter(league=league, merged_into=None)
    others = others.exclude(pk=players[0].pk) if len(players) == 1 else others
    distinct = Distinct(others.values_list("short_search", flat=True))
    # By their random ids, or the numbers would tell the order of the surnames in a sorted roster.
    for player in sorted(players, key=lambda each: (not each.short_name, each.pk)):
        if not player.merged_into_id:
            player.short_name = distinct(
                player.short_name or (player.name if player.erased else shortened(player.name))
            )
            player.short_search = searchable(player.short_name)[:MAX_NAME]


class Player(models.Model):
    """A name in one league's games, with or without an account.

    A merged player keeps their row, since logs cite it. `merged_into` always points at an unmerged player. Where
    they were merged into someone who was then merged in turn, `merged_through` is that someone, for unmerging.

    For a visitor, `name` is the short name in every query: see `games.leagues.readers`.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="players")
    name = MembersChar(max_length=MAX_NAME, for_visitors="short_name")
    key = MembersChar(max_length=32, editable=False)
    search_name = SearchableName(max_length=MAX_NAME, editable=False, default="", for_visitors="short_search")
    short_name = models.CharField(max_length=MAX_NAME, default="", db_default="")
    short_search = models.CharField(max_length=MAX_NAME, editable=False, default="", db_default="")
    email = MembersEmail(blank=True)
    account = models.ForeignKey(Account, models.SET_NULL, null=True, blank=True, related_name="players")
    former_accounts = models.ManyToManyField(Account, blank=True, related_name="+")
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="aliases")
    merged_through = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="+")
    erased = models.BooleanField(default=False)

    objects = Players.as_manager()

    _stored = ("", "", False)  # the name, the short name and whether it was an alias, as last read or written
    _read_as_visitor = False

    class Meta:
        indexes = [
            models.Index(fields=["league", "search_name"], name="players_by_name"),
            models.Index(fields=["league", "short_search"], name="players_by_short_name"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["league", "key"], condition=models.Q(merged_into=None), name="one_player_to_a_name"
            ),
            models.UniqueConstraint(
                fields=["league", "account"], condition=models.Q(merged_into=None), name="one_player_to_an_account"
            ),
            models.CheckConstraint(condition=~models.Q(merged_into=models.F("id")), name="not_merged_into_itself"),
        ]

    def __str__(self) -> str:
        return self.name

    @transaction.atomic(savepoint=False)
    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._read_as_visitor:
            raise HiddenFromWriter("A player")
        self.name, self.key = tidy(self.name), name_key(self.name)
        if renamed := self._naming() != self._stored:
            name, short, was_alias = self._stored
            outdated = is_automatic(short, name) and not is_automatic(short, self.name)
            if self.short_name == short and (outdated or was_alias or self.erased):
                self.short_name = ""
            _give_short_names(self.league_id, [self])
        super().save(*args, **kwargs)
        if renamed:
            Player.objects.filter(models.Q(merged_into=self) | models.Q(pk=self.pk)).share_short_names()
        self._stored = self._naming()

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        player = super().from_db(*args, **kwargs)
        player._stored, player._read_as_visitor = player._naming(), short_names()
        return player

    def _naming(self) -> tuple[str, str, bool]:
        loaded = vars(self)  # a deferred field would cost a query
        return loaded.get("name", ""), loaded.get("short_name", ""), bool(loaded.get("merged_into_id"))

    @property
    def person(self) -> "Player":
        """The player whose name and statistics this row's games go under."""
        return self.merged_into or self


def linked_accounts(players: Iterable[Player]) -> set[UUID]:
    """Those that are or were linked to these people, under any name. Unlinking must not make a referee impartial."""
    people = [player.merged_into_id or player.pk for player in players]
    rows = Player.objects.filter(models.Q(pk__in=people) | models.Q(merged_into__in=people))
    return {account for pair in rows.values_list("account", "former_accounts") for account in pair if account}
