"""Where on the table a better move is pointed out."""

from collections.abc import Iterator

from msgspec import UNSET, Struct

from games.engine.analyst.findings import Mistake
from games.engine.analyst.telling import own_play
from games.engine.rules import moves as m
from games.engine.rules.table import SEAT_IDS, Table


class Spot(Struct, omit_defaults=True):
    """Some Kaps, or else a seat's Armorystack, its Enforcement Line, or the seat itself."""

    seat: int
    kaps: list[str] = []
    stack: int | None = None
    line: bool = False


class Pointer(Struct):
    """A label at one spot on the table before the move, perhaps with an arrow to another."""

    label: str
    at: Spot
    to: Spot | None = None


def pointers(mistake: Mistake, table: Table) -> list[Pointer]:
    """`table` is as it stood before the move."""
    if isinstance(better := mistake.better, m.Confront):
        return list(_sent(own_play(table, mistake.seat, better), mistake.seat))
    drawn = [better, *(move for move in mistake.then if not isinstance(move, m.EndTurn))]
    return [pointer for move in drawn for pointer in _pointers(move, mistake.seat)]


def _pointers(move: m.Move, seat: int) -> Iterator[Pointer]:
    """A move may hold a choice of each player, and only this one's is advice."""
    match move:
        case m.ToArmory():
            yield Pointer(f"To Stack {move.stack}", Spot(seat, move.kaps), Spot(seat, stack=move.stack))
        case m.ToLine():
            yield Pointer("To the Line", Spot(seat, move.kaps), Spot(seat, line=True))
        case m.BuyBoard():
            yield Pointer(f"Pay for a +{move.points} board", Spot(seat, move.pay))
        case m.Attack():
            attacking = Spot(SEAT_IDS.index(move.attacker), stack=move.attacker_stack)
            defending = Spot(SEAT_IDS.index(move.defender), stack=move.defender_stack)
            if seat == attacking.seat:
                yield Pointer("Attack" if move.board is UNSET else "Attack on a board", attacking, defending)
            else:
                yield Pointer("Defend", defending)
        case m.Mercenary() if move.attacker == SEAT_IDS[seat]:
            yield Pointer("Mercenary Rule", Spot(seat), Spot(SEAT_IDS.index(move.defender)))
        case m.Mercenary():
            yield from (Pointer(f"Stack {stack.stack}", Spot(seat, stack.kaps)) for stack in move.stacks)
        case m.Slam():
            yield Pointer("Slam", Spot(seat))
        case m.EndTurn():
            yield Pointer("End the turn", Spot(seat))
        case m.EndAttacks():
            yield Pointer("Stop attacking", Spot(seat))


def _sent(play: m.Play, seat: int) -> Iterator[Pointer]:
    bonus = next((name for name in ("board", "point") if getattr(play, name, False)), None)
    yield Pointer(f"Send, with the {bonus}" if bonus else "Send", Spot(seat, play.kaps))
    if play.action is not UNSET:
        yield Pointer("Play", Spot(seat, [play.action]))
    if play.slammer is not UNSET:
        yield Pointer(f"Pay for a +{play.slammer.bonus} Slammer", Spot(seat, play.slammer.pay))
