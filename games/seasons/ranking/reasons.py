"""Says why each player is where they are, and whose place a dispute could still change."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from uuid import UUID

from games.seasons.pairing.knockout import stage_name
from games.seasons.ranking.measures import MEASURES
from games.seasons.ranking.places import Gap, Place
from games.seasons.ranking.tally import Tally

MOST_NAMED = 3
_OUTCOMES = {
    "win": ("win", "wins"),
    "draw": ("draw", "draws"),
    "second": ("second place", "second places"),
    "third": ("third place", "third places"),
    "loss": ("loss", "losses"),
    "bye": ("bye", "byes"),
    "walkover": ("walkover", "walkovers"),
    "forfeit": ("missed game", "missed games"),
}


def figure(value: float, signed: bool = False) -> str:
    text = f"{abs(value):.2f}".rstrip("0").rstrip(".")
    return text if not value else f"−{text}" if value < 0 else f"+{text}" if signed else text


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def explain(places: Sequence[Place], names: Mapping[UUID, str], knockout_rounds: int = 0) -> list[str]:
    sentences: list[str] = []
    for _, level in groupby(places, lambda place: place.rank):
        group = list(level)
        first, after = len(sentences), len(sentences) + len(group)
        above, below = places[first - 1].gap if first else None, group[-1].gap
        behind = _against(above, names[places[first - 1].player], ahead=False) if above else ""
        # A plain lead in points is told once, from below; only the leader's is told from above.
        told_below = first and below and below.measure == "points"
        ahead = _against(below, names[places[after].player], ahead=True) if below and not told_below else ""
        for place in group:
            own = _progress(place.reached, knockout_rounds) + _haul(place)
            sentences.append("; ".join(filter(None, [own, behind, _level(place, group, names), ahead])) + ".")
    return sentences


def _level(place: Place, group: list[Place], names: Mapping[UUID, str]) -> str:
    if len(group) == 1:
        return ""
    few = len(group) <= MOST_NAMED + 1
    others = listed([names[each.player] for each in group if each is not place]) if few else f"{len(group) - 1} others"
    return f"level with {others} on points and every tie-break"


def _points(value: float) -> str:
    return f"{figure(value)} point{'' if value == 1 else 's'}"


def _progress(reached: int, rounds: int) -> str:
    if not rounds or not reached:
        return ""
    stage = "Won the final" if reached > rounds else f"Reached the {stage_name(2 ** (rounds - reached)).lower()}"
    return f"{stage}, with "


def _haul(place: Place) -> str:
    parts = [f"{count} {words[count > 1]}" for kind, words in _OUTCOMES.items() if (count := place.outcomes.get(kind))]
    return f"{_points(place.points)} from {listed(parts) or 'no games'}"


def _against(gap: Gap, other: str, ahead: bool) -> str:
    side = "ahead of" if ahead else "behind"
    if gap.measure == "reached":
        return ""
    if gap.measure == "points":
        return f"{_points(round(gap.upper - gap.lower, 1))} {side} {other}"
    measure = MEASURES[gap.measure]
    own, theirs = (gap.upper, gap.lower) if ahead else (gap.lower, gap.upper)
    if gap.measure == "missed":
        own, theirs = -own, -theirs
    return f"{side} {other} on {measure.name} ({figure(own, measure.signed)} to {figure(theirs, measure.signed)})"


def in_doubt(places: Sequence[Place], disputed: Tally, stakes: Counter[UUID], tie_breaks: Sequence[str]) -> set[UUID]:
    """Those in a disputed game, those whom they could pass or fall behind, and ties that rest on their points.

    `disputed` is the tally of the disputed games as they stand, and `stakes` says how many of them each player is in.
    """
    most = max(disputed.points.values())
    spans = []
    for place in places:
        if count := stakes[place.player]:
            least = round(10 * place.points) - disputed.records[place.player].points
            spans.append((least, least + count * most))
    doubtful = {place.player for place in places if any(low <= round(10 * place.points) <= high for low, high in spans)}
    if spans and "schedule" in tie_breaks:
        earlier = {"reached", "points", *tie_breaks[: tie_breaks.index("schedule")]}
        shaky = {place.points for place in places[:-1] if not place.gap or place.gap.measure not in earlier}
        doubtful |= {place.player for place in places if place.points in shaky and place.outcomes}
    return doubtful
