"""Mails each address what is new in its inboxes, once the league has stopped playing.

No message is stored. It is written from the inbox when it is sent, so it holds only what is still open, and only what
that reader may still read.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.db.models import Max
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.common import outbox, restored, steady
from games.common.models import Job
from games.leagues.models import League, is_email
from games.people import passes
from games.people.players import email_of, people_of
from slamopolis.feed.reading import is_playing
from slamopolis.inbox import readers
from slamopolis.inbox.finding import all_items
from slamopolis.inbox.item import Item
from slamopolis.inbox.models import MailedItem, Unsubscribed
from slamopolis.inbox.readers import Reader

# In seconds.
GATHER_FOR = 30 * 60
LOOK_AGAIN = 10 * 60  # less than that, so that the job that has waited longest is the one that is kept
LONGEST_HOLD = 18 * 3600  # for a league that never stops playing
GIVE_UP_AFTER = 3 * 24 * 3600

BETWEEN_MAILS = timedelta(hours=4)
SIGNED_FOR = "unsubscribe"


def mailbox_of(address: str) -> str:
    return salted_hmac("mailbox", address.lower(), algorithm="sha256").hexdigest()[:32]


def unsubscribe_path(mailbox: str) -> str:
    return reverse("unsubscribe", args=[Signer(salt=SIGNED_FOR, sep=".").sign(mailbox)])


def mailbox_in(secret: str) -> str | None:
    try:
        return Signer(salt=SIGNED_FOR, sep=".").unsign(secret)
    except BadSignature:
        return None


def subscribe(mailbox: str, wanted: bool) -> None:
    if wanted:
        Unsubscribed.objects.filter(mailbox=mailbox).delete()
    else:
        Unsubscribed.objects.get_or_create(mailbox=mailbox)


def is_subscribed(mailbox: str) -> bool:
    return not Unsubscribed.objects.filter(mailbox=mailbox).exists()


def queue(league: int) -> None:
    """Call it in any transaction that may have given someone an item."""
    if settings.SENDS_MAIL:
        gather_mail.enqueue([league], delay=GATHER_FOR)


def _recipients(league: League) -> dict[str, tuple[str, list[Reader]]]:
    """An address and its readers, by mailbox. A parent's address may be several players', and an account's too."""
    addresses = dict(league.memberships.values_list("account", "account__email"))
    members = readers.of_members(league.memberships.all())
    found = [(addresses.get(each.account), each) for each in members if each.account]
    told = {reader.player for address, reader in found if address}
    holders = people_of(league).filter(pk__in=passes.holders(league)).prefetch_related("aliases")
    found += [(email_of(each), readers.of_player(league, each)) for each in holders if each not in told]
    spelt, by_mailbox = {}, defaultdict(list)
    for address, reader in found:
        if address and is_email(address):
            spelt[mailbox_of(address)] = address
            by_mailbox[mailbox_of(address)].append(reader)
    stopped = set(Unsubscribed.objects.filter(mailbox__in=by_mailbox).values_list("mailbox", flat=True))
    return {mailbox: (spelt[mailbox], each) for mailbox, each in by_mailbox.items() if mailbox not in stopped}


def _open_league(pk: str) -> League | None:
    may_send = settings.SENDS_MAIL and not restored.at()
    return League.objects.filter(pk=pk, archived=False).first() if may_send else None


def _must_wait(league: League, job: Job) -> bool:
    return steady.now() - job.since < LONGEST_HOLD and is_playing(league)


@outbox.kind("Gathering inboxes for mail", outbox.Priority.LOW, lease=30)
def gather_mail(job: Job) -> float | None:
    """Each address gets a job of its own, so that one that fails holds up no other."""
    if not (league := _open_league(job.key)):
        return None
    if _must_wait(league, job):
        return LOOK_AGAIN
    overdue = is_playing(league)
    mail_inbox.enqueue((f"{league.pk} {mailbox}" for mailbox in _recipients(league)), group="overdue" * overdue)
    return None


@outbox.kind("Mailing inboxes", outbox.Priority.LOW, lease=120)
def mail_inbox(job: Job) -> float | None:
    pk, mailbox = job.key.split()
    league = _open_league(pk)
    if not league or steady.now() - job.since > GIVE_UP_AFTER or not (recipient := _recipients(league).get(mailbox)):
        return None
    address, items = recipient[0], all_items(recipient[1])
    mailed = MailedItem.objects.filter(league=league, mailbox=mailbox)
    told = set(mailed.values_list("item", flat=True))
    if not (news := [each for each in items if each.id not in told]):
        return None
    last = mailed.aggregate(last=Max("at"))["last"]
    if last and (wait := last + BETWEEN_MAILS - timezone.now()) > timedelta(0):
        return float(min(wait, BETWEEN_MAILS).total_seconds())
    if not job.group and _must_wait(league, job):
        return LOOK_AGAIN
    _send(league, address, news, earlier=len(items) - len(news))
    with transaction.atomic():
        mailed.exclude(item__in=[each.id for each in items]).delete()
        rows = (MailedItem(league=league, mailbox=mailbox, item=each.id) for each in news)
        MailedItem.objects.bulk_create(rows, ignore_conflicts=True)
    return None


def _send(league: League, address: str, items: list[Item[Any]], earlier: int) -> None:
    """Plain text, with no pass in it: mail is forwarded, and read by others."""
    stop = settings.SITE_URL + unsubscribe_path(mailbox_of(address))
    context = {"league": league, "site": settings.SITE_URL, "stop": stop, "earlier": earlier}
    context["items"] = [(each.reader, each.words()) for each in items]
    context["by_pass"] = any(each.reader.caller.by_pass for each in items)
    needs = "1 thing needs" if len(items) == 1 else f"{len(items)} things need"
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    subject = " ".join(f"{league.name}: {needs} you".split())
    try:
        EmailMessage(subject, render_to_string("inbox/mail.txt", context), None, [address], headers=headers).send()
    except OSError as error:  # its text may quote the recipient, so only its kind is kept
        if not _is_refused_for_good(error):
            raise OSError(f"The mail server did not take the message ({type(error).__name__}).") from None


def _is_refused_for_good(error: OSError) -> bool:
    return isinstance(error, SMTPRecipientsRefused) and all(code >= 500 for code, _ in error.recipients.values())


def forget(league: League, addresses: Iterable[str]) -> None:
    """Drops what waits to go to them. Anyone else at the same address is found again by the next gathering."""
    mailboxes = {mailbox_of(each) for each in addresses if each}
    if mail_inbox.jobs.filter(key__in=[f"{league.pk} {each}" for each in mailboxes]).delete()[0]:
        queue(league.pk)
    MailedItem.objects.filter(league=league, mailbox__in=mailboxes - _recipients(league).keys()).delete()
