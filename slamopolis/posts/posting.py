"""Sends each destination its posts, at most one a minute. The worker only starts a post, and never waits for one."""

from threading import Thread
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from games.common import outbox, steady
from games.common.models import Job
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.people.leagues import locked_open
from slamopolis.feed import reading
from slamopolis.feed.recording import feed_grew
from slamopolis.posts.delivery import PATIENCE, Answer, Call, call_apprise
from slamopolis.posts.models import Destination
from slamopolis.posts.writing import Post, next_post

MOST_IN_A_LEAGUE = 5
# In seconds.
GATHER_FOR = 20  # also the time in which a game that was ended by mistake can be undone unseen
BETWEEN_POSTS = 60
SLOWEST_RETRY = 3600
LOOK_FOR_RECAP = 300
LEASE = 3 * PATIENCE

KEY_CHANGED = "The installation’s secret key has changed. Remove this destination and add it again."


def add(league: League, label: str, url: str, results: bool, recaps: bool) -> Destination:
    """Only the installation's owner may reach this. It starts from now, with a test post."""
    if (checked := call_apprise(Call(url))).error:
        raise Rejected("bad_destination", checked.error, field="url")
    with transaction.atomic():
        if locked_open(league).destinations.count() >= MOST_IN_A_LEAGUE:
            raise Rejected("too_many_destinations", f"A league can have {MOST_IN_A_LEAGUE} destinations.")
        last = reading.latest(league)
        destination = Destination(league=league, label=label, service=checked.service, results=results, recaps=recaps)
        destination.place = last.place if last else 0
        destination.seal(url)
        destination.save()
        post_news.enqueue([destination.pk])
    return destination


@transaction.atomic
def send_test(destination: Destination) -> None:
    """One that is failing is tried again at once."""
    row = Destination.objects.filter(pk=destination.pk)
    row.update(test_due=True)
    row.filter(next_post__gt=steady.now() + LEASE).update(next_post=0)
    post_news.enqueue([destination.pk])


def start_from_now() -> None:
    """After a restore. The site that the backup came from has most likely posted what was waiting."""
    for destination in Destination.objects.select_related("league"):
        last = reading.latest(destination.league)
        Destination.objects.filter(pk=destination.pk).update(place=last.place if last else 0, recap_due=None)
        post_news.enqueue([destination.pk], delay=GATHER_FOR)


@receiver(feed_grew)
def follow_feed(league: League, **_: Any) -> None:
    if destinations := list(league.destinations.values_list("pk", flat=True)):
        post_news.enqueue(destinations, delay=GATHER_FOR)


@outbox.kind("Posting to chats", outbox.Priority.LOW, lease=30)
def post_news(job: Job) -> float | None:
    """It stays until there is nothing left to post, so a post that a killed worker had started is sent again."""
    destination = Destination.objects.select_related("league").filter(pk=job.key, league__archived=False).first()
    if not destination or destination.paused:
        return None
    if (wait := destination.next_post - steady.now()) > 0:
        return wait
    if not (post := next_post(destination)):
        return LOOK_FOR_RECAP if destination.recap_due else None
    unchanged = Destination.objects.filter(pk=destination.pk, next_post=destination.next_post)
    if not post.body:
        unchanged.update(**post.progress)
        return 0
    if unchanged.update(next_post=(lease := steady.now() + LEASE)):
        ours = Destination.objects.filter(pk=destination.pk, next_post=lease)
        Thread(target=_send, args=[destination, post, ours], name="post", daemon=True).start()
    return LEASE


def _send(destination: Destination, post: Post, row: QuerySet[Destination]) -> None:
    url = destination.unseal()
    answer = call_apprise(Call(url, post.title, post.body)) if url else Answer(error=KEY_CHANGED)
    try:
        now = timezone.now()
        if answer.error:
            wait = min(BETWEEN_POSTS * 2 ** min(destination.failures, 10), SLOWEST_RETRY)
            failing = {"failures": destination.failures + 1, "failing_since": destination.failing_since or now}
            row.update(next_post=steady.now() + wait, error=answer.error, **failing)
        else:
            working = {"failures": 0, "failing_since": None, "error": "", "posted_at": now}
            row.update(next_post=steady.now() + BETWEEN_POSTS, **working, **post.progress)
    finally:
        connection.close()
