"""What a review finds. Losses and luck are in chance of winning, where 1 is the whole game. It holds nobody's name."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, field

from games.engine.rules.moves import Move

VERSION = 2  # raise it when the same game would be reviewed differently, so that stored reviews are made again

Grade = Literal["slip", "mistake", "blunder"]
GRADES: dict[Grade, float] = {"blunder": 0.15, "mistake": 0.07, "slip": 0.03}  # the least loss of each

Kind = Literal["building", "turn", "attack", "confrontation", "board", "mercenary"]
Habit = Literal[
    "missed_win",
    "lost_cause",
    "overspending",
    "holding_back",
    "overkill",
    "wrong_kaps",
    "missed_attack",
    "rash_attack",
    "wrong_stack",
    "slow_building",
    "early_filling",
    "placing",
    "boards",
    "missed_chill",
    "mercenary",
    "giving_up",
]


class HabitText(NamedTuple):
    kind: Kind
    title: str
    tip: str


HABITS: dict[Habit, HabitText] = {
    "missed_win": HabitText(
        "confrontation", "Missing wins", "Add up every Kap and extra before you give a confrontation away."
    ),
    "lost_cause": HabitText(
        "confrontation", "Fighting lost causes", "When the other side can beat you, give up just one weak Kap."
    ),
    "overspending": HabitText(
        "confrontation", "Spending extras too freely", "Save your extras for a confrontation with more Kaps at stake."
    ),
    "holding_back": HabitText(
        "confrontation", "Holding Kaps back", "Kaps that join a win go to your Winner’s Circle, so send them along."
    ),
    "overkill": HabitText(
        "confrontation", "Sending more than you need", "Win with just enough, and keep the rest for the next fight."
    ),
    "wrong_kaps": HabitText(
        "confrontation", "Sending the wrong Kaps", "Think about which Kaps you will need in the next confrontation."
    ),
    "missed_attack": HabitText(
        "attack", "Passing up attacks", "Attack when you can: the last attacker gets the leftovers."
    ),
    "rash_attack": HabitText(
        "attack", "Attacking at the wrong time", "Compare the stacks and the score before you attack."
    ),
    "wrong_stack": HabitText(
        "attack",
        "Picking the wrong fight",
        "Attack with high Attack and your best board, and defend with high Defense.",
    ),
    "slow_building": HabitText(
        "building", "Filling stacks too slowly", "Only a stack of six can fight, so finish one."
    ),
    "early_filling": HabitText(
        "building",
        "Filling a stack at the wrong time",
        "A filled stack can be attacked, so fill it when you want a battle.",
    ),
    "placing": HabitText(
        "building", "Putting Kaps in the wrong place", "Keep a few Kaps in your Line, to play and to pay with."
    ),
    "boards": HabitText(
        "board", "Buying boards badly", "Buy a board when you will attack on it and can spare the Kaps."
    ),
    "missed_chill": HabitText(
        "turn", "Misusing a Chill", "A Chill earns a free slam. Take it while you need more Kaps."
    ),
    "mercenary": HabitText(
        "mercenary",
        "Misjudging the Mercenary Rule",
        "Force a fight when you need one, and regroup your best defenders.",
    ),
    "giving_up": HabitText("turn", "Giving up too soon", "Play on while there are battles left to win."),
}


def worded(template: str, names: Sequence[str]) -> str:
    """A template names players by seat, as `{0}`."""
    for seat, name in enumerate(names):
        if name.endswith("."):  # a short name's full stop ends the sentence too
            template = template.replace(f"{{{seat}}}.", f"{{{seat}}}")
    return template.format(*names)


class Mistake(Struct, frozen=True):
    """`better` is legal in place of move number `move`, counted from 1, and `then` are the moves that complete it."""

    move: int
    seat: int
    player: str  # the table's id
    loss: float
    error: float  # the standard error of `loss`
    grade: Grade
    kind: Kind
    habit: Habit
    better: Move
    then: list[Move]
    advice: str  # the better move as an order, and
    why: str  # one sentence of why; both are templates for `worded`


class Slams(Struct):
    """What tells skill from luck: a flip rate above the usual by r gave `r * leverage` of this game's luck."""

    count: int = 0
    faced: int = 0
    flipped: int = 0
    expected: float = 0.0  # the flips of a usual slammer
    variance: float = 0.0  # of `flipped`, for a usual slammer
    leverage: float = 0.0


class PlayerReview(Struct):
    """`result` is `start + luck + others_luck - loss + others_loss + rulings + unexplained`."""

    id: str
    luck: float = 0.0  # what their own slams gave beyond the expected
    loss: float = 0.0  # the sum of their mistakes
    others_luck: float = 0.0  # what the other players' slams gave them
    others_loss: float = 0.0  # what the other players' mistakes gave them
    rulings: float = 0.0  # what a referee's moves, or a score given by hand, gave them
    unexplained: float = 0.0
    start: float = 0.0
    result: float = 0.0  # their share of the win or, in an unfinished game, their chance
    decisions: dict[Kind, int] = {}  # how many were weighed
    slams: Slams = field(default_factory=Slams)


class Review(Struct):
    """`players` are in seat order. `skipped` counts decisions that the budget of work did not reach."""

    mistakes: list[Mistake]
    players: list[PlayerReview]
    skipped: int = 0
    version: int = VERSION
