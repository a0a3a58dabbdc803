"""One side's play in a confrontation: a quick choice by rule of thumb, and the others that are worth weighing."""

from collections.abc import Iterator

from msgspec import UNSET, UnsetType

from games.engine.analyst.knowledge import Knowledge
from games.engine.bots.confronting import free_bonus, side_of, statements
from games.engine.rules.confrontation import may_use_slammer
from games.engine.rules.kaps import Role
from games.engine.rules.moves import AttackerPlay, Confront, DefenderPlay, Play, Slammer
from games.engine.rules.paying import slammer_cost, worth
from games.engine.rules.suggestions import cheapest_payment
from games.engine.rules.table import Table

OTHER: dict[Role, Role] = {"attacker": "defender", "defender": "attacker"}


class Hand:
    """What one side has for the confrontation that is due. `waiting` and `actions` run from the weakest up."""

    def __init__(self, table: Table, role: Role, knowledge: Knowledge) -> None:
        assert table.battle
        self.table, self.role, self.side = table, role, (side := side_of(table, role))
        self.line = table.seats[side.seat].line
        kaps = table.kaps
        actions = [kap for kap in self.line if kaps[kap].kind == "action"]
        self.values = {kap: knowledge.value(kaps[kap], role) for kap in side.waiting + actions}
        self.waiting = sorted(side.waiting, key=self.values.__getitem__)
        self.actions = sorted(actions, key=self.values.__getitem__)
        self.most = 1 if table.options.confrontations == "single" else len(side.waiting)
        self.leads = table.battle.last_slam == side.seat  # it commits first, and has the slam's point
        self.bonus = free_bonus(table, role)
        self.slammer = knowledge.slammers[side.seat] if self.line and may_use_slammer(table, side) else 0
        self.edge = 0 if role == "defender" and table.options.ties == "defender" else 1  # the least winning margin

    @property
    def strongest(self) -> list[str]:
        return self.waiting[-self.most :]

    def points(self, kaps: list[str]) -> int:
        return self.leads + sum(map(self.values.__getitem__, kaps))

    def total(self, play: Play) -> int:
        slammer = play.slammer.bonus if play.slammer else 0
        return self.points(play.shown) + slammer + self.bonus * claims_bonus(play)

    @property
    def free_total(self) -> int:
        """The most that it can make without spending from the Line."""
        return self.points(self.strongest) + self.bonus

    @property
    def utmost(self) -> int:
        action = self.actions[-1:]
        funds = worth(self.table, self.line) - worth(self.table, action) if self.slammer else 0
        return self.points(self.strongest + action) + self.bonus + min(self.slammer, funds // slammer_cost(1))

    def play(
        self,
        kaps: list[str],
        bonus: bool = False,
        action: str | UnsetType = UNSET,
        slammer: Slammer | UnsetType = UNSET,
    ) -> Play:
        shape = AttackerPlay if self.role == "attacker" else DefenderPlay
        return shape(kaps, action, slammer, (bonus and self.bonus > 0) or UNSET)

    def sacrifice(self) -> Play:
        return self.play(self.waiting[:1])

    def just_enough(self, count: int, total: int) -> list[str] | None:
        """The weakest run of `count` Kaps that makes the total."""
        points, values, waiting = self.points(self.waiting[:count]), self.values, self.waiting
        for start in range(len(waiting) - count):
            if points >= total:
                return waiting[start : start + count]
            points += values[waiting[start + count]] - values[waiting[start]]
        return waiting[-count:] if points >= total else None

    def fewest(self, total: int) -> list[str]:
        """The strongest Kaps must be enough."""
        points, count = int(self.leads), 0
        while not count or points < total:
            count += 1
            points += self.values[self.waiting[-count]]
        return self.just_enough(count, total) or self.strongest

    def reaching(self, kaps: list[str], total: int) -> Iterator[Play]:
        """The ways to make the total with these Kaps, the cheapest first."""
        short = total - self.points(kaps)
        if short <= self.bonus:
            yield self.play(kaps, short > 0)
            return
        short -= self.bonus
        if enough := [action for action in self.actions if self.values[action] >= short]:
            yield self.play(kaps, True, enough[0])
        if slammer := self._paid(short, self.line):
            yield self.play(kaps, True, UNSET, slammer)
        elif self.actions and not enough:
            action = self.actions[-1]
            if slammer := self._paid(short - self.values[action], [kap for kap in self.line if kap != action]):
                yield self.play(kaps, True, action, slammer)

    def _paid(self, bonus: int, funds: list[str]) -> Slammer | None:
        if bonus > self.slammer or worth(self.table, funds) < slammer_cost(bonus):
            return None
        return Slammer(bonus, cheapest_payment(self.table, funds, slammer_cost(bonus)) or [])


def claims_bonus(play: Play) -> bool:
    return bool(play.board if isinstance(play, AttackerPlay) else isinstance(play, DefenderPlay) and play.point)


def hands(table: Table, knowledge: Knowledge) -> tuple[Hand, Hand]:
    """The side that commits first, and the one that answers."""
    attacker, defender = Hand(table, "attacker", knowledge), Hand(table, "defender", knowledge)
    return (attacker, defender) if attacker.leads else (defender, attacker)


def joined(hand: Hand, play: Play, other: Play, knowledge: Knowledge) -> Confront:
    attacker, defender = (play, other) if hand.role == "attacker" else (other, play)
    assert isinstance(attacker, AttackerPlay) and isinstance(defender, DefenderPlay)
    return Confront(attacker, defender, statements(hand.table, attacker, defender, knowledge.effects) or UNSET)


def answered(hand: Hand, other: Hand, play: Play, facing: Play | None, knowledge: Knowledge) -> Confront:
    """The whole move. Where the other side has yet to commit, it gives its quick answer."""
    return joined(hand, play, facing or quick_answer(other, hand, play), knowledge)


def quick_confront(table: Table, knowledge: Knowledge) -> Confront:
    first, second = hands(table, knowledge)
    return answered(first, second, quick_lead(first, second), None, knowledge)


def quick_lead(hand: Hand, other: Hand) -> Play:
    """A total that cannot be beaten, if there is one. Failing that, the weakest Kap."""
    return _win_or_sacrifice(hand, other, other.utmost + hand.edge, facing=1)


def quick_answer(hand: Hand, other: Hand, facing: Play) -> Play:
    return _win_or_sacrifice(hand, other, other.total(facing) + hand.edge, len(facing.kaps))


def _win_or_sacrifice(hand: Hand, other: Hand, total: int, facing: int) -> Play:
    if hand.points(hand.strongest) < total:
        return next(hand.reaching(hand.strongest, total), None) or hand.sacrifice()
    if len(other.waiting) == facing and not other.side.unflipped and hand.table.options.spoils == "all":
        return hand.play(hand.strongest)  # the last chance to bank them
    return hand.play(hand.fewest(total))


def candidates(hand: Hand, other: Hand, facing: Play | None) -> list[Play]:
    """The quick choice first. Of the plays that lose anyway, only the one that loses least is worth a look."""
    if facing:
        plays, tie = [quick_answer(hand, other, facing)], other.total(facing)
        totals = [tie + hand.edge]
        if hand.table.options.ties == "standoff" and hand.points(hand.strongest) <= tie:
            totals.append(tie)
    else:
        plays = [quick_lead(hand, other), hand.play(hand.strongest), hand.play(hand.waiting[-1:])]
        totals = [other.utmost + hand.edge, other.free_total + hand.edge]
    plays.append(hand.sacrifice())
    for total in totals:
        plays += hand.reaching(hand.strongest, total)
        for count in sorted({1, 2, 3, hand.most - 1} & {*range(1, hand.most + 1)}):
            if kaps := hand.just_enough(count, total):
                plays.append(hand.play(kaps))
            elif kaps := hand.just_enough(count, total - hand.bonus):
                plays.append(hand.play(kaps, True))
    return [play for index, play in enumerate(plays) if play not in plays[:index]]
