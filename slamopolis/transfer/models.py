import shutil
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.leagues.models import League
from slamopolis.transfer.answers import AllAnswers
from slamopolis.transfer.report import ImportReport


class State(models.TextChoices):
    CHECKING = "checking"
    READY = "ready", "Waiting for you"
    IMPORTING = "importing"
    DONE = "done", "Imported"
    FAILED = "failed", "Not imported"
    UNDONE = "undone"


WORKING = (State.CHECKING, State.IMPORTING)


class Added(msgspec.Struct, omit_defaults=True):
    """What an import made, for undoing it. Its games carry its id."""

    players: set[UUID] = set()
    seasons: set[UUID] = set()
    kaps: set[UUID] = set()
    tubes: set[UUID] = set()
    emails: dict[UUID, str] = {}  # digests, by player
    versions: dict[UUID, int] = {}  # of the games that came with more than one entry


class ImportJob(models.Model):
    """An import: its files are checked by the worker, previewed, confirmed and imported. A command's starts as done."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="imports")
    by = models.UUIDField(null=True)  # the account or token that the games' entries will name
    names = models.JSONField(default=list)  # the files, which are kept in `folder` under their indexes
    answers = models.JSONField(default=dict)
    state = models.CharField(max_length=9, choices=State, default=State.CHECKING)
    progress = models.FloatField(default=0)
    findings = models.JSONField(null=True)
    added = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    get_absolute_url: Callable[[], str]  # from the settings, as its page is in a higher layer

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "imports", self.pk.hex)

    @property
    def short_id(self) -> str:
        return self.pk.hex[:8]

    @property
    def files(self) -> str:
        return ", ".join(self.names[:3]) + f" and {len(self.names) - 3} more" * (len(self.names) > 3) or "Files"

    @property
    def given(self) -> AllAnswers:
        return msgspec.convert(self.answers, AllAnswers)

    @cached_property
    def additions(self) -> Added:
        return msgspec.convert(self.added or {}, Added)

    @property
    def can_be_undone(self) -> bool:
        return self.added is not None

    @property
    def working(self) -> bool:
        return self.state in WORKING

    @property
    def report(self) -> ImportReport | None:
        return msgspec.convert(self.findings, ImportReport) if self.findings else None


class RememberedAnswers(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False)
    header = models.CharField(max_length=32)  # a digest
    answers = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "header"], name="one_answer_to_a_header")]


def forget_names(league: League) -> None:
    """For an erasure. Files, reports and answers hold names. An import can still be undone without them."""
    RememberedAnswers.objects.filter(league=league).delete()
    league.imports.filter(added__isnull=True).delete()
    for job in league.imports.defer("added"):
        was = job.report or ImportReport()
        report = ImportReport(was.games, was.players, was.kaps, was.tubes, was.emails, was.sections)
        league.imports.filter(pk=job.pk).update(names=[], answers={}, findings=msgspec.to_builtins(report))


@receiver(post_delete, sender=ImportJob)
def remove_files(instance: ImportJob, **_: Any) -> None:
    """They hold names."""
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
