"""Judges a move: its events, or a `Refusal`."""

from collections.abc import Callable
from typing import Any

from games.engine.rules import (
    attacks,
    battlestack,
    building,
    confrontation,
    ending,
    mercenary,
    overrides,
    paying,
    turns,
)
from games.engine.rules import moves as m
from games.engine.rules.events import Event
from games.engine.rules.evolve import fold
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

_JUDGES: dict[type, Callable[[Table, Any], list[Event]]] = {
    m.Slam: turns.slam,
    m.EndTurn: turns.end_turn,
    m.ToLine: building.to_line,
    m.ToArmory: building.to_armory,
    m.Attack: attacks.attack,
    m.EndAttacks: attacks.end_attacks,
    m.BattleSlam: battlestack.battle_slam,
    m.Confront: confrontation.confront,
    m.BuyBoard: paying.buy_board,
    m.Mercenary: mercenary.mercenary,
    m.Concede: ending.concede,
    m.CallTime: ending.call_time,
    m.FinalScore: ending.give_score,
    m.AwardScore: ending.give_score,
    m.Penalty: overrides.penalty,
    m.Forfeit: overrides.forfeit,
    m.SetTable: overrides.set_table,
}


def decide(table: Table, move: m.Move) -> list[Event]:
    """Leaves the table as it is."""
    if table.ranks is not None and not isinstance(move, m.Penalty | m.Forfeit | m.AwardScore):
        raise Refusal("game_over")
    return _JUDGES[type(move)](table, move)


def play(table: Table, move: m.Move) -> list[Event]:
    """Decides a move and applies it. A refused move changes nothing."""
    events = decide(table, move)
    fold(table, events)
    return events
