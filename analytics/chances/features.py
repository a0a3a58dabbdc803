"""What the model knows of a table: one row of numbers for each player still in the game."""

from math import sqrt

from games.rules.kaps import FILLED
from games.rules.table import Seat, Table

NAMES = (
    *("banked", "banked_late", "banked_early", "fighting", "fighting_late", "leftovers"),
    *("filled", "reserves", "line", "boards", "flip_rate", "to_move", "nothing_left"),
)
USUAL_FLIP_RATE = 0.25
FLIP_RATE_PRIOR = 150  # Kaps faced; a rate from fewer than this is mostly luck


def features(table: Table) -> list[list[float]]:
    """A lead counts for more the fewer Kaps can still change hands, so most terms are scaled by that number."""
    playing = table.playing
    filled = {index: len(table.seats[index].filled) for index in playing}
    reserves = {index: _reserves(table.seats[index]) for index in playing}
    stacks = filled if table.time_called else {index: held // FILLED for index, held in reserves.items()}
    battles = min(sum(stacks.values()) // 2, sum(stacks.values()) - max(stacks.values()))
    contested = len(table.contested)
    at_stake = 2 * FILLED * battles + contested
    scale, late, early = 1 / sqrt(at_stake + 1), 1 / (at_stake + 1), 1 / sqrt(at_stake + 200)
    conquered, fighting = _in_battle(table, contested)
    more = scale if battles else 0.0

    rows = []
    for index in playing:
        seat, share = table.seats[index], fighting.get(index, 0.0)
        banked = len(seat.circle) + conquered.get(index, 0)
        takes_leftovers = table.series is not None and table.series.last_attacker == index
        rows.append(
            [
                *(banked * scale, banked * late, banked * early, share * scale, share * late),
                takes_leftovers * contested * scale * (0.3 if table.battle else 1),
                min(filled[index], battles) * more,
                min(reserves[index], FILLED * (battles + 1)) * more,
                sum(table.kaps[kap].attack for kap in seat.line) * more / 10,
                len(seat.boards) * more,
                _flip_rate(seat) * sqrt(at_stake),
                (table.turn.seat == index) * more,
                (len(playing) > 2 and not stacks[index] and not share) * sqrt(battles),
            ]
        )
    return rows


def _reserves(seat: Seat) -> int:
    return seat.unslammed + len(seat.unplaced) + len(seat.line) + sum(map(len, seat.armory.values()))


def _flip_rate(seat: Seat) -> float:
    box = seat.box
    flipped, faced = box.base_flipped + box.battle_flipped, box.base_faced + box.battle_faced
    return (flipped + USUAL_FLIP_RATE * FLIP_RATE_PRIOR) / (faced + FLIP_RATE_PRIOR)


def _in_battle(table: Table, contested: int) -> tuple[dict[int, int], dict[int, float]]:
    """What each side has conquered, and its share of the rest going by the points that it has left."""
    if not (battle := table.battle):
        return {}, {}
    attacker, defender = battle.sides
    attack = sum(table.kaps[kap].attack for kap in attacker.unflipped + attacker.waiting * 2) + 1
    defense = sum(table.kaps[kap].defense for kap in defender.unflipped + defender.waiting * 2) + 1
    share = attack / (attack + defense)
    conquered = {side.seat: len(side.conquered) for side in battle.sides}
    return conquered, {attacker.seat: share * contested, defender.seat: (1 - share) * contested}
