"""Works out the end of a game's last Battlestack, through every slam and every choice that is left.

Everything that the rules allow has some weight, so a chance is exactly 0 or 1 only when nothing could change it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product
from math import comb
from random import Random
from typing import NamedTuple

from games.engine.bots.slams import AVERAGE, flips
from games.engine.chances.bounds import Bounds, battles_among
from games.engine.rules.battlestack import SMALL_SLAMS, SMALL_STACK
from games.engine.rules.confrontation import may_use_slammer
from games.engine.rules.kaps import Role
from games.engine.rules.paying import slammer_cost, worth
from games.engine.rules.table import Battle, Side, Table

MOST_KAPS = 5  # unflipped or waiting; each one more is about six times the work
CARE = 0.7  # how often a player picks the best Kaps to send, rather than any
USUAL_SLAMMER = 2
UPSET = 0.03  # the weight of a result that needs a statement, or extras used otherwise than expected
ANY = 10_000  # what a statement may add or take away

Kaps = tuple[int, ...]  # their points, in order
Shares = tuple[float, float, float]  # of the win: the attacker's, the defender's and the other players'


class Hand(NamedTuple):
    unflipped: Kaps
    waiting: Kaps
    extras: int  # points from a board, the defender's point and the Line, taken to be spent at once when needed
    score: int  # with the Kaps conquered, and those tied if this side takes the leftovers


Hands = tuple[Hand, Hand]  # the attacker's, then the defender's


def is_short(table: Table, limits: Bounds) -> bool:
    battle = table.battle
    if not battle or limits.taker is None or limits.settled or battles_among(limits.stacks):
        return False
    return battle.size + len(battle.attacker.waiting) + len(battle.defender.waiting) <= MOST_KAPS


def worked_out(table: Table, limits: Bounds) -> list[float]:
    """By seat, at a table that `is_short`."""
    battle = table.battle
    assert battle
    seats = battle.attacker.seat, battle.defender.seat
    others = [seat for seat in limits.contenders if seat not in seats]
    (attacker, attack), (defender, defense) = (_hand(table, battle, role, limits) for role in ("attacker", "defender"))
    rival = max((limits.least[seat] for seat in others), default=-1)
    ending = Ending(table, (attack, defense), int(limits.taker == seats[1]), rival, len(others))
    slammed, slams = int(battle.last_slam == seats[1]), int(battle.next_slam == seats[1])
    *own, rest = ending.value((attacker, defender), slammed, slams, battle.small_slams)
    shares = dict(zip(seats, own, strict=True)) | {seat: rest / len(others) for seat in others}
    return [shares.get(seat, 0.0) for seat in range(len(table.seats))]


def _hand(table: Table, battle: Battle, role: Role, limits: Bounds) -> tuple[Hand, int]:
    """With the most that the side could add to any one confrontation."""
    side: Side = getattr(battle, role)
    line, kaps = table.seats[side.seat].line, table.kaps
    if role == "defender":
        bonus = int(not battle.point_used)
    else:
        bonus = 0 if battle.board is None or battle.board_used else table.seats[side.seat].boards[battle.board]
    actions = [kap for kap in line if kaps[kap].is_action]
    bonus += max((kaps[kap].points(role) for kap in actions), default=0)
    slammer = worth(table, line) // slammer_cost(1) if may_use_slammer(table, side) else 0
    stated = any(kaps[kap].statement for kap in side.unflipped + side.waiting + actions)
    unflipped, waiting = (
        tuple(sorted(kaps[kap].points(role) for kap in pile)) for pile in (side.unflipped, side.waiting)
    )
    hand = Hand(unflipped, waiting, bonus + min(slammer, USUAL_SLAMMER), limits.least[side.seat])
    return hand, ANY if stated else bonus + slammer


@cache
def _flip_weights(size: int) -> list[float]:
    """For each number flipped, the chance that a simulated slam flips one given set of that many Kaps."""
    rng, throws = Random(size), 2000
    seen = Counter(flips(size, AVERAGE, rng) for _ in range(throws))
    return [(seen[count] + 1) / (throws + size + 1) / comb(size, count) for count in range(size + 1)]


@cache
def _splits(kaps: Kaps) -> list[tuple[Kaps, Kaps]]:
    """Each way to pick some of the Kaps, with the rest. The first picks none."""
    places = range(len(kaps))
    picks = (picked for count in range(len(kaps) + 1) for picked in combinations(places, count))
    return [(tuple(kaps[at] for at in pick), tuple(kaps[at] for at in places if at not in pick)) for pick in picks]


def _mean(weighted: Iterable[tuple[float, Shares]]) -> Shares:
    """Dividing by the weights' own sum keeps a share that is 1 in every case exactly 1."""
    total = first = second = third = 0.0
    for weight, shares in weighted:
        total += weight
        first += weight * shares[0]
        second += weight * shares[1]
        third += weight * shares[2]
    return first / total, second / total, third / total


def _chosen(side: int, choices: list[Shares]) -> Shares:
    if len(choices) == 1:
        return choices[0]
    best = max(choices, key=lambda shares: shares[side])
    return _mean([(CARE, best), *(((1 - CARE) / len(choices), shares) for shares in choices)])


