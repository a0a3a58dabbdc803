"""The rules of thumb by which everyone plays inside a rollout. They draw no random numbers."""

from msgspec import UNSET

from games.engine.analyst import plans
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.plays import quick_confront
from games.engine.rules.attacks import why_attack_refused
from games.engine.rules.kaps import Role
from games.engine.rules.mercenary import why_mercenary_refused
from games.engine.rules.moves import Attack, BattleSlam, EndAttacks, EndTurn, Mercenary, Move, Slam
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import Table
from games.engine.rules.turns import why_slam_refused


def quick_moves(table: Table, knowledge: Knowledge) -> list[Move]:
    """The next moves. A slam comes with no flips: they are for chance to fill in."""
    if battle := table.battle:
        if battle.confrontation_due:
            return [quick_confront(table, knowledge)]
        return [BattleSlam(table.ids[battle.next_slam], [])]
    turn = table.turn
    may_attack = table.series or not (turn.slams or turn.built)
    return (_aggression(table, knowledge) if may_attack else []) or _peaceful(table, knowledge)


def _peaceful(table: Table, knowledge: Knowledge) -> list[Move]:
    """What follows when the player whose turn it is does not attack."""
    player = table.ids[table.turn.seat]
    if series := table.series:
        return [counter_attack(table) or EndAttacks(table.ids[series.opener])]
    if not why_slam_refused(table):
        return [Slam(player, [])]
    return [*plans.building(table, knowledge, plans.quick_fills(table)), EndTurn(player)]


def ranked_stacks(table: Table, seat: int, role: Role) -> list[int]:
    """The filled Armorystacks, the best for the role first."""
    filled = table.seats[seat].filled
    return sorted(filled, key=lambda number: -stack_points(table, seat, number, role)) if filled[1:] else filled


def stack_points(table: Table, seat: int, number: int, role: Role) -> int:
    return sum([table.kaps[kap].points(role) for kap in table.seats[seat].armory[number]])


def targets(table: Table, attacker: int) -> list[int]:
    if not table.seats[attacker].has_filled:
        return []
    armed = [seat for seat in table.playing if table.seats[seat].has_filled]
    return [seat for seat in armed if not why_attack_refused(table, attacker, seat)]


def best_attack(table: Table, attacker: int, defender: int) -> Attack:
    boards = table.seats[attacker].boards
    return Attack(
        table.ids[attacker],
        table.ids[defender],
        ranked_stacks(table, attacker, "attacker")[0],
        ranked_stacks(table, defender, "defender")[0],
        max(boards, key=boards.__getitem__) if boards else UNSET,
    )


def counter_attack(table: Table) -> Attack | None:
    assert table.series
    opener, opponent = table.series.opener, table.series.opponent
    return best_attack(table, opponent, opener) if targets(table, opponent) else None


def declarations(table: Table) -> list[Mercenary]:
    """Each use of the Mercenary Rule that is open to the player whose turn it is."""
    seat = table.turn.seat
    if len(table.seats[seat].armory) < table.options.mercenary_stacks:
        return []
    forced = [each for each in table.playing if not why_mercenary_refused(table, each)]
    return [Mercenary(table.ids[seat], table.ids[each], regrouping(table, each)) for each in forced]


def _aggression(table: Table, knowledge: Knowledge) -> list[Move]:
    seat = table.turn.seat
    if not table.seats[seat].has_filled:
        return []
    defenders = targets(table, seat)
    for declared in declarations(table):
        if defenders or plans.lead(table, seat) <= 0 or table.seats[seat].unslammed:
            return [declared]
    if not defenders:
        return []
    wants_board = not table.seats[seat].boards and len(table.seats[seat].line) > plans.KEEP
    if wants_board and (purchase := plans.board_purchase(table, knowledge)):
        return [purchase]
    return [best_attack(table, seat, min(defenders, key=lambda each: _best_defense(table, each)))]


def _best_defense(table: Table, seat: int) -> int:
    return max(stack_points(table, seat, number, "defender") for number in table.seats[seat].filled)
