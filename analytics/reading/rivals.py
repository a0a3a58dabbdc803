"""Who finishes ahead of whom."""

from typing import NamedTuple

from analytics.facts.tally import Tally
from analytics.reading.figures import Figure, rate
from analytics.reading.measures import FEWEST_MEETINGS


class Meetings(NamedTuple):
    pairs: int = 0
    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def figure(self) -> Figure:
        return rate(self.ahead, self.pairs)

    @property
    def reversed(self) -> "Meetings":
        return self._replace(ahead=self.behind, behind=self.ahead)

    def __str__(self) -> str:
        return f"{self.ahead}–{self.level}–{self.behind}"


def meetings(tally: Tally) -> dict[str, Meetings]:
    """By opponent, the most often met first."""
    rows = sorted(tally.rivals.items(), key=lambda row: (-row[1][0], row[0]))
    return {opponent: Meetings(*counts) for opponent, counts in rows}


def favourite(met: dict[str, Meetings]) -> str | None:
    beaten = [other for other, each in met.items() if each.pairs >= FEWEST_MEETINGS and each.ahead > each.behind]
    return max(beaten, key=lambda other: met[other].figure.low or 0, default=None)


def nemesis(met: dict[str, Meetings]) -> str | None:
    return favourite({other: each.reversed for other, each in met.items()})
