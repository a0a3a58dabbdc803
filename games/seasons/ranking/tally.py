"""Adds up results, player by player."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

SIXTHS = 6  # an average over one, two or three opponents is a whole number of these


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
    reached: int = 0  # in a knockout, the round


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
