import logging
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from games.common.background import sweeper
from games.people.models import ResetRequest
from games.people.resets import WINDOW, mail_links

RETRY_AFTER = timedelta(minutes=2)

log = logging.getLogger(__name__)


@sweeper
def queue_reset_mail() -> None:
    if not settings.SENDS_MAIL:
        return
    due = ResetRequest.objects.filter(due_at__lte=timezone.now())
    for pk in list(due.values_list("pk", flat=True)):
        # Putting it off first keeps other sweeps from queueing it too, and brings it back if the task is lost.
        if due.filter(pk=pk).update(due_at=timezone.now() + RETRY_AFTER):
            send_reset_mail.delay(pk)


@shared_task
def send_reset_mail(pk: int) -> None:
    waiting = ResetRequest.objects.filter(pk=pk).exclude(due_at=None)
    for request in waiting.filter(asked_at__gt=timezone.now() - WINDOW):
        try:
            mail_links(request.email)
        except OSError as error:  # its text may quote the recipient, so only its kind is logged
            log.warning("A password link could not be mailed, and will be tried again: %s", type(error).__name__)
            return
    waiting.update(email="", due_at=None)
