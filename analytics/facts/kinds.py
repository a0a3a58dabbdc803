"""The kinds of thing that are counted, and the ways in which each is split."""

from collections.abc import Sequence
from itertools import accumulate

from games.engine.rules.kaps import BASESTACK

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

KAP_FIELDS = ("flipped", "games", "attacks", "attacks_won", "defenses", "defenses_won")

Part = tuple[str, int]  # a split, and an index into its labels


def offset(kind: str, part: Part | None = None) -> int:
    run = KINDS[kind].first_run[part[0]] + part[1] if part else 0
    return STARTS[kind] + run * len(KINDS[kind].fields)
