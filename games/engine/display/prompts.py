"""What may be tapped next, and what needs no tap. The page knows no rules, so all that it may offer is listed here."""

from collections.abc import Sequence
from itertools import count, islice
from typing import Literal
from zlib import crc32

from msgspec import Struct, msgpack

from games.engine.display.scene import Face, faces
from games.engine.rules.decide import decide, play
from games.engine.rules.ending import pass_play
from games.engine.rules.events import GameEnded, TurnPassed
from games.engine.rules.kaps import BOARD_COST, FILLED, Role
from games.engine.rules.legal_moves import Building, Choices, LegalMoves, legal_moves
from games.engine.rules.mercenary import loose_kaps
from games.engine.rules.moves import CallTime, Concede, EndAttacks, EndTurn, Move, Slam
from games.engine.rules.suggestions import free_board_id, regrouping
from games.engine.rules.table import Seat, Table

Panel = Literal["slam", "build", "series", "battle_slam", "confront", "finish"]


class ReadyMoves(Struct):
    """Moves that one tap records."""

    label: str
    moves: list[Move]
    note: str = ""


class SlamPrompt(Struct):
    size: int
    extra: bool
    ids: list[str]  # free for the Kaps that flip
    miss: ReadyMoves
    miss_and_stay: ReadyMoves | None


class Destination(Struct):
    """The Enforcement Line, or the Armorystack numbered `stack`. `takes` are the Kaps that may go there."""

    stack: int | None
    holds: int
    room: int
    takes: list[str]


class AttackPrompt(Struct):
    attacker: int
    defenders: list[int]
    board: str | None
    points: int = 0


class MercenaryPrompt(Struct):
    """A suggested regrouping, and the Kaps that it leaves where they are."""

    defender: int
    stacks: list[list[Face]]
    spare: list[Face]


class BoardPrompt(Struct):
    id: str
    cost: int


class SidePrompt(Struct):
    """`bonus` is the points of the board, or the defender's point, if still to be had."""

    role: Role
    seat: int
    most: int
    actions: list[str]
    slammer: int
    bonus: int


class Prompt(Struct, omit_defaults=True):
    """`panel` is what to show first. Taps not yet sent still make sense as long as `step` is the same."""

    panel: Panel
    step: int
    seat: int
    concede: list[ReadyMoves]
    attacks: list[AttackPrompt]
    mercenary: list[MercenaryPrompt]
    build: list[Destination]
    call_time: ReadyMoves | None
    slam: SlamPrompt | None = None
    buy: BoardPrompt | None = None
    confront: list[SidePrompt] | None = None
    end: ReadyMoves | None = None
    finish: ReadyMoves | None = None


def prompt(table: Table, names: Sequence[str]) -> Prompt | None:
    if not (may := legal_moves(table)):
        return None
    ids = table.ids
    return Prompt(
        _panel(table, may),
        _step(table),
        may.mover,
        concede=[ReadyMoves(f"{names[each]} concedes", [Concede(ids[each])]) for each in table.playing],
        attacks=_attacks(table, may),
        mercenary=[_mercenary(table, defender) for defender in may.mercenary],
        build=_destinations(table, may.build) if may.build else [],
        call_time=None if table.time_called else ReadyMoves("Call time", [CallTime()]),
        slam=_slam(table, may, names) if may.slam else None,
        buy=BoardPrompt(free_board_id(table, may.mover), BOARD_COST) if may.buy_board else None,
        confront=_sides(table, *may.confront) if may.confront else None,
        end=_end(table, may, names),
        finish=ReadyMoves("End the game", _all_passing(table)) if may.end_turn and _tubes_empty(table) else None,
    )


def _step(table: Table) -> int:
    """Calling time leaves it as it is, so that the clock never wipes a scorekeeper's taps."""
    seat = table.seats[table.turn.seat]
    return crc32(msgpack.encode((table.turn, table.series, table.battle, table.out, len(table.kaps), seat)))


def _panel(table: Table, may: LegalMoves) -> Panel:
    if table.battle:
        return "confront" if may.confront else "battle_slam"
    if table.series:
        return "series"
    if is_spent(table):
        return "finish"
    return "slam" if may.slam and not table.seats[may.mover].unplaced else "build"


def _after_turn(table: Table, names: Sequence[str]) -> str:
    passed = pass_play(table, table.circles, table.out)
    last_pass = _tubes_empty(table) and not table.turn.acted and table.empty_turns + 1 >= len(table.playing)
    return f"{names[passed.to]} is next" if isinstance(passed, TurnPassed) and not last_pass else "The game ends"


