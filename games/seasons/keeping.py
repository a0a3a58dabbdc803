"""Keeps each season's count, so that a page reads one row however many games the season has.

While the worker has yet to catch up with a change, the reader counts for itself. Only in a season too large for that
does it get the last count, marked as behind.
"""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, Q
from msgspec import msgpack, structs

from games.seasons.counting import Count, Counting, Moment
from games.seasons.models import KeptCount, Recount, Season

MOST_COUNTED_ON_READ = 1000  # games


def note_change(seasons: Iterable[Any]) -> None:
    """Call it with the seasons' ids, in the transaction that changes them."""
    Recount.objects.bulk_create(Recount(season_id=season) for season in seasons)


def count_of(season: Season) -> Count:
    kept, behind = _kept(season, "table")
    return structs.replace(msgpack.decode(kept, type=Count), behind=behind) if kept else Counting(season).count


def standings_over_time(season: Season) -> list[Moment]:
    """Everyone's rank and points after each round or, in an open season, each night. Players are unmerged ids."""
    kept, _ = _kept(season, "history")
    return msgpack.decode(kept, type=list[Moment]) if kept else Counting(season, with_history=True).history


def _kept(season: Season, part: str) -> tuple[bytes | None, bool]:
    """That part of the kept count, unless the reader should count afresh, and whether it is behind."""
    counts = KeptCount.objects.filter(season=season).annotate(behind=Exists(season.recounts.all()))
    usable = counts.filter(Q(behind=False) | Q(games__gt=MOST_COUNTED_ON_READ))
    return usable.values_list(part, "behind").first() or (None, False)


def recount(season_id: Any) -> None:
    # The changes are read first, so that the count has seen at least those.
    changes = list(Recount.objects.filter(season=season_id).values_list("pk", flat=True)[:10_000])
    season = Season.objects.select_related("league").filter(pk=season_id).first()
    if not changes or not season:
        return
    counted = _counted(season)
    with transaction.atomic():
        # If some are gone, another worker has been here meanwhile, and its count may be the later one.
        if lock(season) and Recount.objects.filter(pk__in=changes).delete()[0] == len(changes):
            KeptCount.objects.update_or_create(season=season, defaults=counted)
        else:
            transaction.set_rollback(True)


def is_wrong(season: Season) -> bool:
    """Whether the kept count differs from a fresh one, with no change waiting to explain it."""
    current = KeptCount.objects.filter(season=season).exclude(Exists(season.recounts.all()))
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
