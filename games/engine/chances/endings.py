"""Works out the end of a game's last Battlestack, through every slam and every choice that is left.

Everything that the rules allow has some weight, so a chance is exactly 0 or 1 only when nothing could change it.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations, product
from math import comb
from random import Random

from msgspec import Struct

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
Send = tuple[int, int, Kaps]  # how many Kaps go into a confrontation, their points, and those left waiting
Shares = tuple[float, float, float]  # of the win: the attacker's, the defender's and the other players'
Weighted = Iterable[tuple[float, Shares]]


class Hand(Struct, frozen=True, cache_hash=True, gc=False):
    unflipped: Kaps
    waiting: Kaps
    extras: int  # points from a board, the defender's point and the Line, taken to be spent at once when needed
    score: int  # with the Kaps conquered, and those tied if this side takes the leftovers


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
    *own, rest = ending.value(attacker, defender, slammed, slams, battle.small_slams)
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


@cache
def _sends(waiting: Kaps, single: bool) -> list[Send]:
    return [(len(sent), sum(sent), rest) for sent, rest in _splits(waiting)[1:] if not single or len(sent) == 1]


def _flipped(hand: Hand) -> list[tuple[int, Hand]]:
    """Each way that a slam can leave the hand, with how many of its Kaps flipped."""
    ways = _splits(hand.unflipped)
    return [(len(up), Hand(down, tuple(sorted(hand.waiting + up)), hand.extras, hand.score)) for up, down in ways]


def _mean(weighted: Weighted) -> Shares:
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
    """Side 0, `one`, attacks and side 1, `two`, defends. `rivals` other players have the score `rival`."""

    def __init__(self, table: Table, utmost: tuple[int, int], taker: int, rival: int, rivals: int) -> None:
        self.options, self.taker, self.rival, self.rivals = table.options, taker, rival, rivals
        self.utmost = (ANY, ANY) if ANY in utmost else utmost  # a statement may help either side
        self.own = int(table.options.spoils == "all")  # what a side's own Kap is worth to it
        self._known: dict[tuple[Hand, Hand, int, int, int], Shares] = {}
        self._result, self._winners, self._flipped = cache(self._shares), cache(self._who_wins), cache(_flipped)

    def value(self, one: Hand, two: Hand, slammed: int, slams: int, small: int) -> Shares:
        key = one, two, slammed if one.waiting and two.waiting else 0, slams, small
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._work_out(one, two, slammed, slams, small)
        return known

    def _work_out(self, one: Hand, two: Hand, slammed: int, slams: int, small: int) -> Shares:
        attackers, defenders = len(one.unflipped) + len(one.waiting), len(two.unflipped) + len(two.waiting)
        best = self._result(one.score + defenders + attackers * self.own, two.score)
        worst = self._result(one.score, two.score + attackers + defenders * self.own)
        if best == worst:
            return best
        if one.waiting and two.waiting:
            return self._confronting(one, two, slammed, slams, small)
        if attackers and defenders and small < SMALL_SLAMS:
            return self._slamming(one, two, slams, small)
        return worst if self.taker else best

    def _shares(self, attacker: int, defender: int) -> Shares:
        top = max(attacker, defender, self.rival)
        first, second, others = attacker == top, defender == top, self.rivals * (self.rival == top)
        winners = first + second + others
        return first / winners, second / winners, others / winners

    def _slamming(self, one: Hand, two: Hand, slams: int, small: int) -> Shares:
        size = len(one.unflipped) + len(two.unflipped)
        if size <= SMALL_STACK:
            return _mean(self._slams(one, two, slams, small + 1, with_misses=True))
        # A miss hands the same stack to the other side, so sooner or later one of the two flips something.
        miss = _flip_weights(size)[0]
        theirs = ((miss * weight, shares) for weight, shares in self._slams(one, two, 1 - slams, small))
        return _mean([*self._slams(one, two, slams, small), *theirs])

    def _slams(self, one: Hand, two: Hand, side: int, small: int, with_misses: bool = False) -> Weighted:
        size = len(one.unflipped) + len(two.unflipped)
        weights, until_miss = _flip_weights(size), self.options.battle_slams == "until_miss"
        for (attackers, attacker), (defenders, defender) in product(self._flipped(one), self._flipped(two)):
            if (count := attackers + defenders) or with_misses:
                again = until_miss and count > 0 and size - count > SMALL_STACK
                yield weights[count], self.value(attacker, defender, side, side if again else 1 - side, small)

    def _confronting(self, one: Hand, two: Hand, slammed: int, slams: int, small: int) -> Shares:
        """The side that slammed last commits first, and the other answers."""
        single = self.options.confrontations == "single"
        attacks, defenses = _sends(one.waiting, single), _sends(two.waiting, single)
        if len(attacks) == len(defenses) == 1:
            return self._sent(one, two, attacks[0], defenses[0], slammed, slams, small)
        grid = [[self._sent(one, two, sent, met, slammed, slams, small) for met in defenses] for sent in attacks]
        answers = [list(column) for column in zip(*grid, strict=True)] if slammed else grid
        return _chosen(slammed, [_chosen(1 - slammed, each) for each in answers])

    def _sent(self, one: Hand, two: Hand, attack: Send, defense: Send, slammed: int, slams: int, small: int) -> Shares:
        (attackers, points, waiting), (defenders, other_points, other_waiting) = attack, defense
        kept, winners = self._winners(points - other_points + (-1 if slammed else 1), one.extras - two.extras)
        extras, other_extras, outcomes = one.extras * kept, two.extras * kept, []
        for weight, gainer in winners:
            gains = (0, attackers + defenders * self.own) if gainer else (defenders + attackers * self.own, 0)
            attacker = Hand(one.unflipped, waiting, extras, one.score + gains[0])
            defender = Hand(two.unflipped, other_waiting, other_extras, two.score + gains[1])
            outcomes.append((weight, self.value(attacker, defender, slammed, slams, small)))
        return _mean(outcomes) if len(outcomes) > 1 else outcomes[0][1]

    def _who_wins(self, margin: int, extras: int) -> tuple[bool, list[tuple[float, int]]]:
        """Whether the extras are kept, and each outcome's weight with the side that gains the Kaps."""
        likely, lowest, highest = self._winner(margin + extras), margin - self.utmost[1], margin + self.utmost[0]
        possible = dict.fromkeys(map(self._winner, (lowest, max(lowest, min(highest, 0)), highest)))
        if len(possible) == 1:
            possible = {likely: None}
        winners = [(1.0 if each == likely else UPSET, self.taker if each is None else each) for each in possible]
        return likely == self._winner(margin), winners

    def _winner(self, margin: int) -> int | None:
        if margin > 0:
            return 0
        return 1 if margin < 0 or self.options.ties == "defender" else None
