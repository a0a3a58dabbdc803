"""The sweep calls for a worker while any import is unfinished. Imports take turns, so a call too many does nothing."""

import time
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from games.common.background import sweeper
from slamopolis.transfer import jobs
from slamopolis.transfer.inbound.importing import turn
from slamopolis.transfer.models import WORKING, ImportJob

CALL_LASTS = 2.0  # seconds, after which a message is taken for lost


@sweeper
def call_for_imports() -> None:
    now = time.time()
    due = ImportJob.objects.filter(state__in=WORKING, called_until__lte=now)
    if due.exists() and due.update(called_until=now + CALL_LASTS):
        work_on_imports.delay()


@sweeper
def forget_old_imports() -> None:
    old = ImportJob.objects.filter(created_at__lt=timezone.now() - timedelta(days=jobs.KEPT_DAYS))
    for job in old.exclude(state__in=WORKING)[:10]:
        job.delete()


@shared_task
def work_on_imports() -> None:
    waiting = ImportJob.objects.filter(state__in=WORKING).select_related("league").order_by("created_at")
    with turn(wait=False) as ours:
        while ours and (job := waiting.first()):
            jobs.work(job)
