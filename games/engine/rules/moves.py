"""What someone asks to do, in the shape that a record and the API give it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from games.engine.rules.kaps import Id, Kap, Role, Shape

StackNumber = Annotated[int, Meta(ge=1, le=1_000_000_000)]
Bonus = Annotated[int, Meta(ge=1, le=99)]
StatementPoints = Annotated[int, Meta(ge=-1_000_000_000, le=1_000_000_000)]
Scores = Annotated[dict[Id, Annotated[int, Meta(ge=0, le=2000)]], Meta(max_length=4)]
SomeKaps = Annotated[list[Id], Meta(min_length=1)]


def _check_board_id(board: str) -> None:
    if "\0" in board:
        raise ValueError(f"Bonus Battleboard {board!r} has a NUL character in its id")


class Slammer(Shape, frozen=True):
    bonus: Bonus
    pay: list[Id]


class Play(Shape, frozen=True):
    """What one side puts into a confrontation."""

    kaps: list[Id]
    action: Id | UnsetType = UNSET
    slammer: Slammer | UnsetType = UNSET

    @property
    def shown(self) -> list[str]:
        """The Kaps whose points or statements count."""
        return self.kaps if self.action is UNSET else [*self.kaps, self.action]

    @property
    def spent(self) -> list[str]:
        """The Kaps that go from the Enforcement Line to the trash."""
        played = [] if self.action is UNSET else [self.action]
        return played if self.slammer is UNSET else played + self.slammer.pay


class AttackerPlay(Play, frozen=True):
    board: bool | UnsetType = UNSET


class DefenderPlay(Play, frozen=True):
    point: bool | UnsetType = UNSET


class Statement(Shape, frozen=True):
    kap: Id
    attacker: StatementPoints | UnsetType = UNSET
    defender: StatementPoints | UnsetType = UNSET
    winner: Role | UnsetType = UNSET


class NewStack(Shape, frozen=True):
    stack: StackNumber
    kaps: list[Id]


class BaseMove(Shape, frozen=True, tag_field="move"):
    pass


class Slam(BaseMove, frozen=True, tag="slam"):
    player: Id
    flipped: list[Kap]

    def __post_init__(self) -> None:
        for kap in self.flipped:
            kap.check_shape()


class ToLine(BaseMove, frozen=True, tag="to_line"):
    player: Id
    kaps: SomeKaps


class ToArmory(BaseMove, frozen=True, tag="to_armory"):
    player: Id
    stack: StackNumber
    kaps: SomeKaps


class BuyBoard(BaseMove, frozen=True, tag="buy_board"):
    player: Id
    board: Id
    points: Bonus
    pay: list[Id]

    def __post_init__(self) -> None:
        _check_board_id(self.board)


class Attack(BaseMove, frozen=True, tag="attack"):
    attacker: Id
    defender: Id
    attacker_stack: StackNumber
    defender_stack: StackNumber
    board: Id | UnsetType = UNSET


class Mercenary(BaseMove, frozen=True, tag="mercenary"):
    attacker: Id
    defender: Id
    stacks: list[NewStack]


class BattleSlam(BaseMove, frozen=True, tag="battle_slam"):
    player: Id
    flipped: list[Id]


class Confront(BaseMove, frozen=True, tag="confront"):
    attacker: AttackerPlay
    defender: DefenderPlay
    statements: list[Statement] | UnsetType = UNSET


class EndAttacks(BaseMove, frozen=True, tag="end_attacks"):
    player: Id


class EndTurn(BaseMove, frozen=True, tag="end_turn"):
    player: Id


class Concede(BaseMove, frozen=True, tag="concede"):
    player: Id


class CallTime(BaseMove, frozen=True, tag="call_time"):
    pass


class FinalScore(BaseMove, frozen=True, tag="final_score"):
    """Ends a game whose later moves were not recorded. `scores` is each player's Winner's Circle, by player id."""

    scores: Scores


class AwardScore(BaseMove, frozen=True, tag="award_score"):
    """A referee's `final_score`, which may also follow the end."""

    scores: Scores


class Penalty(BaseMove, frozen=True, tag="penalty"):
    player: Id
    count: Annotated[int, Meta(ge=1, le=2000)]


class Forfeit(BaseMove, frozen=True, tag="forfeit"):
    player: Id


class Placing(Shape, frozen=True):
    """Where a referee finds some Kaps. A Line, an Armorystack and a tube are always their owner's."""

    kaps: SomeKaps
    place: Literal["line", "armory", "circle", "trash", "tube"]
    stack: StackNumber | UnsetType = UNSET

    def __post_init__(self) -> None:
        if (self.place == "armory") != (self.stack is not UNSET):
            raise ValueError("A stack number goes with the place 'armory', and with no other")


class SeatRepair(Shape, frozen=True):
    """One player's part of `set_table`. `found` are Kaps that left their tube unrecorded."""

    player: Id
    found: list[Kap] = []
    placings: list[Placing] = []
    boards: dict[Id, Bonus] | UnsetType = UNSET

    def __post_init__(self) -> None:
        for kap in self.found:
            kap.check_shape()
        for board in self.boards or ():
            _check_board_id(board)


class SetTable(BaseMove, frozen=True, tag="set_table"):
    turn: Id
    players: list[SeatRepair]
    slammed: bool | UnsetType = UNSET


Override = Penalty | Forfeit | SetTable | AwardScore
Move = (
    Slam
    | ToLine
    | ToArmory
    | BuyBoard
    | Attack
    | Mercenary
    | BattleSlam
    | Confront
    | EndAttacks
    | EndTurn
    | Concede
    | CallTime
    | FinalScore
    | Override
)
