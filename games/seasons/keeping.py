"""Keeps each season's count, so that a page reads one row however many games the season has.

While the worker has yet to catch up with a change, the reader counts for itself. Only in a season too large for that
does it get the last count, marked as behind.
"""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, Q
from msgspec import msgpack, structs

from games.common import outbox
from games.common.models import Job
from games.seasons.counting import Count, Counting, Moment
from games.seasons.models import KeptCount, Season

MOST_COUNTED_ON_READ = 1000  # games


def note_change(seasons: Iterable[Any]) -> None:
    """Call it with the seasons' ids, in the transaction that changes them."""
    count_season.enqueue(seasons)


def count_of(season: Season) -> Count:
    kept, behind = _kept(season, "table")
    return structs.replace(msgpack.decode(kept, type=Count), behind=behind) if kept else Counting(season).count


def standings_over_time(season: Season) -> list[Moment]:
    """Everyone's rank and points after each round or, in an open season, each night. Players are unmerged ids."""
    kept, _ = _kept(season, "history")
    return msgpack.decode(kept, type=list[Moment]) if kept else Counting(season, with_history=True).history


def _kept(season: Season, part: str) -> tuple[bytes | None, bool]:
    """That part of the kept count, unless the reader should count afresh, and whether it is behind."""
    counts = KeptCount.objects.filter(season=season).annotate(behind=Exists(count_season.jobs.filter(key=season.pk)))
    usable = counts.filter(Q(behind=False) | Q(games__gt=MOST_COUNTED_ON_READ))
    return usable.values_list(part, "behind").first() or (None, False)


@outbox.kind("Counting standings")
def count_season(job: Job) -> None:
    if season := Season.objects.select_related("league").filter(pk=job.key).first():
        counted = _counted(season)
        with transaction.atomic():
            if lock(season) and outbox.finish([job]):  # or another worker has been here, whose count may be later
                KeptCount.objects.update_or_create(season=season, defaults=counted)


def is_wrong(season: Season) -> bool:
    """Whether the kept count differs from a fresh one, with no change waiting to explain it."""
    current = KeptCount.objects.filter(season=season).exclude(Exists(count_season.jobs.filter(key=season.pk)))
    stored = current.values("games", "table", "history")
    if not (kept := stored.first()):
        return False
    # Read again afterwards, since a result may come in during the count.
    return kept != _counted(season) and kept == stored.first()


def _counted(season: Season) -> dict[str, Any]:
    counting = Counting(season, with_history=True)
    table, history = msgpack.encode(counting.count), msgpack.encode(counting.history)
    return {"games": counting.count.games, "table": table, "history": history}


def lock(season: Season) -> bool:
    """Holds the season until the transaction ends, and says whether it still exists."""
    return bool(Season.objects.select_for_update(no_key=True).filter(pk=season.pk).order_by().values_list("pk"))
