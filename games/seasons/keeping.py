"""Keeps each season's count, so that a page reads one row however many games the season has.

A read is never behind: while the worker has yet to catch up with a change, the reader counts for itself.
"""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from msgspec import msgpack

from games.seasons.counting import Count, Counting, Moment
from games.seasons.models import KeptCount, Recount, Season


def note_change(seasons: Iterable[Any]) -> None:
    """Call it with the seasons' ids, in the transaction that changes them."""
    Recount.objects.bulk_create(Recount(season_id=season) for season in seasons)


def count_of(season: Season) -> Count:
    kept = _kept(season, "table")
    return msgpack.decode(kept, type=Count) if kept else Counting(season).count


def standings_over_time(season: Season) -> list[Moment]:
    """Everyone's rank and points after each round or, in an open season, each night. Players are unmerged ids."""
    kept = _kept(season, "history")
    return msgpack.decode(kept, type=list[Moment]) if kept else Counting(season, with_history=True).history


def _kept(season: Season, part: str) -> bytes | None:
    return KeptCount.objects.filter(season=season, season__recounts=None).values_list(part, flat=True).first()


def recount(season_id: Any) -> None:
    # The changes are read first, so that the count has seen at least those.
    changes = list(Recount.objects.filter(season=season_id).values_list("pk", flat=True)[:10_000])
    season = Season.objects.select_related("league").filter(pk=season_id).first()
    if not changes or not season:
        return
    counting = Counting(season, with_history=True)
    parts = {"table": msgpack.encode(counting.count), "history": msgpack.encode(counting.history)}
    with transaction.atomic():
        # If some are gone, another worker has been here meanwhile, and its count may be the later one.
        if lock(season) and Recount.objects.filter(pk__in=changes).delete()[0] == len(changes):
            KeptCount.objects.update_or_create(season=season, defaults=parts)
        else:
            transaction.set_rollback(True)


def lock(season: Season) -> bool:
    """Holds the season until the transaction ends, and says whether it still exists."""
    return bool(Season.objects.select_for_update(no_key=True).filter(pk=season.pk).order_by().values_list("pk"))
