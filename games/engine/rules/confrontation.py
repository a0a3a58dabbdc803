"""Rule 6: what each side may send, the two totals, and who wins."""

from msgspec import UNSET

from games.engine.rules.battlestack import ending_if_due, strength
from games.engine.rules.events import Confronted, Event, Term
from games.engine.rules.guards import require_among, require_distinct
from games.engine.rules.kaps import Role
from games.engine.rules.moves import Confront, Play, Statement
from games.engine.rules.paying import require_payment, slammer_cost
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Battle, Side, Table


def confront(table: Table, move: Confront) -> list[Event]:
    battle = table.battle
    if not battle or not battle.confrontation_due:
        raise Refusal("no_confrontation_due")
    statements = move.statements or []
    _check_play(table, battle.attacker, move.attacker)
    _check_play(table, battle.defender, move.defender)
    _check_bonuses(battle, move)
    _check_statements(table, move, statements)

    attack = _terms(table, battle, "attacker", move, statements)
    defense = _terms(table, battle, "defender", move, statements)
    winner = _winner(table, attack, defense, statements)
    conquered = _conquered(table, move, winner)
    after = (
        strength(battle.attacker, sent=len(move.attacker.kaps), won=len(conquered) * (winner == "attacker")),
        strength(battle.defender, sent=len(move.defender.kaps), won=len(conquered) * (winner == "defender")),
    )
    confronted = Confronted(move.attacker, move.defender, attack, defense, winner, conquered, move.statements)
    return [confronted, *ending_if_due(battle, *after, battle.small_slams)]


def may_use_slammer(table: Table, side: Side) -> bool:
    return not side.slammer_used or table.options.grand_slammer == "confrontation"


def _check_play(table: Table, side: Side, play: Play) -> None:
    seat = side.seat
    if not play.kaps:
        raise Refusal("no_kap_sent", player=seat)
    require_among(table, play.kaps, side.waiting, "kap_not_waiting", seat)
    if len(play.kaps) > 1 and table.options.confrontations == "single":
        raise Refusal("one_kap_only", player=seat, count=len(play.kaps))
    if play.action is not UNSET:
        require_among(table, [play.action], table.seats[seat].line, "action_not_in_line", seat)
        if not table.kaps[play.action].is_action:
            raise Refusal("not_an_action_kap", kap=table.label(play.action))
    if play.slammer is not UNSET:
        if not may_use_slammer(table, side):
            raise Refusal("slammer_used", player=seat)
        if play.action is not UNSET and play.action in play.slammer.pay:
            raise Refusal("pays_and_plays", player=seat, kap=table.label(play.action))
        require_payment(table, seat, play.slammer.pay, slammer_cost(play.slammer.bonus))


def _check_bonuses(battle: Battle, move: Confront) -> None:
    if move.attacker.board and battle.board is None:
        raise Refusal("base_board")
    if move.attacker.board and battle.board_used:
        raise Refusal("board_used")
    if move.defender.point and battle.point_used:
        raise Refusal("point_used")


def _check_statements(table: Table, move: Confront, statements: list[Statement]) -> None:
    if not statements:
        return
    present = move.attacker.shown + move.defender.shown
    for statement in statements:
        if statement.kap not in present:
            raise Refusal("statement_kap_absent", kap=table.label(statement.kap))
        if not table.kaps[statement.kap].statement:
            raise Refusal("no_statement", kap=table.label(statement.kap))
    require_distinct(table, [statement.kap for statement in statements])
    if sum(statement.winner is not UNSET for statement in statements) > 1:
        raise Refusal("two_winners")


def _terms(table: Table, battle: Battle, role: Role, move: Confront, statements: list[Statement]) -> list[Term]:
    attacking = role == "attacker"
    side, play = (battle.attacker, move.attacker) if attacking else (battle.defender, move.defender)
    stated = [statement.kap for statement in statements]
    terms = [
        Term("action" if kap == play.action else "kap", 0 if kap in stated else table.kaps[kap].points(role), kap)
        for kap in play.shown
    ]
    if battle.last_slam == side.seat:
        terms.append(Term("slam", 1))
    if attacking and move.attacker.board and battle.board is not None:
        terms.append(Term("board", table.seats[side.seat].boards[battle.board]))
    if not attacking and move.defender.point:
        terms.append(Term("point", 1))
    if play.slammer is not UNSET:
        terms.append(Term("slammer", play.slammer.bonus))
    for statement in statements:
        if points := statement.attacker if attacking else statement.defender:
            terms.append(Term("statement", points, statement.kap))
    return terms


def _winner(table: Table, attack: list[Term], defense: list[Term], statements: list[Statement]) -> Role | None:
    for statement in statements:
        if statement.winner is not UNSET:
            return statement.winner
    margin = sum(term.points for term in attack) - sum(term.points for term in defense)
    if margin > 0:
        return "attacker"
    return "defender" if margin < 0 or table.options.ties == "defender" else None


def _conquered(table: Table, move: Confront, winner: Role | None) -> list[str]:
    if winner is None:
        return []
    if table.options.spoils == "all":
        return move.attacker.kaps + move.defender.kaps
    return move.defender.kaps if winner == "attacker" else move.attacker.kaps
