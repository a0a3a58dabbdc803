"""The next move at a table of bots. Nothing is remembered between moves, so a game can be joined at any point."""

from collections.abc import Sequence
from random import Random

from games.engine.bots import attacking, building
from games.engine.bots.cast import Bot
from games.engine.bots.confronting import confront
from games.engine.bots.slams import basestack_slam, battlestack_slam
from games.engine.rules.attacks import why_end_attacks_refused
from games.engine.rules.kaps import BASESTACK
from games.engine.rules.moves import Concede, EndAttacks, EndTurn, Move
from games.engine.rules.table import Series, Table
from games.engine.rules.turns import slam_due, why_slam_refused


def choose(table: Table, bots: Sequence[Bot], rng: Random) -> Move:
    """A legal move at an unfinished table, `bots` being in seat order."""
    if battle := table.battle:
        if battle.confrontation_due:
            return confront(table, bots, rng)
        return battlestack_slam(table, rng, bots[battle.next_slam].skill)
    if table.series:
        return _between_battles(table, table.series, bots, rng)
    return _opening(table, bots, rng) or _slam_or_build(table, bots[table.turn.seat], rng)


def _between_battles(table: Table, series: Series, bots: Sequence[Bot], rng: Random) -> Move:
    return (
        attacking.mercenary(table, rng)
        or attacking.attack(table, series.opener, bots, rng, forced=why_end_attacks_refused(table) is not None)
        or attacking.attack(table, series.opponent, bots, rng)
        or EndAttacks(table.ids[series.opener])
    )


def _opening(table: Table, bots: Sequence[Bot], rng: Random) -> Move | None:
    turn = table.turn
    if turn.slams or turn.built:
        return None
    return attacking.mercenary(table, rng) or attacking.attack(table, turn.seat, bots, rng) or _give_up(table, rng)


def _slam_or_build(table: Table, bot: Bot, rng: Random) -> Move:
    if table.seats[table.turn.seat].unplaced and not slam_due(table):
        return building.place(table, bot, rng)
    if not why_slam_refused(table):
        return basestack_slam(table, rng, bot.skill)
    return building.top_up(table, bot) or building.buy_board(table, bot, rng) or EndTurn(table.ids[table.turn.seat])


def _give_up(table: Table, rng: Random) -> Concede | None:
    """Now and then, when the tube is nearly empty and the leader is out of reach."""
    seat = table.seats[table.turn.seat]
    if seat.unslammed > BASESTACK or rng.random() > 0.005:
        return None
    left = seat.unslammed + len(seat.line) + sum(map(len, seat.armory.values()))
    gap = max(len(table.seats[other].circle) for other in table.playing) - len(seat.circle)
    return Concede(table.ids[table.turn.seat]) if gap > left else None