class Ending:
    """Sides are 0 for the attacker and 1 for the defender. `rivals` other players have the score `rival`."""

    def __init__(self, table: Table, utmost: tuple[int, int], taker: int, rival: int, rivals: int) -> None:
        self.options, self.taker, self.rival, self.rivals = table.options, taker, rival, rivals
        self.utmost = (ANY, ANY) if ANY in utmost else utmost  # a statement may help either side
        self.own = int(table.options.spoils == "all")  # what a side's own Kap is worth to it
        self._known: dict[tuple[Hands, int, int, int], Shares] = {}

    def value(self, hands: Hands, slammed: int, slams: int, small: int) -> Shares:
        due = bool(hands[0].waiting and hands[1].waiting)
        key = hands, slammed if due else 0, slams, small
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._work_out(hands, slammed, slams, small, due)
        return known

    def _work_out(self, hands: Hands, slammed: int, slams: int, small: int, due: bool) -> Shares:
        one, two = hands
        live = len(one.unflipped) + len(one.waiting), len(two.unflipped) + len(two.waiting)
        gains = self._gain(0, *live), self._gain(1, *live)
        if not due and (not all(live) or not (one.unflipped or two.unflipped) or small >= SMALL_SLAMS):
            return self._result(one.score + gains[0] * (1 - self.taker), two.score + gains[1] * self.taker)
        extremes = self._result(one.score + gains[0], two.score), self._result(one.score, two.score + gains[1])
        if extremes[0] == extremes[1]:
            return extremes[0]
        return self._confronting(hands, slammed, slams, small) if due else self._slamming(hands, slams, small)

    def _gain(self, side: int, attackers: int, defenders: int) -> int:
        return attackers + defenders * self.own if side else defenders + attackers * self.own

    def _result(self, attacker: int, defender: int) -> Shares:
        top = max(attacker, defender, self.rival)
        first, second, others = attacker == top, defender == top, self.rivals * (self.rival == top)
        winners = first + second + others
        return first / winners, second / winners, others / winners

    def _slamming(self, hands: Hands, slams: int, small: int) -> Shares:
        size = len(hands[0].unflipped) + len(hands[1].unflipped)
        if size <= SMALL_STACK:
            return _mean(self._slams(hands, slams, small + 1, with_misses=True))
        # A miss hands the same stack to the other side, so sooner or later one of the two flips something.
        miss = _flip_weights(size)[0]
        theirs = ((miss * weight, shares) for weight, shares in self._slams(hands, 1 - slams, small))
        return _mean([*self._slams(hands, slams, small), *theirs])

    def _slams(self, hands: Hands, side: int, small: int, with_misses: bool = False) -> Iterator[tuple[float, Shares]]:
        size = len(hands[0].unflipped) + len(hands[1].unflipped)
        weights, until_miss = _flip_weights(size), self.options.battle_slams == "until_miss"
        ways = (
            [(len(up), Hand(down, tuple(sorted(waiting + up)), extras, score)) for up, down in _splits(unflipped)]
            for unflipped, waiting, extras, score in hands
        )
        for (attackers, one), (defenders, two) in product(*ways):
            if (count := attackers + defenders) or with_misses:
                again = until_miss and count > 0 and size - count > SMALL_STACK
                yield weights[count], self.value((one, two), side, side if again else 1 - side, small)

    def _confronting(self, hands: Hands, slammed: int, slams: int, small: int) -> Shares:
        """The side that slammed last commits first, and the other answers."""
        single = self.options.confrontations == "single"
        sends = [[each for each in _splits(hand.waiting)[1:] if not single or len(each[0]) == 1] for hand in hands]
        grid = [[self._sent(hands, one, two, slammed, slams, small) for two in sends[1]] for one in sends[0]]
        answers = [list(column) for column in zip(*grid, strict=True)] if slammed else grid
        return _chosen(slammed, [_chosen(1 - slammed, each) for each in answers])

    def _sent(
        self, hands: Hands, attack: tuple[Kaps, Kaps], defense: tuple[Kaps, Kaps], slammed: int, slams: int, small: int
    ) -> Shares:
        one, two = hands
        margin = sum(attack[0]) - sum(defense[0]) + (-1 if slammed else 1)
        likely = self._winner(margin + one.extras - two.extras)
        kept = likely == self._winner(margin)
        lowest, highest = margin - self.utmost[1], margin + self.utmost[0]
        possible = dict.fromkeys(map(self._winner, (lowest, max(lowest, min(highest, 0)), highest)))

        def after(winner: int | None) -> Shares:
            gainer = self.taker if winner is None else winner
            gain = self._gain(gainer, len(attack[0]), len(defense[0]))
            left = (
                Hand(one.unflipped, attack[1], one.extras * kept, one.score + gain * (1 - gainer)),
                Hand(two.unflipped, defense[1], two.extras * kept, two.score + gain * gainer),
            )
            return self.value(left, slammed, slams, small)

        if len(possible) == 1:
            return after(likely)
        return _mean((1.0 if winner == likely else UPSET, after(winner)) for winner in possible)

    def _winner(self, margin: int) -> int | None:
        if margin > 0:
            return 0
        return 1 if margin < 0 or self.options.ties == "defender" else None
