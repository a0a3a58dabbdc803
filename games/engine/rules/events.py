"""What happened. Each move gives one lead event, which holds all of the move, and then its consequences.

Events name players by seat, counted from 0, so that a log holds nobody's name.
"""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from games.engine.rules.kaps import Kap, Role
from games.engine.rules.moves import AttackerPlay, DefenderPlay, NewStack, Placing, Statement

TermKind = Literal["kap", "slam", "board", "point", "action", "slammer", "statement"]
Ending = Literal["played_out", "time", "concession", "ruling", "score"]


class Term(Struct, frozen=True, array_like=True, gc=False):
    """One line of a confrontation's arithmetic."""

    kind: TermKind
    points: int
    kap: str | None = None


class Fact(Struct, frozen=True, tag_field="event", omit_defaults=True, gc=False):
    pass


class BasestackSlammed(Fact, frozen=True, tag="basestack_slammed"):
    seat: int
    faced: int
    flipped: list[Kap]
    chill: bool = False
    extra_slam: bool = False


class LineJoined(Fact, frozen=True, tag="line_joined"):
    seat: int
    kaps: list[str]


class ArmoryStacked(Fact, frozen=True, tag="armory_stacked"):
    seat: int
    stack: int
    kaps: list[str]


class BoardBought(Fact, frozen=True, tag="board_bought"):
    seat: int
    board: str
    points: int
    pay: list[str]


class AttackDeclared(Fact, frozen=True, tag="attack_declared"):
    attacker: int
    defender: int
    attacker_stack: int
    defender_stack: int
    board: str | None = None


class MercenaryDeclared(Fact, frozen=True, tag="mercenary_declared"):
    attacker: int
    defender: int
    stacks: list[NewStack]


class BattlestackSlammed(Fact, frozen=True, tag="battlestack_slammed"):
    seat: int
    faced: int
    flipped: list[str]
    next_slam: int
    small: bool = False


class Confronted(Fact, frozen=True, tag="confronted"):
    """With a winner, the Kaps sent that are not `conquered` go to the trash; without one, all are tied."""

    attacker: AttackerPlay
    defender: DefenderPlay
    attack: list[Term]
    defense: list[Term]
    winner: Role | None
    conquered: list[str]
    statements: list[Statement] | UnsetType = UNSET

    @property
    def totals(self) -> tuple[int, int]:
        return sum(term.points for term in self.attack), sum(term.points for term in self.defense)


class BattleEnded(Fact, frozen=True, tag="battle_ended"):
    attacker_took: int
    defender_took: int
    board_lost: bool = False


class AttacksEnded(Fact, frozen=True, tag="attacks_ended"):
    seat: int


class SeriesClosed(Fact, frozen=True, tag="series_closed"):
    taker: int
    banked: list[str] = []
    trashed: list[str] = []


class TurnEnded(Fact, frozen=True, tag="turn_ended"):
    seat: int
    empty: bool = False


class TurnPassed(Fact, frozen=True, tag="turn_passed"):
    to: int


class Conceded(Fact, frozen=True, tag="conceded"):
    seat: int


class TimeCalled(Fact, frozen=True, tag="time_called"):
    pass


class GameEnded(Fact, frozen=True, tag="game_ended"):
    ending: Ending
    ranks: list[int]


class ScoreGiven(Fact, frozen=True, tag="score_given"):
    circles: list[int]
    awarded: bool = False  # by a referee


class Penalised(Fact, frozen=True, tag="penalised"):
    """A score that was given alone names no Kaps, so those taken from it are only counted, as `unnamed`."""

    seat: int
    kaps: list[str]
    unnamed: int = 0

    @property
    def count(self) -> int:
        return len(self.kaps) + self.unnamed


class Forfeited(Fact, frozen=True, tag="forfeited"):
    seat: int


class SeatRepaired(Struct, frozen=True, omit_defaults=True):
    seat: int
    found: list[Kap] = []
    placings: list[Placing] = []
    boards: dict[str, int] | UnsetType = UNSET


class TableSet(Fact, frozen=True, tag="table_set"):
    turn: int
    seats: list[SeatRepaired]
    slammed: bool | UnsetType = UNSET


Event = (
    BasestackSlammed
    | LineJoined
    | ArmoryStacked
    | BoardBought
    | AttackDeclared
    | MercenaryDeclared
    | BattlestackSlammed
    | Confronted
    | BattleEnded
    | AttacksEnded
    | SeriesClosed
    | TurnEnded
    | TurnPassed
    | Conceded
    | TimeCalled
    | GameEnded
    | ScoreGiven
    | Penalised
    | Forfeited
    | TableSet
)
