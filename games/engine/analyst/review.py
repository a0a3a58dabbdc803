"""A game's review: its mistakes, and each player's luck and loss. Each move is judged from the moves up to it alone."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import Any

from msgspec import to_builtins

from games.engine.analyst.decisions import Decision, decisions
from games.engine.analyst.findings import GRADES, HABITS, Mistake, PlayerReview, Review, worded
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.luck import slam_luck
from games.engine.analyst.reasons import reason
from games.engine.analyst.rollouts import Choice, Gain, Position, gain
from games.engine.analyst.telling import advice
from games.engine.analyst.worth import worth
from games.engine.rules.decide import play
from games.engine.rules.moves import BattleSlam, FinalScore, Move, Override, Slam
from games.engine.rules.table import Table

SMALL_TUBE, LARGEST_TUBE = 30, 500
SMALL_WORK, LARGEST_WORK = 280_000, 2_800_000  # for a whole game, in the units of `rollouts`
LUCK_SHARE = 0.15
MOST_SAMPLES, LEAST_SAMPLES = 48, 4
MOVE_WORK = 10  # to list a move's choices
LEAST_WORK = 150  # with less than this to spend, a decision is skipped
FAR_WORK = 6_000  # with less, a choice outside a Battlestack is picked by near rollouts

ROUNDS = 8
BATCH, MOST_TRIALS = 16, 320
LEAST_LOSS = min(GRADES.values())
WORTH_MEASURING = 0.02  # more when work is running short
SURE = 2.5  # standard errors
DECIDED = 1e-5  # the model is blind to much of the table, so only its near certainty spares a look


def budget(tube_size: int) -> float:
    return SMALL_WORK + (LARGEST_WORK - SMALL_WORK) * max(tube_size - SMALL_TUBE, 0) / (LARGEST_TUBE - SMALL_TUBE)


def review(table: Table, moves: Sequence[Move]) -> Review:
    """`table` is a new one, and is left as it is. The moves must be legal."""
    reviewer = _Reviewer(table.copy())
    for index in range(len(moves)):
        reviewer.step(moves, index)
    return reviewer.result()


def as_json(found: Review, names: Sequence[str]) -> dict[str, Any]:
    """As the command and the API give it. `names` are in seat order."""
    plain: dict[str, Any] = to_builtins(found)
    for mistake in plain["mistakes"]:
        mistake["advice"], mistake["why"] = worded(mistake["advice"], names), worded(mistake["why"], names)
    return plain


class _Reviewer:
    def __init__(self, table: Table) -> None:
        self.table, self.knowledge = table, Knowledge()
        starts = zip(table.ids, worth(table.copy(), self.knowledge), strict=True)
        self.found = Review([], [PlayerReview(player, start=chance) for player, chance in starts])
        self.for_luck = LUCK_SHARE * budget(table.tube_size)
        self.for_decisions = budget(table.tube_size) - self.for_luck
        self.first_share = self.for_decisions / self._kaps_left()

    def step(self, moves: Sequence[Move], index: int) -> None:
        table, move = self.table, moves[index]
        self.knowledge.learn(table, move)
        if self.for_decisions < LEAST_WORK:
            self.found.skipped += not isinstance(move, Slam | BattleSlam)
        else:
            self.for_decisions -= MOVE_WORK + len(table.kaps) // 20
            for decision in decisions(table, moves, index, self.knowledge):
                position = Position(table, self.knowledge, index * len(table.seats) + decision.seat)
                self._weigh(position, decision, index)
                self.for_decisions -= position.work
        if isinstance(move, Slam | BattleSlam):
            self._credit(move, index)
        elif isinstance(move, Override | FinalScore):
            self._credit_ruling(move)
        play(table, move)

    def result(self) -> Review:
        self.found.mistakes.sort(key=lambda mistake: mistake.move)
        for player, result in zip(self.found.players, worth(self.table, self.knowledge), strict=True):
            player.result, slams = round(result, 4), player.slams
            for name in "start", "luck", "others_luck", "loss", "others_loss", "rulings":
                setattr(player, name, round(getattr(player, name), 4))
            gains = player.luck + player.others_luck - player.loss + player.others_loss + player.rulings
            player.unexplained = round(player.result - player.start - gains, 4)
            slams.expected, slams.variance = round(slams.expected, 2), round(slams.variance, 2)
            slams.leverage = round(slams.leverage, 4)
        return self.found

    def _kaps_left(self) -> float:
        """How much game is to come, with no look at later moves. Each Kap has yet to flip, and then to fight."""
        table = self.table
        unfought = max(table.tube_size * len(table.seats) - sum(table.circles) - len(table.trash), 0)
        return (unfought + sum(seat.unslammed for seat in table.seats)) / 2 + 12

    def _weigh(self, position: Position, decision: Decision, index: int) -> None:
        seat, player = decision.seat, self.found.players[decision.seat]
        if not DECIDED < worth(position.copy(), self.knowledge)[seat] < 1 - DECIDED:
            return
        # There is about a decision for each Kap. Most are settled cheaply, so each may have several equal shares.
        share = self.for_decisions / self._kaps_left()
        to_spare = share >= 0.7 * self.first_share
        allowance = share * (4 if to_spare or self.table.battle else 2)
        if allowance < LEAST_WORK:
            self.found.skipped += 1
            return
        player.decisions[decision.kind] = player.decisions.get(decision.kind, 0) + 1
        choices = [decision.played, *decision.others]
        far = to_spare and allowance >= FAR_WORK and not self.table.battle
        least = WORTH_MEASURING if to_spare else WORTH_MEASURING * self.first_share / share
        best, promise = position.best(seat, choices, ROUNDS, allowance / 2, least, far)
        if promise.mean < least:
            return
        loss, gifts = _measured(position, decision, choices[best], allowance)
        if loss.mean >= LEAST_LOSS and loss.mean > SURE * loss.error:
            self.found.mistakes.append(mistake := _mistake(self.table, index, decision, choices[best], loss))
            player.loss += mistake.loss
            for other, gift in zip(self.found.players, gifts, strict=True):
                other.others_loss += 0 if other is player else gift

    def _credit_ruling(self, ruling: Move) -> None:
        if self.for_luck <= 0:
            self.found.skipped += 1
            return
        position = Position(self.table, self.knowledge, 0)
        before, after = position.copy(), position.copy()
        play(after, ruling)
        self.for_luck -= position.work
        chances = worth(before, self.knowledge), worth(after, self.knowledge)
        for player, was, now in zip(self.found.players, *chances, strict=True):
            player.rulings += now - was

    def _credit(self, slam: Slam | BattleSlam, index: int) -> None:
        if self.for_luck <= 0:
            self.found.skipped += 1
            return
        table = self.table
        seat, position = table.ids.index(slam.player), Position(table, self.knowledge, index)
        # There is about a slam for each Kap.
        samples = min(max(int(self.for_luck / self._kaps_left() / position.copy_work / 2), LEAST_SAMPLES), MOST_SAMPLES)
        luck = slam_luck(position, table, slam, samples, Random(index))
        self.for_luck -= position.work
        for each, player in enumerate(self.found.players):
            if each == seat:
                player.luck += luck.by_seat[each]
            else:
                player.others_luck += luck.by_seat[each]
        slams = self.found.players[seat].slams
        faced = table.battle.size if table.battle else table.seats[seat].basestack
        slams.count += 1
        slams.faced += faced
        slams.flipped += len(slam.flipped)
        slams.expected += luck.expected
        slams.variance += luck.variance
        slams.leverage += luck.slope * faced


def _measured(position: Position, decision: Decision, better: Choice, allowance: float) -> tuple[Gain, list[float]]:
    """The loss, and what the played move gave each seat. It stops once more trials could not change the verdict.

    The slams are fresh, since those that chose the better move flatter it.
    """
    with_better: list[list[float]] = []
    with_played: list[list[float]] = []
    for start in range(0, MOST_TRIALS, BATCH):
        with_better += position.measure(decision.seat, better, range(start, start + BATCH))
        with_played += position.measure(decision.seat, decision.played, range(start, start + BATCH))
        loss = gain([each[decision.seat] for each in with_better], [each[decision.seat] for each in with_played])
        settled = loss.mean + 1.5 * loss.error < LEAST_LOSS or loss.mean > max(
            5 * loss.error, LEAST_LOSS + 2 * loss.error
        )
        if position.work > allowance or (start and settled):
            break
    by_seat = zip(zip(*with_played, strict=True), zip(*with_better, strict=True), strict=True)
    return loss, [fmean(played) - fmean(best) for played, best in by_seat]


def _mistake(table: Table, index: int, decision: Decision, better: Choice, loss: Gain) -> Mistake:
    """It is marked on the first move at which the two choices part."""
    seat, played, table = decision.seat, decision.played, table.copy()
    while played[1:] and better[1:] and played[0] == better[0]:
        play(table, played[0])
        played, better, index = played[1:], better[1:], index + 1
    habit, why = reason(table, seat, played, better)
    return Mistake(
        move=index + 1,
        seat=seat,
        player=table.ids[seat],
        loss=round(loss.mean, 4),
        error=round(loss.error, 4),
        grade=next(grade for grade, least in GRADES.items() if loss.mean >= least),
        kind=HABITS[habit].kind,
        habit=habit,
        better=better[0],
        then=better[1:],
        advice=advice(table, seat, better),
        why=why,
    )
