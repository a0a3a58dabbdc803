"""What `table.js` draws: a table with its Kaps spelt out, and tubes, Winner's Circles and the trash as counts."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from games.engine.rules import events as e
from games.engine.rules.kaps import FILLED, Role
from games.engine.rules.table import Battle, Seat, Side, Table

OPEN_STACKS = 6


class Face(Struct, omit_defaults=True, gc=False):
    """A Kap as it is drawn. `seat` is its owner's."""

    id: str
    seat: int
    name: str
    attack: int
    defense: int
    action: bool = False
    statement: str = ""


class StackScene(Struct, gc=False):
    """`kaps` is lowest first. It is empty for a closed stack: a filled one that is drawn by its totals alone."""

    number: int
    filled: bool
    attack: int
    defense: int
    kaps: list[Face]


class BoardScene(Struct):
    id: str
    points: int


class SeatScene(Struct):
    name: str
    unslammed: int
    unplaced: list[Face]
    line: list[Face]
    armory: list[StackScene]
    boards: list[BoardScene]
    circle: int
    out: bool
    rank: int | None


class SideScene(Struct):
    role: Role
    seat: int
    unflipped: list[Face]
    waiting: list[Face]
    tied: list[Face]
    conquered: list[Face]


class BattleScene(Struct):
    sides: list[SideScene]
    board: int | None  # the points of the Bonus Battleboard being fought on
    board_used: bool
    point_used: bool


class SeriesScene(Struct):
    opener: int
    opponent: int
    mercenary: bool
    leftovers: list[Face]


class Scene(Struct):
    seats: list[SeatScene]
    tube_size: int
    turn: int | None  # a seat, until the game is over
    turn_number: int
    series: SeriesScene | None
    battle: BattleScene | None
    trash: int
    time_called: bool
    by_score: bool  # the game was finished with the score alone


def scene(table: Table, names: Sequence[str], open_stacks: int = OPEN_STACKS) -> Scene:
    """`names` is in seat order. Each player's newest `open_stacks` filled Armorystacks show their Kaps."""
    series = table.series
    return Scene(
        [_seat(table, seat, name, open_stacks) for seat, name in enumerate(names)],
        table.tube_size,
        None if table.finished else table.turn.seat,
        table.turn.number,
        SeriesScene(series.opener, series.opponent, series.mercenary, faces(table, series.leftovers))
        if series
        else None,
        _battle(table, table.battle) if table.battle else None,
        len(table.trash),
        table.time_called,
        table.given_score is not None,
    )


def faces(table: Table, ids: Iterable[str]) -> list[Face]:
    owners = table.owners
    return [
        Face(kap.id, owners[kap.id], kap.name, kap.attack, kap.defense, kap.kind == "action", kap.statement or "")
        for kap in map(table.kaps.__getitem__, ids)
    ]


def _seat(table: Table, number: int, name: str, open_stacks: int) -> SeatScene:
    seat = table.seats[number]
    return SeatScene(
        name,
        seat.unslammed,
        faces(table, seat.unplaced),
        faces(table, seat.line),
        _armory(table, seat, open_stacks),
        [BoardScene(*board) for board in seat.boards.items()],
        table.circles[number],
        number in table.out,
        table.ranks[number] if table.ranks else None,
    )


def _armory(table: Table, seat: Seat, open_stacks: int) -> list[StackScene]:
    closed = set(seat.filled[::-1][open_stacks:])
    stacks = []
    for number, ids in sorted(seat.armory.items()):
        attack = defense = 0
        for kap in map(table.kaps.__getitem__, ids):
            attack += kap.attack
            defense += kap.defense
        stacks.append(
            StackScene(number, len(ids) == FILLED, attack, defense, [] if number in closed else faces(table, ids))
        )
    return stacks


def _battle(table: Table, battle: Battle) -> BattleScene:
    def side(role: Role, own: Side) -> SideScene:
        places = own.unflipped, own.waiting, own.tied, own.conquered
        return SideScene(role, own.seat, *(faces(table, ids) for ids in places))

    board = None if battle.board is None else table.seats[battle.attacker.seat].boards[battle.board]
    sides = [side("attacker", battle.attacker), side("defender", battle.defender)]
    return BattleScene(sides, board, battle.board_used, battle.point_used)


def changed_kaps(events: Iterable[e.Event]) -> list[str]:
    """The Kaps that these events moved, for `drawTable`'s `changed`."""
    return [kap for event in events for kap in _moved(event)]


def named_kaps(events: Sequence[e.Event]) -> list[str]:
    """Every Kap that a move names: those that it moves, and those that it spends."""
    match events:
        case [e.Confronted() as fight, *_]:
            return [*_moved(fight), *fight.attacker.spent, *fight.defender.spent]
        case [e.BoardBought() as purchase, *_]:
            return purchase.pay
    return changed_kaps(events)


def _moved(event: e.Event) -> list[str]:
    match event:
        case e.BasestackSlammed():
            return [kap.id for kap in event.flipped]
        case e.LineJoined() | e.ArmoryStacked():
            return event.kaps
        case e.BattlestackSlammed():
            return event.flipped
        case e.Confronted():
            return event.attacker.kaps + event.defender.kaps
        case e.MercenaryDeclared():
            return [kap for stack in event.stacks for kap in stack.kaps]
        case e.TableSet():
            return [kap for repair in event.seats for placing in repair.placings for kap in placing.kaps]
    return []
