"""Work to do later. A request adds a job in its own transaction, and never talks to the broker.

    @outbox.kind("Sending a summary", Priority.LOW)
    def send_summary(job: Job) -> None: ...

    send_summary.enqueue([league.pk], delay=60)

A job may run twice, so its function works from what the database holds now. Raising has it tried again later, and
returning a number of seconds postpones it. Adding a job only inserts a row, so writers never wait for one another.
The rows of one key are merged when a worker takes them, and a row added during a run brings about another run.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from threading import Lock

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from games.common import steady
from games.common.models import Job

FIRST_RETRY, SLOWEST_RETRY = 5, 600  # seconds. The wait doubles with each attempt.
DATABASE_AWAY = (OperationalError, InterfaceError)

# Jobs hold this while they write much. Two threads would be no faster than one, and each would keep the other waiting
# for the GIL with the database locked.
one_at_a_time = Lock()

# Not `bulk_create`, which would hold the write lock many times as long while it built a large league's statements.
_INSERT = 'INSERT INTO common_job (kind, "key", "group", priority, since, due) VALUES (%s, %s, %s, %s, %s, %s)'


class Priority(IntEnum):
    ON_TIME = 0  # run by a thread of its own, without the broker, so it must be brief
    HIGH = 1
    NORMAL = 2
    BULK = 3
    LOW = 4
    IDLE = 5  # run only when nothing else is due, so it is never late


@dataclass
class Kind:
    """`name` is stored in each job, so changing it takes a migration. `title` is for the owner's page."""

    name: str
    title: str
    run: Callable[[list[Job]], float | None]
    priority: Priority = Priority.NORMAL
    lease: float = 10  # seconds, after which a job's worker is taken for dead
    batch: int = 1

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    @property
    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(kind=self.name)

    def enqueue(
        self, keys: Iterable[object], group: object = "", delay: float = 0, priority: Priority | None = None
    ) -> None:
        """Call it in the transaction that makes the work necessary. For each key, the earliest job serves for all."""
        since, priority = steady.now() + delay, self.priority if priority is None else priority
        # With no delay a job's place in the list is its due time, long past. So a short list overtakes a long one.
        rows = [
            (self.name, str(key), str(group), priority.value, since, since if delay else place)
            for place, key in enumerate(keys)
        ]
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(_INSERT, rows)


KINDS: dict[str, Kind] = {}


def kind(
    title: str, priority: Priority = Priority.NORMAL, lease: float = 10
) -> Callable[[Callable[[Job], float | None]], Kind]:
    """Makes a kind of job, named after the function, that is run one job at a time."""
    return lambda run: Kind(run.__name__, title, lambda jobs: run(jobs[0]), priority, lease)


def ready(jobs: QuerySet[Job], steal: bool = False) -> QuerySet[Job]:
    """Those that may run now, in order. With `steal`, even those that a worker is busy with."""
    now = steady.now()
    due = jobs.filter(due__lte=now).order_by("priority", "due", "id")
    leased = Job.objects.filter(key=OuterRef("key"), kind=OuterRef("kind"), leased_until__gt=now)
    return due if steal else due.exclude(Exists(leased))


def claim(jobs: QuerySet[Job], steal: bool = False) -> list[Job]:
    """Leases the next batch, with one job for each key."""
    due = ready(jobs, steal)
    if not (first := due.first()):
        return []
    kind = KINDS[first.kind]
    alike = due.filter(kind=first.kind, group=first.group, priority=first.priority)
    with transaction.atomic():
        batch = {job.key: job for job in alike.select_for_update(skip_locked=True)[: kind.batch]}
        leased_until = steady.now() + kind.lease
        for job in batch.values():
            job.leased_until, job.attempts = leased_until, job.attempts + 1
        same = kind.jobs.filter(key__in=batch).select_for_update(skip_locked=True)
        if len(ids := list(same.values_list("pk", flat=True))) == len(batch):
            Job.objects.filter(pk__in=ids).update(leased_until=leased_until, attempts=F("attempts") + 1)
            return list(batch.values())
        # New rows replace them, so that a slow worker that holds an old one cannot `finish` with an older result.
        Job.objects.filter(pk__in=same).delete()
        for job in batch.values():
            job.pk = None
        return Job.objects.bulk_create(batch.values())


def run(batch: list[Job]) -> None:
    """An error is raised again once it is recorded. If the database is away, the lease simply runs out."""
    try:
        wait = KINDS[batch[0].kind].run(batch)
    except DATABASE_AWAY:
        raise
    except Exception as error:
        fail(batch, error)
        raise
    if wait is None:
        finish(batch)
    else:
        ours = _rows(batch).filter(leased_until=batch[0].leased_until)
        ours.update(due=steady.now() + wait, leased_until=0, attempts=F("attempts") - 1, error="")


def run_next(jobs: QuerySet[Job], steal: bool = False) -> bool:
    """Says whether there was anything to do. A command `steal`s, so as not to wait for a worker that may be dead."""
    if batch := claim(jobs) or (claim(jobs, steal=True) if steal else []):
        run(batch)
    return bool(batch)


def finish(batch: Sequence[Job]) -> bool:
    """A job that stores a result calls it in that transaction, and rolls back if another worker has overtaken it."""
    return _rows(batch).delete()[0] == len(batch)


def fail(batch: Sequence[Job], error: Exception) -> bool:
    wait = min(FIRST_RETRY * 2 ** (batch[0].attempts - 1), SLOWEST_RETRY)
    text = f"{type(error).__name__}: {error}"[:500].replace("\0", "")
    return _rows(batch).update(error=text, due=steady.now() + wait, leased_until=0) == len(batch)


def _rows(batch: Sequence[Job]) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=[job.pk for job in batch])
