import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.leagues.models import League
from slamopolis.transfer.report import ImportReport


class State(models.TextChoices):
    CHECKING = "checking"
    READY = "ready", "Waiting for you"
    IMPORTING = "importing"
    DONE = "done", "Imported"
    FAILED = "failed", "Not imported"


WORKING = (State.CHECKING, State.IMPORTING)


class ImportJob(models.Model):
    """Uploaded files on their way in: checked by the worker, previewed, confirmed, then imported by the worker."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="imports")
    by = models.UUIDField(null=True)  # the account or token that the games' entries will name
    names = models.JSONField(default=list)  # the files, which are kept in `folder` under their indexes
    dates = models.CharField(max_length=3, blank=True)
    state = models.CharField(max_length=9, choices=State, default=State.CHECKING)
    progress = models.FloatField(default=0)
    findings = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    get_absolute_url: Callable[[], str]  # from the settings, as its page is in a higher layer

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "imports", self.pk.hex)

    @property
    def working(self) -> bool:
        return self.state in WORKING

    @property
    def report(self) -> ImportReport | None:
        return msgspec.convert(self.findings, ImportReport) if self.findings else None


@receiver(post_delete, sender=ImportJob)
def remove_files(instance: ImportJob, **_: Any) -> None:
    """They hold names."""
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
