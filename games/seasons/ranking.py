"""The arithmetic of a season's table, with no Django: it adds up results, then puts the players in order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise
from typing import Literal, NamedTuple
from uuid import UUID

from msgspec import Struct

SIXTHS = 6  # an average over one, two or three opponents is a whole number of these
TieBreak = Literal["head_to_head", "schedule", "kap_difference", "wins"]


class Points(NamedTuple):
    """In tenths, so that sums are exact."""

    win: int = 30
    draw: int = 10
    second: int = 0
    third: int = 0
    loss: int = 0
    bye: int = 30


class Finish(NamedTuple):
    player: UUID
    rank: int
    circle: int | None = None


@dataclass
class Record:
    points: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    kap_sixths: int | None = None  # none until they play a game that has scores
    met: Counter[UUID] = field(default_factory=Counter)
    beat: Counter[UUID] = field(default_factory=Counter)
    reached: float = 0  # in a knockout, the round, and a half for winning third place


Records = Mapping[UUID, Record]


def outcome(rank: int, ranks: list[int]) -> str:
    """Last place is a loss at any size of table."""
    if rank == 1:
        return "win" if ranks.count(1) == 1 else "draw"
    return "loss" if rank == max(ranks) else "second" if rank == 2 else "third"


class Tally:
    def __init__(self, points: Points, players: Iterable[UUID] = ()) -> None:
        self.points = points._asdict() | {"walkover": points.win, "forfeit": 0}
        self.records: defaultdict[UUID, Record] = defaultdict(Record, {player: Record() for player in players})

    def add_game(self, finishes: Iterable[Finish]) -> bool:
        """Says whether it counted."""
        table = distinct(finishes)
        ranks = [each.rank for each in table]
        circles = [each.circle for each in table if each.circle is not None]
        for player, rank, circle in table:
            record = self.add(player, outcome(rank, ranks))
            if circle is not None:
                against = SIXTHS * (sum(circles) - circle) // (len(table) - 1)
                record.kap_sixths = (record.kap_sixths or 0) + SIXTHS * circle - against
            record.met.update([other.player for other in table if other.player is not player])
            record.beat.update([other.player for other in table if other.rank > rank])
        return bool(table)

    def add_absence(self, absent: UUID, present: Iterable[UUID]) -> None:
        """For head-to-head, they finish behind all who came."""
        self.add(absent, "forfeit")
        for player in present:
            self.records[player].beat[absent] += 1

    def add(self, player: UUID, kind: str) -> Record:
        """`kind` is a game's outcome, or "bye", "walkover" or "forfeit"."""
        record = self.records[player]
        record.outcomes[kind] += 1
        record.points += self.points[kind]
        return record


def distinct(finishes: Iterable[Finish]) -> list[Finish]:
    """Merging can put one person in two seats. They keep the better; a game against only themselves is no game."""
    best: dict[UUID, Finish] = {}
    for finish in sorted(finishes, key=lambda each: (each.rank, each.player)):
        best.setdefault(finish.player, finish)
    return list(best.values()) if len(best) > 1 else []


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
    reached: float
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
