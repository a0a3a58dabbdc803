"""What a bot sends into a confrontation. The side that slammed last commits first, and the other answers."""

from collections.abc import Mapping, Sequence
from random import Random

from msgspec import UNSET, UnsetType

from games.engine.bots.cast import Bot
from games.engine.bots.kaps import EFFECTS, Effect
from games.engine.rules.confrontation import may_use_slammer
from games.engine.rules.kaps import Kap, Role
from games.engine.rules.moves import AttackerPlay, Confront, DefenderPlay, Play, Slammer, Statement
from games.engine.rules.paying import slammer_cost
from games.engine.rules.suggestions import cheapest_payment
from games.engine.rules.table import Battle, Side, Table

OUTRIGHT = 50  # what a bot takes a winning statement to be worth


def confront(table: Table, bots: Sequence[Bot], rng: Random) -> Confront:
    """Both sides' plays for the confrontation that is due."""
    battle = _battle(table)
    attacking, defending = bots[battle.attacker.seat], bots[battle.defender.seat]
    if battle.last_slam == battle.attacker.seat:
        attacker = attacker_play(table, attacking, rng)
        defender = defender_play(table, defending, rng, attacker)
    else:
        defender = defender_play(table, defending, rng)
        attacker = attacker_play(table, attacking, rng, defender)
    return Confront(attacker, defender, statements(table, attacker, defender) or UNSET)


def side_play(table: Table, role: Role, bot: Bot, rng: Random, facing: Play | None = None) -> Play:
    """One side's play. `facing` is the other side's, if that has been committed."""
    return (attacker_play if role == "attacker" else defender_play)(table, bot, rng, facing)


def attacker_play(table: Table, bot: Bot, rng: Random, facing: Play | None = None) -> AttackerPlay:
    kaps, action, slammer, bonus = _plan(table, "attacker", bot, rng, facing)
    return AttackerPlay(kaps, action, slammer, bonus or UNSET)


def defender_play(table: Table, bot: Bot, rng: Random, facing: Play | None = None) -> DefenderPlay:
    kaps, action, slammer, bonus = _plan(table, "defender", bot, rng, facing)
    return DefenderPlay(kaps, action, slammer, bonus or UNSET)


def statements(
    table: Table, attacker: Play, defender: Play, effects: Mapping[str, Effect] = EFFECTS
) -> list[Statement]:
    """The known statements that are worth more than their Kap's points. The first to claim the win has it."""
    used: list[Statement] = []
    sides: tuple[tuple[Role, Play], ...] = ("attacker", attacker), ("defender", defender)
    for role, play in sides:
        for kap in (table.kaps[each] for each in play.shown):
            if not kap.statement or _value(kap, role, effects) == kap.points(role):
                continue
            effect = effects[kap.statement]
            own, other = effect.own or UNSET, effect.other or UNSET
            if not effect.wins:
                used.append(Statement(kap.id, own, other) if role == "attacker" else Statement(kap.id, other, own))
            elif not any(each.winner for each in used):
                used.append(Statement(kap.id, winner=role))
    return used


def _battle(table: Table) -> Battle:
    assert table.battle
    return table.battle


def side_of(table: Table, role: Role) -> Side:
    return _battle(table).attacker if role == "attacker" else _battle(table).defender


def _value(kap: Kap, role: Role, effects: Mapping[str, Effect] = EFFECTS) -> int:
    if kap.statement and (effect := effects.get(kap.statement)):
        return OUTRIGHT if effect.wins else max(kap.points(role), effect.own - effect.other)
    return kap.points(role)


def _total(table: Table, role: Role, kaps: list[str]) -> int:
    slammed = _battle(table).last_slam == side_of(table, role).seat
    return slammed + sum([_value(table.kaps[kap], role) for kap in kaps])


def _ranked(table: Table, role: Role, kaps: list[str]) -> list[str]:
    return sorted(kaps, key=lambda kap: -_value(table.kaps[kap], role))


def free_bonus(table: Table, role: Role) -> int:
    """The points still to be had from the Bonus Battleboard, or the defender's point."""
    battle = _battle(table)
    if role == "defender":
        return int(not battle.point_used)
    return 0 if battle.board is None or battle.board_used else table.seats[battle.attacker.seat].boards[battle.board]


def _to_beat(table: Table, role: Role, facing: Play | None) -> int:
    """The total of the side playing `role`: what it has shown, or else what its waiting Kaps could make."""
    if facing is None:
        waiting = side_of(table, role).waiting
        return _total(table, role, _ranked(table, role, waiting)[:1] if _single(table) else waiting)
    claimed = facing.board if isinstance(facing, AttackerPlay) else isinstance(facing, DefenderPlay) and facing.point
    slammer = facing.slammer.bonus if facing.slammer else 0
    return _total(table, role, facing.shown) + slammer + (free_bonus(table, role) if claimed else 0)


def _single(table: Table) -> bool:
    return table.options.confrontations == "single"


def _plan(
    table: Table, role: Role, bot: Bot, rng: Random, facing: Play | None
) -> tuple[list[str], str | UnsetType, Slammer | UnsetType, bool]:
    """Wins with as few extras as it can, or else gives up its weakest Kap. A careless bot just picks something."""
    side, bonus = side_of(table, role), free_bonus(table, role)
    if rng.random() > 0.45 + 0.5 * bot.skill:
        count = 1 if _single(table) else rng.randint(1, len(side.waiting))
        return rng.sample(side.waiting, count), UNSET, UNSET, bonus > 0
    ranked = _ranked(table, role, side.waiting)
    kaps = ranked[:1] if _single(table) else ranked
    short = 1 + _to_beat(table, "defender" if role == "attacker" else "attacker", facing) - _total(table, role, kaps)
    if short <= bonus:
        return kaps, UNSET, UNSET, short > 0
    line = table.seats[side.seat].line
    action = next(iter(_ranked(table, role, [kap for kap in line if table.kaps[kap].is_action])), UNSET)
    short -= bonus + (0 if action is UNSET else _value(table.kaps[action], role))
    if short <= 0:
        return kaps, action, UNSET, bonus > 0
    in_reach = short <= bot.style.slammer and may_use_slammer(table, side)
    if in_reach and (pay := cheapest_payment(table, [kap for kap in line if kap != action], slammer_cost(short))):
        return kaps, action, Slammer(short, pay), bonus > 0
    return ranked[-1:], UNSET, UNSET, False
