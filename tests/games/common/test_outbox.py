from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
from django.db import OperationalError, connection, transaction

from games.common import outbox, steady
from games.common.models import Job
from games.common.outbox import Priority
from games.leagues.models import Account
from tests.support.jobs import run_jobs, skip_ahead


@pytest.fixture
def done():
    return []


@pytest.fixture
def chore(db, done, monkeypatch):
    monkeypatch.setitem(outbox.KINDS, "chore", None)
    return outbox.Kind("chore", "Sweeping the hall", lambda batch: done.append([job.key for job in batch]), batch=2)


def breaks(error):
    def run(batch):
        raise error

    return run


def test_a_job_is_part_of_its_transaction(chore):
    with transaction.atomic():
        chore.enqueue("a")
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_jobs_run_by_priority_in_batches_of_one_group_and_once_for_each_key(chore, done):
    chore.enqueue("abcde", "large", priority=Priority.BULK)
    outbox.run_next(chore.jobs)
    chore.enqueue("x", "small", priority=Priority.BULK)
    chore.enqueue("ee", "large")
    run_jobs(chore)
    assert done == [["a", "b"], ["e"], ["x"], ["c", "d"]] and not Job.objects.exists()


def test_the_earliest_of_a_keys_delays_serves_for_all(chore, done, monkeypatch):
    chore.enqueue("a", delay=600)
    chore.enqueue("a", delay=60)
    assert not outbox.run_next(chore.jobs, steal=True)
    skip_ahead(monkeypatch, 61)
    run_jobs(chore)
    assert done == [["a"]] and not Job.objects.exists()


def test_retries_slow_down_and_never_stop(chore, monkeypatch):
    chore.run, waits = breaks(ValueError("no\0 broom")), []
    chore.enqueue("a")
    for _ in range(9):
        skip_ahead(monkeypatch, waits[-1] + 1 if waits else 0)
        with pytest.raises(ValueError, match="broom"):
            run_jobs(chore)
        assert not outbox.run_next(chore.jobs)
        waits.append(round(Job.objects.get().due - steady.now()))
    assert waits == [5, 10, 20, 40, 80, 160, 320, 600, 600] and Job.objects.get().error == "ValueError: no broom"


def test_a_database_that_is_away_is_not_the_jobs_failure(chore):
    chore.run = breaks(OperationalError())
    chore.enqueue("a")
    with pytest.raises(OperationalError):
        run_jobs(chore)
    assert Job.objects.get().error == "" and not outbox.claim(chore.jobs)


@pytest.mark.parametrize("seed", range(10))
def test_no_change_is_lost_and_no_result_goes_back_whatever_slow_workers_do(chore, monkeypatch, seed):
    rng, truth, stored, under_way = Random(seed), dict.fromkeys("abc", 0), dict.fromkeys("abc", 0), []

    def claim():
        under_way.extend((job, truth[job.key]) for job in outbox.claim(chore.jobs, steal=rng.random() < 0.3))

    def store(job, read):
        if outbox.finish([job]):
            assert read >= stored[job.key]
            stored[job.key] = read

    for _ in range(60):
        match rng.choice(["change", "change", "claim", "claim", "store", "store", "die", "wait"]):
            case "change":
                truth[key := rng.choice("abc")] += 1
                chore.enqueue(key, priority=rng.choice([Priority.HIGH, Priority.BULK]))
            case "claim":
                claim()
            case "store" if under_way:
                store(*under_way.pop(rng.randrange(len(under_way))))
            case "die" if under_way:
                under_way.pop()
            case "wait":
                skip_ahead(monkeypatch, chore.lease + 1)
    while Job.objects.exists():
        claim()
        while under_way:
            store(*under_way.pop())
    assert stored == truth


@pytest.mark.django_db(transaction=True)
def test_workers_share_jobs_and_run_each_once(chore, done):
    chore.lease = 600
    chore.enqueue(range(40))

    def work(_):
        while outbox.run_next(chore.jobs):
            pass
        connection.close()

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(work, range(3)))
    assert sorted(int(key) for batch in done for key in batch) == list(range(40))


def test_the_owner_sees_what_is_stuck_and_has_it_tried_again(chore, client, monkeypatch):
    client.force_login(Account.objects.create(username="Olga", is_superuser=True))
    assert "Nothing has failed" in client.get("/jobs/").text and "/jobs/" in client.get("/account/").text
    chore.run = breaks(ValueError("<no broom>"))
    chore.enqueue("ab")
    chore.enqueue("c", priority=Priority.LOW)
    skip_ahead(monkeypatch, 301)
    with suppress(ValueError):
        run_jobs(chore)
    page = client.get("/jobs/").text
    assert all(each in page for each in ("2 jobs have failed", "&lt;no broom&gt;", "in 5 s", "Waiting 5 minutes"))
    for job, due in [("junk", "c"), ("9" * 30, "c"), (Job.objects.get(key="b").pk, "bc"), ("all", "abc")]:
        assert client.post("/jobs/", {"job": job}).status_code == 302
        assert "".join(job.key for job in outbox.ready(chore.jobs)) == due
