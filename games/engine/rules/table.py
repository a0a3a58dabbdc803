"""The state of a game: where every Kap is, and whose move it is. Places hold Kaps' ids."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct, field, msgpack, structs

from games.engine.rules.events import Ending
from games.engine.rules.kaps import BASESTACK, FILLED, Kap
from games.engine.rules.options import LATEST, Options, Rules

SEAT_IDS = ("p1", "p2", "p3", "p4")


class Box(Struct):
    """A player's box score. League statistics are sums of these."""

    base_slams: int = 0
    base_faced: int = 0
    base_flipped: int = 0
    chills: int = 0
    battle_slams: int = 0
    battle_faced: int = 0
    battle_flipped: int = 0
    attacks: int = 0
    defenses: int = 0
    attacks_won: int = 0
    defenses_won: int = 0
    confrontations: int = 0
    confrontations_won: int = 0


class Seat(Struct):
    unslammed: int
    unplaced: list[str] = []
    line: list[str] = []
    armory: dict[int, list[str]] = {}
    circle: list[str] = []
    boards: dict[str, int] = {}
    lost_boards: list[str] = []
    box: Box = field(default_factory=Box)

    @property
    def basestack(self) -> int:
        return min(self.unslammed, BASESTACK)

    @property
    def filled(self) -> list[int]:
        return [number for number, stack in self.armory.items() if len(stack) == FILLED]

    @property
    def unfilled(self) -> list[int]:
        return [number for number, stack in self.armory.items() if len(stack) < FILLED]

    @property
    def has_filled(self) -> bool:
        return FILLED in map(len, self.armory.values())


class Side(Struct):
    """One player's part in a Battlestack. `conquered` are the Kaps that they have won, of either owner."""

    seat: int
    unflipped: list[str]
    waiting: list[str] = []
    tied: list[str] = []
    conquered: list[str] = []
    slammer_used: bool = False

    @property
    def unconquered(self) -> list[str]:
        return self.unflipped + self.waiting + self.tied


class Battle(Struct):
    attacker: Side
    defender: Side
    board: str | None
    next_slam: int
    last_slam: int | None = None
    small_slams: int = 0
    board_used: bool = False
    point_used: bool = False

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.attacker, self.defender

    @property
    def size(self) -> int:
        return len(self.attacker.unflipped) + len(self.defender.unflipped)

    @property
    def confrontation_due(self) -> bool:
        return bool(self.attacker.waiting and self.defender.waiting)


class Series(Struct):
    opener: int
    opponent: int
    last_attacker: int
    mercenary: bool = False
    leftovers: list[str] = []

    def other(self, seat: int) -> int:
        return self.opponent if seat == self.opener else self.opener


class Turn(Struct):
    seat: int
    number: int = 1
    slams: int = 0
    extra_slam: bool = False
    built: bool = False
    acted: bool = False
    fought: list[int] = []


class Table(Struct):
    ids: Sequence[str]
    tube_size: int
    options: Options
    rules: Rules
    seats: list[Seat]
    turn: Turn
    kaps: dict[str, Kap] = {}
    owners: dict[str, int] = {}
    trash: list[str] = []
    series: Series | None = None
    battle: Battle | None = None
    empty_turns: int = 0
    time_called: bool = False
    out: list[int] = []  # conceded or forfeited, the lowest ranked first
    ending: Ending | None = None
    ranks: list[int] | None = None
    given_score: list[int] | None = None  # by seat: it stands in for the Winner's Circles

    @classmethod
    def new(cls, ids: Sequence[str], tube_size: int, options: Options, rules: Rules = LATEST) -> Self:
        return cls(list(ids), tube_size, options, rules, [Seat(tube_size) for _ in ids], Turn(0))

    def copy(self) -> "Table":
        # Kaps are frozen, so the copy can share them. They are most of a large table.
        copy = unpack(msgpack.encode(structs.replace(self, kaps={}, owners={})))
        copy.kaps, copy.owners = dict(self.kaps), dict(self.owners)
        return copy

    @property
    def finished(self) -> bool:
        return self.ranks is not None

    @property
    def circles(self) -> list[int]:
        """Each player's score."""
        return list(self.given_score or (len(seat.circle) for seat in self.seats))

    @property
    def playing(self) -> list[int]:
        return [seat for seat in range(len(self.seats)) if seat not in self.out]

    @property
    def contested(self) -> list[str]:
        """The Kaps that would be leftovers if the Battlestack ended now."""
        if self.battle:
            return self.battle.attacker.unconquered + self.battle.defender.unconquered
        return list(self.series.leftovers) if self.series else []

    @property
    def in_play(self) -> list[str]:
        conquered = [kap for side in self.battle.sides for kap in side.conquered] if self.battle else []
        return [kap for seat in self.seats for kap in seat.unplaced] + self.contested + conquered

    def owned(self, seat: int, kaps: Iterable[str]) -> list[str]:
        return [kap for kap in kaps if self.owners[kap] == seat]

    def label(self, kap: str) -> str:
        return self.kaps[kap].label if kap in self.kaps else f"Kap {kap!r}"


unpack = msgpack.Decoder(Table).decode
