"""Rule 5: slamming a Battlestack, and when it ends."""

from msgspec import Struct

from games.engine.rules.events import BattleEnded, BattlestackSlammed, Event
from games.engine.rules.guards import playing_seat, require_among
from games.engine.rules.moves import BattleSlam
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Battle, Side, Table

SMALL_STACK = 2
SMALL_SLAMS = 4


class Strength(Struct, frozen=True, gc=False):
    """A side's Kaps, counted as they will be once the move being decided is made."""

    unflipped: int
    waiting: int
    conquered: int


def strength(side: Side, flipped: int = 0, sent: int = 0, won: int = 0) -> Strength:
    return Strength(len(side.unflipped) - flipped, len(side.waiting) + flipped - sent, len(side.conquered) + won)


def battle_slam(table: Table, move: BattleSlam) -> list[Event]:
    seat, battle = playing_seat(table, move.player), table.battle
    if not battle:
        raise Refusal("no_battle")
    if battle.confrontation_due:
        raise Refusal("confrontation_due")
    if seat != battle.next_slam:
        raise Refusal("not_your_slam", player=seat, other=battle.next_slam)
    attacker, defender = battle.sides
    require_among(table, move.flipped, attacker.unflipped + defender.unflipped, "kap_not_in_stack", seat)

    faced, count = battle.size, len(move.flipped)
    again = table.options.battle_slams == "until_miss" and count > 0 and faced - count > SMALL_STACK
    other = defender.seat if seat == attacker.seat else attacker.seat
    slammed = BattlestackSlammed(seat, faced, move.flipped, seat if again else other, faced <= SMALL_STACK)
    attackers = len(table.owned(attacker.seat, move.flipped))
    after = strength(attacker, attackers), strength(defender, count - attackers)
    return [slammed, *ending_if_due(battle, *after, battle.small_slams + slammed.small)]


def ending_if_due(battle: Battle, attacker: Strength, defender: Strength, small_slams: int) -> list[Event]:
    if attacker.waiting and defender.waiting:
        return []
    all_flipped = not attacker.unflipped and not defender.unflipped
    one_side_spent = not (attacker.unflipped + attacker.waiting and defender.unflipped + defender.waiting)
    if all_flipped or one_side_spent or small_slams >= SMALL_SLAMS:
        return [battle_ended(battle, attacker.conquered, defender.conquered)]
    return []


def battle_ended(battle: Battle, attacker_took: int, defender_took: int) -> BattleEnded:
    return BattleEnded(attacker_took, defender_took, battle.board is not None and defender_took > attacker_took)