def _slam(table: Table, may: LegalMoves, names: Sequence[str]) -> SlamPrompt:
    player, seat = table.ids[may.mover], table.seats[may.mover]
    free = (kap for number in count(len(table.kaps) + 1) if (kap := f"k{number}") not in table.kaps)
    missed = Slam(player, [])
    if seat.unplaced:
        miss, stay = ReadyMoves("Missed", [missed]), None
    else:
        miss = ReadyMoves("Missed", [missed, EndTurn(player)], _after_turn(table, names))
        stay = ReadyMoves("Missed, keep the turn", [missed]) if seat.line else None
    return SlamPrompt(may.slam, table.turn.slams > 0, list(islice(free, may.slam)), miss, stay)


def _destinations(table: Table, building: Building) -> list[Destination]:
    seat = table.seats[table.turn.seat]
    line = [Destination(None, len(seat.line), building.line_room, seat.unplaced[:])] if seat.unplaced else []
    return line + [
        Destination(number, len(seat.armory.get(number, ())), room, seat.unplaced + seat.line)
        for number, room in sorted(building.stack_room.items())
    ]


def _attacks(table: Table, may: LegalMoves) -> list[AttackPrompt]:
    """One for each board that an attacker could fight on, so that choosing it costs no tap of its own."""
    defenders: dict[int, list[int]] = {}
    for attacker, defender in sorted(may.attacks, key=lambda pair: pair[0] != may.mover):
        defenders.setdefault(attacker, []).append(defender)
    return [
        AttackPrompt(attacker, others, board, points)
        for attacker, others in defenders.items()
        for board, points in [(None, 0), *table.seats[attacker].boards.items()]
    ]


def _mercenary(table: Table, defender: int) -> MercenaryPrompt:
    seat, stacks = table.seats[defender], [new.kaps for new in regrouping(table, defender)]
    spare = [kap for kap in loose_kaps(seat) + seat.line if not any(kap in stack for stack in stacks)]
    return MercenaryPrompt(defender, [faces(table, stack) for stack in stacks], faces(table, spare))


def _sides(table: Table, attacker: Choices, defender: Choices) -> list[SidePrompt]:
    assert table.battle
    board = table.battle.board
    points = 0 if board is None else table.seats[attacker.seat].boards[board]
    sides: list[tuple[Role, Choices, int]] = [("attacker", attacker, points), ("defender", defender, 1)]
    return [
        SidePrompt(role, side.seat, side.most, side.actions, side.slammer, bonus * side.bonus)
        for role, side, bonus in sides
    ]


def _end(table: Table, may: LegalMoves, names: Sequence[str]) -> ReadyMoves | None:
    player = table.ids[may.mover]
    if may.end_attacks:
        return ReadyMoves("No more attacks", [EndAttacks(player)])
    return ReadyMoves("End turn", [EndTurn(player)], _after_turn(table, names)) if may.end_turn else None


def forced(table: Table) -> Move | None:
    """The one thing that can happen next, if it only closes a series or passes the turn. It never ends the game."""
    if table.battle or table.seats[table.turn.seat].unplaced or not (may := legal_moves(table)):
        return None
    if may.attacks or may.mercenary:
        return None
    if may.end_attacks:
        return EndAttacks(table.ids[may.mover])
    if may.slam or may.build or may.buy_board or not may.end_turn or is_spent(table):
        return None
    ending = EndTurn(table.ids[may.mover])
    return None if isinstance(decide(table, ending)[-1], GameEnded) else ending


def _tubes_empty(table: Table) -> bool:
    return not any(table.seats[seat].unslammed or table.seats[seat].unplaced for seat in table.playing)


def is_spent(table: Table) -> bool:
    """Whether no Battlestack can ever be fought again, however the players build, so that the result stands."""
    if table.series or not _tubes_empty(table):
        return False
    seats = [table.seats[seat] for seat in table.playing]
    armed = [seat for seat in seats if _could_fill(seat)]
    if len(armed) != 1:
        return not armed
    forces = len(armed[0].filled) + _spare(armed[0]) // FILLED >= table.options.mercenary_stacks
    return not (forces and any(_spare(seat) >= FILLED for seat in seats if seat is not armed[0]))


def _could_fill(seat: Seat) -> bool:
    return max(map(len, seat.armory.values()), default=0) + len(seat.line) >= FILLED


def _spare(seat: Seat) -> int:
    return len(loose_kaps(seat)) + len(seat.line)


def _all_passing(table: Table) -> list[Move]:
    """The turns that end a game whose tubes are empty, if everyone passes."""
    table, moves = table.copy(), list[Move]()
    while not table.finished:
        moves.append(EndTurn(table.ids[table.turn.seat]))
        play(table, moves[-1])
    return moves
