"""Observations, and their sums. Every counter is a whole number, so taking a game away again is exact."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from operator import add, sub
from typing import TypeVar

from msgspec import Struct, field

from analytics.facts.kinds import KINDS, WIDTH, Part, offset

K = TypeVar("K", bound=Hashable)
Keyed = dict[str, list[int]]


class Observation(Struct, frozen=True, array_like=True, gc=False):
    """One thing that `seat` did at a move, against `foe`, which is their own seat where nobody was against them.

    `values` follow the kind's fields, and `parts` its splits. The kind "kap" has `KAP_FIELDS`, for the Kap `kap`.
    """

    kind: str
    move: int
    seat: int
    foe: int
    values: tuple[int, ...]
    parts: tuple[int, ...] = ()
    kap: str = ""

    def is_in(self, part: Part | None) -> bool:
        return part is None or part in zip(KINDS[self.kind].splits, self.parts, strict=True)


class Tally(Struct):
    """`kaps` is keyed by Kap, and `rivals` by player, with the counters of the kind "pair"."""

    counts: list[int] = field(default_factory=lambda: [0] * WIDTH)
    kaps: Keyed = {}
    rivals: Keyed = {}

    def note(self, seen: Observation) -> None:
        if seen.kind == "kap":
            had = self.kaps.get(seen.kap)
            self.kaps[seen.kap] = list(map(add, had, seen.values) if had else seen.values)
            return
        counts = self.counts
        for start in _offsets(seen.kind, seen.parts):
            for index, value in enumerate(seen.values, start):
                counts[index] += value

    def add(self, other: "Tally") -> None:
        self.counts = list(map(add, self.counts, other.counts))
        add_keyed(self.kaps, other.kaps)
        add_keyed(self.rivals, other.rivals)

    def negated(self) -> "Tally":
        kaps, rivals = ({key: _minus(row) for key, row in keyed.items()} for keyed in (self.kaps, self.rivals))
        return Tally(_minus(self.counts), kaps, rivals)

    def of(self, kind: str, part: Part | None = None) -> dict[str, int]:
        start, fields = offset(kind, part), KINDS[kind].fields
        return dict(zip(fields, self.counts[start : start + len(fields)], strict=True))

    @property
    def games(self) -> int:
        return self.counts[0]


@cache
def _offsets(kind: str, parts: tuple[int, ...]) -> list[int]:
    return [offset(kind), *(offset(kind, part) for part in zip(KINDS[kind].splits, parts, strict=True))]


def _minus(row: Sequence[int]) -> list[int]:
    return list(map(sub, [0] * len(row), row))


def add_keyed(into: Keyed, more: Keyed) -> None:
    """Rows are replaced and never changed, so two tallies may share one."""
    for key, row in more.items():
        had = into.get(key)
        into[key] = list(map(add, had, row)) if had else row


def tally_of(observations: Iterable[Observation]) -> Tally:
    tally = Tally()
    for seen in observations:
        tally.note(seen)
    return tally


def summed(tallies: Iterable[Tally]) -> Tally:
    first, *rest = list(tallies) or [Tally()]
    total = Tally(first.counts.copy(), first.kaps.copy(), first.rivals.copy())
    for tally in rest:
        total.add(tally)
    return total


def summed_by(pairs: Iterable[tuple[K, Tally]]) -> dict[K, Tally]:
    groups: dict[K, list[Tally]] = defaultdict(list)
    for key, tally in pairs:
        groups[key].append(tally)
    return {key: summed(tallies) for key, tallies in groups.items()}


def box_score(tally: Tally) -> dict[str, int]:
    """With the keys that `slamopolis check` gives."""
    base, slam, attack, defense, confront = map(tally.of, ("base", "slam", "attack", "defense", "confront"))
    return {
        **{f"base_{name}": base[name] for name in ("slams", "faced", "flipped")},
        "chills": base["chills"],
        **{f"battle_{name}": slam[name] for name in ("slams", "faced", "flipped")},
        "attacks": attack["fought"],
        "defenses": defense["fought"],
        "attacks_won": attack["won"],
        "defenses_won": defense["won"],
        "confrontations": confront["fought"],
        "confrontations_won": confront["won"],
    }
