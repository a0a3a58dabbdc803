"""Plays a choice out, many times, by the real rules. Every choice of a decision meets the same slams."""

from collections.abc import Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.quick import counter_attack, quick_moves
from games.engine.analyst.worth import worth
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.slams import AVERAGE, battlestack_slam, flips
from games.engine.rules.decide import play
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Attack, BattleSlam, Confront, EndAttacks, Move, Slam
from games.engine.rules.table import Table, unpack

Choice = list[Move]

# Work is counted, never timed, so that a slower machine gives the same answer. A unit is about one simple move.
ROLLOUT_WORK = 5
CONFRONT_WORK = 4

MOST_MOVES = 90
MOST_BATTLES = 3
ENOUGH_SEEN = 12
KAP_WORTH = 0.001  # tells choices apart once the game is as good as decided
ROUND = 4


class Gain(NamedTuple):
    mean: float
    error: float


def gain(better: Sequence[float], worse: Sequence[float]) -> Gain:
    differences = [one - other for one, other in zip(better, worse, strict=False)]
    count = len(differences)
    mean = sum(differences) / count
    return Gain(mean, sqrt(sum([(each - mean) ** 2 for each in differences]) / (count - 1) / count))


class Position:
    """A table as its players see it, cheap to copy until the table changes. `work` is what has been spent on it."""

    def __init__(self, table: Table, knowledge: Knowledge, seed: int) -> None:
        self.knowledge, self.work, self._seed = knowledge, 0, seed << 32
        self._table, self._seen = table, _like_the_tubes(table)
        seats = [replace(seat, circle=[]) for seat in table.seats]
        self._packed = msgpack.encode(replace(table, seats=seats, kaps={}, owners={}, trash=[]))
        self._prefix = "k" * max(map(len, table.kaps), default=0)  # a drawn Kap's id is longer than any in use
        # Large tables cost more: to copy, at each turn for their many stacks, and at each move for their leftovers.
        stacks = sum(len(seat.armory) for seat in table.seats)
        self.copy_work = ROLLOUT_WORK + len(table.seats) + stacks // 2 + len(table.kaps) // 100
        self._turn_work, self._move_work = stacks // 6, 1 + len(table.contested) // 24
        self.work += self.copy_work + len(table.kaps) // 25

    def copy(self) -> Table:
        self.work += self.copy_work
        table, source = unpack(self._packed), self._table
        table.kaps, table.owners, table.trash = source.kaps.copy(), source.owners.copy(), source.trash[:]
        for seat, original in zip(table.seats, source.seats, strict=True):
            seat.circle = original.circle[:]
        return table

    def draw(self, table: Table, count: int, rng: Random) -> list[Kap]:
        drawn = enumerate(rng.choices(self._seen, k=count), len(table.kaps))
        return [
            Kap(f"{self._prefix}{number}", "", kap.attack, kap.defense, kap.kind, kap.statement)
            for number, kap in drawn
        ]

    def best(
        self, seat: int, choices: Sequence[Choice], rounds: int, work: float, least: float = 0, far: bool = False
    ) -> tuple[int, Gain]:
        """The best choice's index, and its gain over the first. One that falls clearly behind is dropped early.

        It gives up once the best is clearly not going to gain `least`.
        """
        results: dict[int, list[float]] = {index: [] for index in range(len(choices))}
        racing, top, limit = [*results], 0, self.work + work
        for done in range(0, rounds * ROUND, ROUND):
            for index in {0, *racing}:
                results[index] += [
                    self._result(seat, choices[index], trial, far) for trial in range(done, done + ROUND)
                ]
            top = max(racing, key=lambda index: sum(results[index]))
            if done:
                behind = {index: gain(results[top], results[index]) for index in racing if index != top}
                racing = [index for index in racing if index == top or behind[index].mean < 1.5 * behind[index].error]
            lead = gain(results[top], results[0])
            if len(racing) == 1 or self.work > limit or (done and top and lead.mean + 2 * lead.error < least):
                break
        return top, lead

    def measure(self, seat: int, choice: Choice, trials: range) -> list[list[float]]:
        """Everyone's chances in each trial, on slams that `best` never sees, and further into the game."""
        return [worth(self._rollout(seat, choice, 2**20 + trial, True), self.knowledge) for trial in trials]

    def _result(self, seat: int, choice: Choice, trial: int, far: bool) -> float:
        table = self._rollout(seat, choice, trial, far)
        chance = worth(table, self.knowledge)[seat]
        if far:
            return chance
        circles = table.circles
        own = circles.pop(seat)
        return chance + KAP_WORTH * (own - max(circles))

    def _rollout(self, seat: int, choice: Choice, trial: int, far: bool) -> Table:
        """A near one ends as the seat's next Battlestack begins. A far one fights that series, or an ending."""
        table, moves = self.copy(), choice
        dice: dict[int, Random] = {}  # for Battlestacks, and for each player's Basestack
        series, fighting, battles, played = table.series, table.battle is not None, 0, 0
        if series and seat == series.opener and isinstance(choice[0], EndAttacks):
            moves = [counter_attack(table) or choice[0]]
        while True:
            for move in moves:
                if isinstance(move, BattleSlam | Slam):
                    move = self._thrown(table, dice, trial)
                elif isinstance(move, Confront):
                    self.work += CONFRONT_WORK * self._move_work
                elif isinstance(move, Attack):
                    battles += table.ids[seat] in (move.attacker, move.defender)
                play(table, move)
            played += len(moves)
            if table.ranks:
                break
            if not far:
                if battles or (fighting and not table.series) or played > MOST_MOVES:
                    break
            elif not table.battle:
                done = (battles or fighting) and not table.series and not _nearly_over(table)
                if done or battles >= MOST_BATTLES or played > MOST_MOVES:
                    break
            moves = quick_moves(table, self.knowledge)
            self.work += 0 if table.battle else self._turn_work
        self.work += played * self._move_work
        return table

    def _thrown(self, table: Table, dice: dict[int, Random], trial: int) -> Move:
        stream = 4 if table.battle else table.turn.seat
        if not (rng := dice.get(stream)):
            rng = dice[stream] = Random(self._seed + trial * 8 + stream)
            self.work += 1
        if table.battle:
            return battlestack_slam(table, rng)
        return Slam(table.ids[stream], self.draw(table, flips(table.seats[stream].basestack, AVERAGE, rng), rng))


def _like_the_tubes(table: Table) -> list[Kap]:
    """Nobody knows what a tube still holds, so it is taken to be like the Kaps seen so far."""
    return [*table.kaps.values(), *(INVENTED_KAPS if len(table.kaps) < ENOUGH_SEEN else ())]


def _nearly_over(table: Table) -> bool:
    return table.time_called or not any(table.seats[seat].unslammed for seat in table.playing)
