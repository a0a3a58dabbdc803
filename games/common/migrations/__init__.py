import time
from collections.abc import Callable, Iterable
from typing import Any

from django.db.migrations import RunPython


def add_jobs(
    kind: str, priority: int, model: str, pending: Callable[[Any], Iterable[tuple[Any, Any, float]]]
) -> RunPython:
    """Carries work into the outbox. From the model's rows, `pending` gives each job's key, group and due time."""

    def add(apps: Any, editor: Any) -> None:
        job, rows = apps.get_model("common.Job"), pending(apps.get_model(model).objects)
        job.objects.bulk_create(
            job(kind=kind, key=str(key), group=str(group), priority=priority, due=due, since=due or time.time())
            for key, group, due in rows
        )

    return RunPython(add)
