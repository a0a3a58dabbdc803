"""An import's files and report hold names, so they go with the import, and imports go when a person is erased."""

import shutil
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.leagues.models import League
from games.leagues.signals import erasing
from slamopolis.transfer.models import ImportJob


@receiver(post_delete, sender=ImportJob)
def remove_files(instance: ImportJob, **_: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))


@receiver(erasing)
def forget_imports(league: League, **_: Any) -> None:
    league.imports.all().delete()
