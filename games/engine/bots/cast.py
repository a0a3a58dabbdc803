"""Who the bots are: how well they play, and what they like to do."""

from typing import Literal, NamedTuple

from msgspec import Struct

Strategy = Literal["raider", "builder", "tactician", "turtle"]


class Style(NamedTuple):
    aggression: float  # the chance of attacking when it is allowed
    line: int  # how many Kaps it likes to keep in the Enforcement Line
    boards: int  # how many Bonus Battleboards it wants
    slammer: int  # the largest Grand Slammer that it owns
    hides: bool = False  # when ahead, it leaves stacks unfilled so that it cannot be attacked


STYLES: dict[Strategy, Style] = {
    "raider": Style(aggression=0.9, line=3, boards=1, slammer=2),
    "builder": Style(aggression=0.15, line=3, boards=1, slammer=2),
    "tactician": Style(aggression=0.6, line=4, boards=2, slammer=4),
    "turtle": Style(aggression=0.35, line=3, boards=0, slammer=3, hides=True),
}


class Bot(Struct, frozen=True):
    """`skill`, from 0 to 1, is both how well it slams and how often it thinks before it chooses."""

    name: str
    skill: float = 0.5
    strategy: Strategy = "tactician"

    @property
    def style(self) -> Style:
        return STYLES[self.strategy]


CAST: tuple[Bot, ...] = (
    Bot("Slam-o-Tron", 0.95, "tactician"),
    Bot("Flipbot", 0.85, "raider"),
    Bot("Stackulator", 0.8, "builder"),
    Bot("Chill Unit", 0.7, "turtle"),
    Bot("Kap-acitor", 0.65, "tactician"),
    Bot("Thwack Engine", 0.55, "raider"),
    Bot("Mecha Milkcap", 0.5, "builder"),
    Bot("Bunker Droid", 0.4, "turtle"),
    Bot("Servo Smack", 0.35, "tactician"),
    Bot("Turbo Toaster", 0.25, "raider"),
    Bot("Rusty Sprocket", 0.15, "builder"),
    Bot("Wobble Module", 0.05, "turtle"),
)
