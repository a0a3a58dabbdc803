"""The fewest and the most Kaps that each player can end with, however everyone slams and chooses.

The bounds cover play alone: a player leaving, a ruling or a score given by hand can go outside them.
"""

from typing import NamedTuple

from games.engine.rules.attacks import taker_of_leftovers
from games.engine.rules.kaps import FILLED
from games.engine.rules.mercenary import stacks_owed
from games.engine.rules.table import Seat, Series, Table


class Bounds(NamedTuple):
    """The lists are by seat."""

    least: list[int]
    most: list[int]
    stacks: list[int]  # the most that each can still send into a Battlestack
    contenders: list[int]  # the seats that may yet come first
    taker: int | None  # who gets the leftovers, if the series cannot go on

    @property
    def settled(self) -> bool:
        return len(self.contenders) == 1 or all(self.least[seat] == self.most[seat] for seat in self.contenders)


def battles_among(stacks: list[int]) -> int:
    """The most that can be declared, if each player has that many stacks."""
    total = sum(stacks)
    return min(total // 2, total - max(stacks))


def bounds(table: Table) -> Bounds:
    playing, series, battle = table.playing, table.series, table.battle
    stacks = _stacks(table, playing)
    total, haul = sum(stacks), FILLED if table.options.spoils == "enemy" else 2 * FILLED
    least = [len(seat.circle) for seat in table.seats]
    open_to = [haul * (own if 2 * own < total else total - own) for own in stacks]
    taker = None
    if series:
        live, left = [], series.leftovers
        if battle:
            attacker, defender = battle.attacker, battle.defender
            least[attacker.seat] += len(attacker.conquered)
            least[defender.seat] += len(defender.conquered)
            live = attacker.unflipped + attacker.waiting + defender.unflipped + defender.waiting
            left = attacker.tied + defender.tied
        if _may_go_on(table, series):
            live += left
        else:
            taker = taker_of_leftovers(table, series)
            least[taker] += _worth_to(table, taker, left)
        for seat in series.opener, series.opponent:
            open_to[seat] += _worth_to(table, seat, live)
    most = [sure + more for sure, more in zip(least, open_to, strict=True)]
    lead = max([least[seat] for seat in playing])
    return Bounds(least, most, stacks, [seat for seat in playing if most[seat] >= lead], taker)


def _worth_to(table: Table, seat: int, kaps: list[str]) -> int:
    """How many of these Kaps would go into the player's Winner's Circle."""
    return len(kaps) - len(table.owned(seat, kaps)) if table.options.spoils == "enemy" else len(kaps)


def _may_go_on(table: Table, series: Series) -> bool:
    opener, opponent = table.seats[series.opener], table.seats[series.opponent]
    if not opener.has_filled:
        return False
    if opponent.has_filled:
        return True
    return not series.mercenary and len(opener.filled) >= table.options.mercenary_stacks and stacks_owed(opponent) > 0


def _stacks(table: Table, playing: list[int]) -> list[int]:
    stacks, regrouped = [0] * len(table.seats), [0] * len(table.seats)
    turn, last = table.turn, playing[-1]
    last_turn = table.time_called and turn.seat == last
    if last_turn and not table.series and (turn.slams or turn.built or set(playing) <= {last, *turn.fought}):
        return stacks
    for index in playing:
        seat = table.seats[index]
        loose = seat.unslammed + len(seat.unplaced) + len(seat.line)
        regrouped[index] = (loose + sum(map(len, seat.armory.values()))) // FILLED
        # After time, building helps only those who have a turn to come before somebody else's.
        builds = not table.time_called or turn.seat <= index < last
        stacks[index] = _fillable(seat, loose) if builds else len(seat.filled)
    mercenaries = [index for index in playing if regrouped[index] >= table.options.mercenary_stacks]
    for index in playing if mercenaries else ():
        if mercenaries != [index]:
            stacks[index] = regrouped[index]
    return stacks


def _fillable(seat: Seat, loose: int) -> int:
    """Kaps never move from one Armorystack to another, but for the Mercenary Rule."""
    count = 0
    for size in sorted(map(len, seat.armory.values()), reverse=True):
        loose -= FILLED - size
        if loose < 0:
            return count
        count += 1
    return count + loose // FILLED
