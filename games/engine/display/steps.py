"""The steps that need no decision, and what a run of moves will come to before it is recorded."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from games.engine.display.scene import changed_kaps
from games.engine.rules.decide import decide, play
from games.engine.rules.events import Event, GameEnded
from games.engine.rules.evolve import fold
from games.engine.rules.kaps import FILLED
from games.engine.rules.mercenary import loose_kaps
from games.engine.rules.moves import EndAttacks, EndTurn, Move
from games.engine.rules.narration import sentence
from games.engine.rules.prospects import prospects
from games.engine.rules.table import Seat, Table


class Told(Struct):
    """A move in words. Moves are counted from 1."""

    move: int
    text: str


class Telling:
    """Follows a table through its next moves, changing it, and keeps what there is to say of them."""

    def __init__(self, table: Table, names: Sequence[str], moves: int) -> None:
        self.table, self.names, self.start = table, names, moves
        self.lines: list[Told] = []
        self.changed: list[str] = []

    def follow(self, events: Sequence[Event]) -> None:
        self.lines.append(Told(self.start + len(self.lines) + 1, sentence(self.table, events, self.names)))
        self.changed = changed_kaps(events) or self.changed
        fold(self.table, events)

    def play(self, moves: Iterable[Move], then: Callable[[Table], Move | None]) -> list[Move]:
        """Plays `moves`, and whatever `then` finds after them. Returns all that were played."""
        played = list(moves)
        for move in played:
            self.follow(decide(self.table, move))
        while following := then(self.table):
            self.follow(decide(self.table, following))
            played.append(following)
        return played

    @property
    def sentences(self) -> list[str]:
        return [line.text for line in self.lines]


def forced(table: Table) -> Move | None:
    """The one thing that can happen next, if it only closes a series or passes the turn. It never ends the game."""
    if table.battle or table.seats[table.turn.seat].unplaced or not (may := prospects(table)):
        return None
    if may.attacks or may.mercenary:
        return None
    if may.end_attacks:
        return EndAttacks(table.ids[may.mover])
    if may.slam or may.build or may.buy_board or not may.end_turn or is_spent(table):
        return None
    ending = EndTurn(table.ids[may.mover])
    return None if isinstance(decide(table, ending)[-1], GameEnded) else ending


def tubes_empty(table: Table) -> bool:
    return not any(table.seats[seat].unslammed or table.seats[seat].unplaced for seat in table.playing)


def is_spent(table: Table) -> bool:
    """Whether no Battlestack can ever be fought again, however the players build, so that the result stands."""
    if table.series or not tubes_empty(table):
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


def passing_out(table: Table) -> list[Move]:
    """The turns that end a game whose tubes are empty, if everyone passes."""
    table, moves = table.copy(), list[Move]()
    while not table.finished:
        moves.append(EndTurn(table.ids[table.turn.seat]))
        play(table, moves[-1])
    return moves
