"""A player's result as a sum that can be checked by hand, in whole points. A win is 100."""

from typing import NamedTuple

from games.engine.analyst.findings import PlayerReview


class Split(NamedTuple):
    start: int
    parts: dict[str, int]  # by their labels
    result: int


def split(player: PlayerReview, seats: int, skill: float = 0.0) -> Split:
    """`skill` is the part of their luck that their flip rate explains. What rounding leaves goes in the last part."""
    others = "Opponent’s" if seats == 2 else "Others’"
    slams, skilled = _points(player.luck), _points(skill)
    parts = {"Slamming skill": skilled, "Luck in own slams": slams - skilled} if skill else {"Own slams": slams}
    parts[f"{others} slams"] = _points(player.others_luck)
    parts["Own mistakes"] = -_points(player.loss)
    parts[f"{others} mistakes"] = _points(player.others_loss)
    if by_hand := _points(player.rulings):
        parts["Changed by hand"] = by_hand
    start, result = _points(player.start), _points(player.result)
    return Split(start, parts | {"Not explained": result - start - sum(parts.values())}, result)


def _points(chance: float) -> int:
    return round(100 * chance)
