"""Tells a player's slamming skill from one game's luck, by all their slams in the league."""

from msgspec import Struct

from analytics.reading import totals
from analytics.reading.league import Scope
from analytics.reading.measures import flip_rate
from games.engine.analyst.findings import Slams

FEWEST_SLAMS = 100


class Skill(Struct):
    """`gain` is the part of `luck` that their flip rate explains. It is 0 unless that clearly differs from `usual`."""

    slams: int
    flip_rate: float
    usual: float
    gain: float


def skill_of(scope: Scope, player: str, in_game: Slams) -> Skill | None:
    tally = totals.total(scope, player)
    base, battle = tally.of("base"), tally.of("slam")
    counts = {name: base[name] + battle[name] for name in battle}
    rate = flip_rate(counts)
    if counts["slams"] < FEWEST_SLAMS or not in_game.faced or rate.value is None:
        return None
    usual = in_game.expected / in_game.faced
    differs = not (rate.low or 0) <= usual <= (rate.high or 0)
    return Skill(counts["slams"], rate.value, usual, (rate.value - usual) * in_game.leverage if differs else 0.0)
