"""Links that set a new password. Nothing is stored: a link is signed over the password that it replaces."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from games.common import outbox, restored, steady
from games.common.models import Job
from games.engine.rejections import Rejected
from games.leagues.models import Account
from games.people.models import ResetRequest
from games.people.throttling import disguised

WINDOW = timedelta(hours=1)
MAX_FROM_ONE_SOURCE = 20
MAX_TO_ONE_ADDRESS = 3


def reset_path(account: Account) -> str:
    return reverse("reset-password", args=[f"{account.pk.hex}-{default_token_generator.make_token(account)}"])


def account_to_reset(secret: str) -> Account | None:
    account_id, _, token = secret.partition("-")
    try:
        account = Account.objects.filter(pk=UUID(account_id)).first()
    except ValueError:
        return None
    return account if default_token_generator.check_token(account, token) else None


@transaction.atomic
def ask_by_mail(email: str, source: str | None) -> None:
    """Never looks at the accounts, so that neither the answer nor its speed tells whether the address has one."""
    ResetRequest.objects.filter(asked_at__lt=timezone.now() - WINDOW, email="").delete()
    key, recent = disguised(email), ResetRequest.objects.filter(asked_at__gte=timezone.now() - WINDOW)
    if (
        recent.filter(source=source).count() >= MAX_FROM_ONE_SOURCE
        or recent.filter(email_key=key).count() >= MAX_TO_ONE_ADDRESS
    ):
        raise Rejected("too_many_requests", "Too many links have been asked for. Try again in an hour.")
    send_reset_mail.enqueue([ResetRequest.objects.create(email=email, email_key=key, source=source).pk])


@outbox.kind("Mailing password links", outbox.Priority.HIGH, lease=120)
def send_reset_mail(job: Job) -> None:
    """After an hour nobody is waiting for it any more. One that came in a backup was the other site's to send."""
    waiting, restored_at = ResetRequest.objects.filter(pk=job.key).exclude(email=""), restored.at()
    ours = waiting.filter(asked_at__gt=restored_at) if restored_at else waiting
    if (request := ours.first()) and steady.now() - job.since < WINDOW.total_seconds():
        if not settings.SENDS_MAIL:
            raise ImproperlyConfigured("The worker has no EMAIL_URL.")
        try:
            _mail_links(request.email)
        except OSError as error:  # its text may quote the recipient, so only its kind is kept
            raise OSError(f"The mail server did not take the message ({type(error).__name__}).") from None
    waiting.update(email="")


def _mail_links(email: str) -> None:
    """The host is the configured one: a request's own could be forged to send the link elsewhere."""
    for account in Account.objects.filter(email__iexact=email):
        context = {"account": account, "link": settings.SITE_URL + reset_path(account)}
        send_mail("Your Slamopolis password", render_to_string("people/reset_mail.txt", context), None, [account.email])
