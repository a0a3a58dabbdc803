"""What is counted, and its sums. Every counter is a whole number, so taking a game away again is exact."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import add
from typing import TypeVar

from msgspec import Struct, field

from games.engine.rules.kaps import BASESTACK
from games.engine.rules.table import Box

LARGE_STACK = 13
WHOLE_WIN = 12  # so that an even share of a win is a whole number at a table of two, three or four

SPLITS: dict[str, Sequence[str]] = {
    "role": ("Attacker", "Defender"),
    "phase": ("Opening", "Middle", "Endgame"),
    "stack": (*map(str, range(1, LARGE_STACK)), f"{LARGE_STACK}+"),
    "order": ("First", "Second", "Third", "Fourth"),
    "aggression": ("Attacked most", "Attacked as often", "Attacked less"),
}
ATTACKER, DEFENDER = 0, 1
UNKNOWN = -1  # in no part of a split


class Kind:
    """A run of counters for the total, and one more run for each part of each split."""

    def __init__(self, fields: str, *splits: str, **short_splits: int) -> None:
        self.fields = fields.split()
        self.splits = {name: len(SPLITS[name]) for name in splits} | short_splits
        *firsts, runs = accumulate(self.splits.values(), initial=1)
        self.first_run = dict(zip(self.splits, firsts, strict=True))
        self.size = runs * len(self.fields)


# A field ending in 2 is a sum of squares and `cross` a sum of products, from which intervals are worked out.
KINDS = {
    "result": Kind("games wins draws losses seconds thirds scored circle circle2"),
    "pair": Kind("pairs ahead level behind"),
    "played": Kind("games wins par", "order", "aggression"),
    "partial": Kind("games"),  # recorded only in part, and finished with the score alone
    "base": Kind("slams faced flipped faced2 flipped2 cross full chills", "phase", stack=BASESTACK),
    "slam": Kind("slams faced flipped faced2 flipped2 cross", "phase", "role", "stack"),
    "attack": Kind("fought won lost net net2", "phase"),
    "defense": Kind("fought won lost net net2", "phase"),
    "battle": Kind("fought won", "phase", "role"),
    "confront": Kind("fought won tied", "phase", "role"),
    "purchase": Kind("bought paid paid2", "phase"),
    "on_board": Kind("fought won boards_lost", "phase"),
    "board": Kind("used won decisive taken taken2", "phase"),
    "slammer": Kind("used won decisive taken taken2 paid paid2", "phase", "role"),
}
*_starts, WIDTH = accumulate((kind.size for kind in KINDS.values()), initial=0)
STARTS = dict(zip(KINDS, _starts, strict=True))
RESULTS = STARTS["played"]  # the first counters, which are all that a game without moves has
RESULT_KINDS = {kind for kind, start in STARTS.items() if start < RESULTS}

KAP_FIELDS = ("flipped", "games", "attacks", "attacks_won", "defenses", "defenses_won")

Part = tuple[str, int]  # a split, and an index into its labels


def offset(kind: str, part: Part | None = None) -> int:
    run = KINDS[kind].first_run[part[0]] + part[1] if part else 0
    return STARTS[kind] + run * len(KINDS[kind].fields)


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

    def note(self, *observations: Observation) -> None:
        counts, kaps = self.counts, self.kaps
        for seen in observations:
            if seen.kind != "kap":
                for index, value in _increments(seen.kind, seen.values, seen.parts):
                    counts[index] += value
            elif had := kaps.get(seen.kap):
                kaps[seen.kap] = [*map(add, had, seen.values)]
            else:
                kaps[seen.kap] = [*seen.values]

    def add(self, other: "Tally") -> None:
        self.counts = list(map(add, self.counts, other.counts))
        add_keyed(self.kaps, other.kaps)
        add_keyed(self.rivals, other.rivals)

    def of(self, kind: str, part: Part | None = None) -> dict[str, int]:
        start, fields = offset(kind, part), KINDS[kind].fields
        return dict(zip(fields, self.counts[start : start + len(fields)], strict=True))

    @property
    def games(self) -> int:
        return self.counts[0]


@lru_cache(8192)
def _increments(kind: str, values: tuple[int, ...], parts: tuple[int, ...]) -> list[tuple[int, int]]:
    known = (part for part in zip(KINDS[kind].splits, parts, strict=True) if part[1] != UNKNOWN)
    starts = [offset(kind), *(offset(kind, part) for part in known)]
    return [(index, value) for start in starts for index, value in enumerate(values, start) if value]


def add_keyed(into: dict[K, list[int]], more: dict[K, list[int]]) -> None:
    """Rows are replaced and never changed, so two tallies may share one."""
    for key, row in more.items():
        had = into.get(key)
        into[key] = [*map(add, had, row)] if had else row


def tally_of(observations: Iterable[Observation], width: int = WIDTH) -> Tally:
    tally = Tally([0] * width)
    tally.note(*observations)
    return tally


def summed(tallies: Iterable[Tally]) -> Tally:
    first, *rest = list(tallies) or [Tally()]
    total = Tally(first.counts.copy(), first.kaps.copy(), first.rivals.copy())
    for tally in rest:
        total.add(tally)
    return total


def box_score(tally: Tally) -> Box:
    """As `slamopolis check` gives it."""
    base, slam, attack, defense, confront = map(tally.of, ("base", "slam", "attack", "defense", "confront"))
    return Box(
        **{f"base_{name}": base[name] for name in ("slams", "faced", "flipped")},
        **{f"battle_{name}": slam[name] for name in ("slams", "faced", "flipped")},
        chills=base["chills"],
        attacks=attack["fought"],
        defenses=defense["fought"],
        attacks_won=attack["won"],
        defenses_won=defense["won"],
        confrontations=confront["fought"],
        confrontations_won=confront["won"],
    )
