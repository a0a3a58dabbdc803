"""The analyst as a player, at a table that may seat bots too. Like them, it remembers nothing between moves."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from games.engine.analyst import choices, plays
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.rollouts import Choice, Position
from games.engine.bots import attacking, confronting
from games.engine.bots.cast import Bot
from games.engine.bots.players import choose
from games.engine.bots.slams import basestack_slam
from games.engine.rules.attacks import why_end_attacks_refused
from games.engine.rules.decide import play
from games.engine.rules.kaps import Role
from games.engine.rules.moves import Attack, EndAttacks, Mercenary, Move, Play, Slam
from games.engine.rules.table import Table

ROUNDS = 6
MOST_WORK = 4_000  # a decision
DOUBT = 1.0  # it leaves its rule of thumb only for a gain of this many standard errors,
LEAST_GAIN = 0.02  # and outside a confrontation, where rollouts are short and lean on the model, of this much more

_KNOWLEDGE = Knowledge()


class Analyst(Bot, frozen=True):
    """Its `skill` is only how well it slams."""


def best_of(table: Table, seat: int, options: Sequence[Choice], rng: Random) -> int:
    if len(options) == 1:
        return 0
    index, gain = Position(table, _KNOWLEDGE, rng.getrandbits(32)).best(seat, options, ROUNDS, MOST_WORK)
    return index if gain.mean > DOUBT * gain.error + (0 if table.battle else LEAST_GAIN) else 0


def best_choice(table: Table, seat: int, options: Sequence[Choice], rng: Random) -> Choice:
    return options[best_of(table, seat, options, rng)]


def best_turn(table: Table, rng: Random) -> Choice:
    return best_choice(table, table.turn.seat, choices.turn_choices(table, _KNOWLEDGE), rng)


def side_play(table: Table, role: Role, bot: Bot, rng: Random, facing: Play | None = None) -> Play:
    """One side's play. With nothing `facing` it, the analyst expects to be answered."""
    if not isinstance(bot, Analyst):
        return confronting.side_play(table, role, bot, rng, facing)
    hand, other = (plays.Hand(table, each, _KNOWLEDGE) for each in (role, plays.OTHER[role]))
    options = plays.candidates(hand, other, facing)
    moves: list[Choice] = [[plays.answered(hand, other, each, facing, _KNOWLEDGE)] for each in options]
    return options[best_of(table, hand.side.seat, moves, rng)]


def counter_attack(table: Table, bots: Sequence[Bot], rng: Random) -> Attack | None:
    """By the opponent in the open series, once its opener has declined."""
    assert table.series
    seat = table.series.opponent
    if not isinstance(bots[seat], Analyst):
        return attacking.attack(table, seat, bots, rng)
    [move] = best_choice(table, seat, choices.counter_choices(table), rng)
    return move if isinstance(move, Attack) else None


def next_moves(table: Table, bots: Sequence[Bot], rng: Random) -> list[Move]:
    """One or more legal moves at an unfinished table, `bots` being in seat order."""
    if table.battle and table.battle.confrontation_due:
        first, second = plays.hands(table, _KNOWLEDGE)
        lead = side_play(table, first.role, bots[first.side.seat], rng)
        return [plays.joined(first, lead, side_play(table, second.role, bots[second.side.seat], rng, lead), _KNOWLEDGE)]
    if table.battle:
        return [choose(table, bots, rng)]
    *moves, last = _turn(table, bots, rng)
    if isinstance(last, EndAttacks):
        last = counter_attack(table, bots, rng) or last
    if isinstance(last, Slam) and isinstance(bots[table.turn.seat], Analyst):
        last = basestack_slam(table, rng, bots[table.turn.seat].skill)
    if isinstance(last, Attack | Mercenary):
        table = table.copy()
        for move in moves:
            play(table, move)
        last = _defended(table, last, bots, rng)
    return [*moves, last]


def _turn(table: Table, bots: Sequence[Bot], rng: Random) -> Choice:
    seat = table.turn.seat
    if isinstance(bots[seat], Analyst):
        return best_turn(table, rng)
    if not table.series:
        return [choose(table, bots, rng)]
    forced = why_end_attacks_refused(table) is not None
    pressed = attacking.mercenary(table, rng) or attacking.attack(table, seat, bots, rng, forced=forced)
    return [pressed or EndAttacks(table.ids[seat])]


def _defended(table: Table, move: Attack | Mercenary, bots: Sequence[Bot], rng: Random) -> Move:
    """The defender names their own stack, or regroups."""
    seat = table.ids.index(move.defender)
    if isinstance(move, Mercenary):
        regroupings = choices.regrouping_choices(table, move)
        return best_choice(table, seat, regroupings, rng)[0] if isinstance(bots[seat], Analyst) else move
    if isinstance(bots[seat], Analyst):
        return best_choice(table, seat, choices.defense_choices(table, move), rng)[0]
    return replace(move, defender_stack=attacking.best_stack(table, seat, "defender", bots[seat], rng))
