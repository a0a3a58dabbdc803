"""Puts a tally in order, and keeps the reason for each step of it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from uuid import UUID

from msgspec import Struct

from games.seasons.ranking.measures import MEASURES, Records, kap_difference, schedule


class Gap(Struct, frozen=True):
    """What parts a player from the next one down: the measure, and each one's value."""

    measure: str
    upper: float
    lower: float


class Place(Struct, frozen=True):
    """`gap` is none for the last player, and for one who shares a rank with the next."""

    player: UUID
    rank: int
    points: float
    outcomes: dict[str, int]
    kap_difference: float | None
    schedule: float
    reached: int
    gap: Gap | None


def rank(records: Records, tie_breaks: Sequence[str]) -> list[Place]:
    """Players whom nothing parts share a rank, and stay in the order of `records`."""
    places: list[Place] = []
    for player, gap in _ordered(records, list(records), ["reached", "points", *tie_breaks], None):
        record = records[player]
        number = places[-1].rank if places and not places[-1].gap else len(places) + 1
        kaps = None if record.kap_sixths is None else kap_difference(record)
        figures = (record.points / 10, dict(record.outcomes), kaps, schedule(records, record), record.reached)
        places.append(Place(player, number, *figures, gap))
    return places


def _ordered(
    records: Records, group: list[UUID], measures: list[str], below: Gap | None
) -> Iterator[tuple[UUID, Gap | None]]:
    """The first measure that tells any of the group apart splits it. Each part starts again from the first measure."""
    for measure in measures if len(group) > 1 else ():
        scores = dict(zip(group, MEASURES[measure].score(records, group), strict=True))
        values = sorted(set(scores.values()), reverse=True)
        if len(values) > 1:
            gaps = [*(Gap(measure, upper, lower) for upper, lower in pairwise(values)), below]
            parts = groupby(sorted(group, key=lambda one: -scores[one]), scores.__getitem__)
            for (_, part), gap in zip(parts, gaps, strict=True):
                yield from _ordered(records, list(part), measures, gap)
            return
    for player in group:
        yield player, below if player is group[-1] else None
