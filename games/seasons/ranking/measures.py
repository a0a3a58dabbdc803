"""What players are ranked by. Each measure scores a group who are level so far, and higher is better."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple
from uuid import UUID

from games.seasons.ranking.tally import SIXTHS, Record

Records = Mapping[UUID, Record]
TieBreak = Literal["head_to_head", "schedule", "kap_difference", "wins"]


class Measure(NamedTuple):
    name: str
    meaning: str
    score: Callable[[Records, Sequence[UUID]], list[float]]
    signed: bool = False


def head_to_head(records: Records, group: Sequence[UUID]) -> list[float]:
    def drawn_together(one: UUID, other: UUID) -> int:
        return records[one].met[other] or records[one].beat[other] or records[other].beat[one]

    if not all(drawn_together(*pair) for pair in combinations(group, 2)):
        return [0] * len(group)
    return [sum(records[one].beat[other] - records[other].beat[one] for other in group) for one in group]


def schedule(records: Records, record: Record) -> float:
    faced = record.met.total()
    # One division of whole numbers, so that equal strengths are equal floats.
    return sum(records[other].points * times for other, times in record.met.items()) / (10 * faced) if faced else 0


def kap_difference(record: Record) -> float:
    return (record.kap_sixths or 0) / SIXTHS


def _each(value: Callable[[Record], float]) -> Callable[[Records, Sequence[UUID]], list[float]]:
    return lambda records, group: [value(records[one]) for one in group]


TIE_BREAKS: dict[str, Measure] = {
    "head_to_head": Measure(
        "head-to-head",
        "Finishes ahead of the others who are level, less finishes behind them, with a walkover as a finish ahead. "
        "Used only if all of them have met.",
        head_to_head,
        signed=True,
    ),
    "schedule": Measure(
        "strength of schedule",
        "The average points of the opponents faced.",
        lambda records, group: [schedule(records, records[one]) for one in group],
    ),
    "kap_difference": Measure(
        "Kap difference",
        "Kaps in the Winner’s Circle less the opponents’ average, added up over the games that have scores.",
        _each(kap_difference),
        signed=True,
    ),
    "wins": Measure(
        "wins", "Games won outright. Byes and walkovers are not wins.", _each(lambda record: record.outcomes["win"])
    ),
}
MEASURES = {
    "reached": Measure("the round reached", "How far they got.", _each(lambda record: record.reached)),
    "points": Measure("points", "The season’s points.", _each(lambda record: record.points / 10)),
    "missed": Measure(
        "missed games",
        "Whoever missed fewer games is ahead, so that staying away never beats playing.",
        _each(lambda record: -record.outcomes["forfeit"]),
    ),
    **TIE_BREAKS,
}


def with_missed_games(tie_breaks: Sequence[str]) -> list[str]:
    """Staying away can gain on any tie-break but head-to-head, so only that may come before missed games."""
    at = int(list(tie_breaks[:1]) == ["head_to_head"])
    return [*tie_breaks[:at], "missed", *tie_breaks[at:]]
