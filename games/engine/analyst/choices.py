"""The choices worth weighing outside a Battlestack. Each list starts with what the rules of thumb would do."""

from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import replace

from games.engine.analyst import plans, quick
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.rollouts import Choice
from games.engine.rules.attacks import why_end_attacks_refused
from games.engine.rules.building import free_number
from games.engine.rules.kaps import FILLED
from games.engine.rules.mercenary import FROM_LINE, loose_kaps, numbers_kept, stacks_owed
from games.engine.rules.moves import Attack, EndAttacks, EndTurn, Mercenary, NewStack, Slam
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import Table
from games.engine.rules.turns import slam_due, why_slam_refused

STACKS_TRIED = 2


def distinct(choices: Iterable[Choice]) -> list[Choice]:
    kept: list[Choice] = []
    for choice in choices:
        if choice not in kept:
            kept.append(choice)
    return kept


def turn_choices(table: Table, knowledge: Knowledge) -> list[Choice]:
    """For the player whose turn it is. Each runs up to the next slam, Battlestack or turn."""
    seat, player = table.turn.seat, table.ids[table.turn.seat]
    attacks = _attacks(table, seat)
    choices: list[Choice] = [[attack] for attack in attacks]
    if attacks and (purchase := plans.board_purchase(table, knowledge)):
        better_board = purchase.points > max(table.seats[seat].boards.values(), default=0)
        choices += [[purchase, replace(attacks[0], board=purchase.board)]] * better_board
    choices += [[declared] for declared in quick.declarations(table)]
    if table.series:
        choices += [[EndAttacks(player)]] * (not why_end_attacks_refused(table))
    else:
        choices += [[Slam(player, [])]] * (not why_slam_refused(table))
        if not slam_due(table):
            most = plans.fillable(table)
            for fills in sorted({0, min(1, most), plans.quick_fills(table), most}):
                choices.append([*plans.building(table, knowledge, fills), EndTurn(player)])
    usual = quick.quick_moves(table, knowledge)
    if table.series and usual == [quick.counter_attack(table)]:
        usual = [EndAttacks(player)]
    return sorted(distinct(choices), key=lambda choice: choice[: len(usual)] != usual)


def counter_choices(table: Table) -> list[Choice]:
    """For the opponent in a series, once its opener has declined."""
    assert table.series
    attacks: list[Choice] = [[attack] for attack in _attacks(table, table.series.opponent)]
    return [*attacks, [EndAttacks(table.ids[table.series.opener])]]


def defense_choices(table: Table, attack: Attack) -> list[Choice]:
    stacks = quick.ranked_stacks(table, table.ids.index(attack.defender), "defender")
    return [[replace(attack, defender_stack=stack)] for stack in stacks[:STACKS_TRIED]]


def regrouping_choices(table: Table, declared: Mercenary) -> list[Choice]:
    """Sparing the Line, or taking the best defenders from wherever they are."""
    defender = table.ids.index(declared.defender)
    seat = table.seats[defender]

    def strongest(kaps: list[str]) -> list[str]:
        return sorted(kaps, key=lambda kap: -table.kaps[kap].defense)

    taken = strongest(loose_kaps(seat) + strongest(seat.line)[:FROM_LINE])[: stacks_owed(seat) * FILLED]
    in_use, stacks = numbers_kept(seat, taken), []
    for start in range(0, len(taken), FILLED):
        in_use.add(number := free_number(in_use))
        stacks.append(NewStack(number, taken[start : start + FILLED]))
    return distinct([replace(declared, stacks=each)] for each in (regrouping(table, defender), stacks))


def _attacks(table: Table, attacker: int) -> list[Attack]:
    """Each is met by the defender's best stack."""
    best = [quick.best_attack(table, attacker, defender) for defender in quick.targets(table, attacker)]
    if not best:
        return []
    others = quick.ranked_stacks(table, attacker, "attacker")[1:STACKS_TRIED]
    return [
        *best,
        *(replace(attack, attacker_stack=stack) for attack in best for stack in others),
        *(replace(attack, board=UNSET) for attack in best[:1] if attack.board is not UNSET),
    ]
