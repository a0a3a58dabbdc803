"""Makes a game's result from what people write down: scores, ranks or both."""

from collections.abc import Sequence
from itertools import permutations

from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules.table import SEAT_IDS

MAX_SCORE = 2000  # four tubes of 500


class BadResult(Rejected):
    """`seat` is the player at fault, counted from 0, and `column` is "player", "score" or "rank"."""

    def __init__(self, message: str, column: str, seat: int = 0) -> None:
        super().__init__("bad_result", message)
        self.column, self.seat = column, seat


def placings(names: Sequence[str], scores: Sequence[int | None], ranks: Sequence[int | None]) -> list[Placed]:
    """Each list has an item for each player; a column is filled for all of them or for none.

    Ranks come out as the rulebook counts them: 1, 1, 2 becomes 1, 1, 3. Given both, ranks may settle equal scores,
    and a higher score may rank lower as that of a player who conceded does.
    """
    if not 2 <= len(names) <= len(SEAT_IDS):
        raise BadResult(f"A game has 2 to {len(SEAT_IDS)} players, not {len(names)}.", "player")
    circles = _column(names, scores, "score", 0, MAX_SCORE)
    given = _column(names, ranks, "rank", 1, len(names))
    if not (order := given or [-circle for circle in circles]):
        raise BadResult("A result needs each player’s score or rank.", "score")
    if given and 1 not in given:
        raise BadResult("Nobody has rank 1.", "rank")
    places = [1 + sum(other < own for other in order) for own in order]
    if given and circles:
        _check_agreement(names, circles, places)
    return [Placed(place, score) for place, score in zip(places, scores, strict=True)]


def _column(names: Sequence[str], values: Sequence[int | None], column: str, least: int, most: int) -> list[int]:
    filled = [value for value in values if value is not None]
    for seat, (name, value) in enumerate(zip(names, values, strict=True)):
        if value is None and filled:
            raise BadResult(f"{name} has no {column}. Give one for every player, or for none.", column, seat)
        if value is not None and not least <= value <= most:
            raise BadResult(f"{name}’s {column} must be from {least} to {most}.", column, seat)
    return filled


def _check_agreement(names: Sequence[str], circles: list[int], places: list[int]) -> None:
    """Those who concede rank below all others, one after another, so nobody ties with them or below them."""
    for seat, other in outranked(circles, places):
        behind = [place for place in places if place >= places[seat]]
        if len(set(behind)) < len(behind):
            where = "level with" if places[seat] == places[other] else "below"
            raise BadResult(
                f"{names[seat]} has more Kaps than {names[other]} ({circles[seat]} to {circles[other]}) but is ranked "
                f"{where} them. That takes a concession, and nobody ties with or below a player who conceded.",
                "rank",
                seat,
            )


def outranked(circles: Sequence[int], places: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs of seats in which the first has more Kaps than the second, and no better a place."""
    pairs = permutations(range(len(circles)), 2)
    return [(one, other) for one, other in pairs if circles[one] > circles[other] and places[one] >= places[other]]
