from collections.abc import Callable
from secrets import token_hex
from typing import Any
from uuid import uuid4

import msgspec
from django.db import models
from django.db.models.query_utils import DeferredAttribute

from games.engine.log.entries import seal_digest
from games.engine.rules.options import Options
from games.engine.rules.table import SEAT_IDS
from games.leagues.fields import HiddenFromWriter
from games.leagues.models import League
from games.leagues.readers import short_names
from games.store.log.columns import Body, Hex


class Status(models.TextChoices):
    PLAYING = "playing", "In play"
    FINISHED = "finished"
    VOID = "void"


class PublishedGames(models.Manager["Game"]):
    def get_queryset(self) -> models.QuerySet["Game"]:
        return super().get_queryset().filter(staged=False, withdrawn=False)


class _IdsAsRead(DeferredAttribute):
    def __get__(self, instance: Any, cls: Any = None) -> Any:
        ids = super().__get__(instance, cls)
        return list(SEAT_IDS[: len(ids)]) if instance and short_names() else ids

    def __set__(self, instance: Any, ids: list[str]) -> None:
        vars(instance)[self.field.attname] = ids


class PlayerIds(models.JSONField):
    """A record's own ids may be names, so a visitor gets p1 to p4. A game is loaded before its reader is known."""

    descriptor_class = _IdsAsRead

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        return vars(model_instance)[self.attname]

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.JSONField", args, kwargs


class Game(models.Model):
    """A log's identity, and the row that its writers lock."""

    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.PROTECT, related_name="games", db_index=False)
    staged = models.BooleanField(default=False)  # part of an import that is still being written, and seen by nobody
    import_id = models.UUIDField(null=True)
    withdrawn = models.BooleanField(default=False, db_default=False)  # its import was undone, and only its log is left
    stored_at = models.DateTimeField(auto_now_add=True)

    # For a game that came as a log: the fingerprint that it was signed by, and how many entries that vouched for.
    imported_signer = models.CharField(max_length=32, blank=True)
    imported_entries = models.PositiveIntegerField(default=0)

    # Projected from the log, and made again by `rebuild`.
    version = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64)
    moves = models.PositiveIntegerField(default=0)
    undone = models.PositiveIntegerField(default=0)  # how many undos can be redone
    ruled_through = models.PositiveIntegerField(null=True)  # the moves that stood after the latest ruling
    agreed = models.BooleanField(default=False, db_default=False)  # that was its players' agreed correction
    status = models.CharField(max_length=8, choices=Status, default=Status.PLAYING)
    played_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    player_ids = PlayerIds(default=list)  # as moves name the players
    tube_size = models.PositiveSmallIntegerField(null=True)
    rule_options = models.JSONField(default=dict)  # only those that are not at their defaults
    simulated = models.BooleanField(default=False)
    origin = models.CharField(max_length=64, blank=True)

    # Kept by disputes and sign-offs, which are not entries.
    disputed = models.BooleanField(default=False)
    protected = models.PositiveIntegerField(default=0)  # the first moves, which only a ruling can change

    objects = PublishedGames()
    with_staged = models.Manager["Game"]()

    class Meta:
        indexes = [
            models.Index(fields=["league", "played_at", "id"], name="games_by_date"),
            models.Index(fields=["league", "status", "played_at", "id"], name="games_by_status"),
            models.Index(fields=["league"], condition=models.Q(disputed=True), name="disputed_games"),
            models.Index(fields=["league"], condition=models.Q(ruled_through__isnull=False), name="ruled_games"),
            models.Index(fields=["stored_at"], condition=models.Q(staged=True), name="staged_games"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["league", "origin"],
                condition=models.Q(staged=False) & ~models.Q(origin=""),
                name="imported_once",
            )
        ]

    get_absolute_url: Callable[[], str]  # from the settings, as its page is in a higher package

    @property
    def result_only(self) -> bool:
        return self.tube_size is None

    @property
    def options(self) -> Options:
        return msgspec.convert(self.rule_options, Options)

    @property
    def has_own_options(self) -> bool:
        return not self.result_only and self.options != self.league.options


class StoredEntry(models.Model):
    """`body` reads as the very bytes that are hashed and exported. Triggers refuse to change or delete a row."""

    pk = models.CompositePrimaryKey("game", "number")
    game = models.ForeignKey(Game, models.DO_NOTHING, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    after = models.PositiveIntegerField()  # copied from the body, so that a read can skip later moves
    body = Body()
    hash = models.CharField(max_length=64)
    key = models.CharField(max_length=32, null=True)  # noqa: DJ001 - NULL keeps imports out of the index
    request = models.CharField(max_length=32, null=True)  # noqa: DJ001

    class Meta:
        db_table = "log_entry"
        constraints = [
            models.UniqueConstraint(fields=["game", "key"], condition=models.Q(key__isnull=False), name="key_used_once")
        ]


class ReadableSeals(models.Manager["Seal"]):
    def get_queryset(self) -> models.QuerySet["Seal"]:
        return super().get_queryset().none() if short_names() else super().get_queryset()


class Seal(models.Model):
    """Text that an entry cites by salted hash. Deleting the row erases the text and breaks no chain.

    A visitor finds none: with the salt, a guess at a name could be checked.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="seals")
    digest = Hex()
    salt = Hex()
    text = models.TextField()

    objects = ReadableSeals()

    @classmethod
    def over(cls, text: str) -> "Seal":
        if short_names():
            raise HiddenFromWriter("A seal")
        salt = token_hex(16)
        return cls(digest=seal_digest(salt, text), salt=salt, text=text)
