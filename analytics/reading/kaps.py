"""How each Kap has done, and what its points would predict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import exp
from typing import NamedTuple

from analytics.facts.game import kap_identity, read_kap_key
from analytics.facts.tally import ATTACKER, DEFENDER, KAP_FIELDS, Tally
from analytics.reading.measures import FEWEST_FOR_A_KAP, MEASURES, Figure

ROLE_FIELDS = {ATTACKER: ("attacks", "attacks_won"), DEFENDER: ("defenses", "defenses_won")}
ROLE_MEASURES = {ATTACKER: MEASURES["kap_attacking"], DEFENDER: MEASURES["kap_defending"]}


def kap_counts(values: Sequence[int], played: int) -> dict[str, int]:
    counts = dict(zip(KAP_FIELDS, values, strict=True))
    sent, won = counts["attacks"] + counts["defenses"], counts["attacks_won"] + counts["defenses_won"]
    return counts | {"sent": sent, "won": won, "played": played}


class Printing(NamedTuple):
    """One spelling and pair of points under which a Kap was recorded."""

    key: str
    points: tuple[int, int]
    name: str
    counts: dict[str, int]


class Curve(NamedTuple):
    """The log odds of winning a confrontation, as a straight line in a Kap's points."""

    middle: float = 0.0
    level: float = 0.0
    slope: float = 0.0

    def __call__(self, points: int) -> float:
        return 1 / (1 + exp(-max(min(self.level + self.slope * (points - self.middle), 30), -30)))


class KapRecord(NamedTuple):
    """It goes by the spelling and points with which it was most often flipped."""

    id: str
    name: str
    points: tuple[int, int]
    counts: dict[str, int]
    printings: list[Printing]

    def figure(self, measure: str) -> Figure:
        return MEASURES[measure].figure(self.counts)

    def expected(self, curves: Sequence[Curve], role: int | None = None) -> float | None:
        """With no role, in either."""
        roles = ROLE_FIELDS if role is None else [role]
        uses = [
            (each.counts[ROLE_FIELDS[side][0]], curves[side](each.points[side]))
            for each in self.printings
            for side in roles
        ]
        sent = sum(count for count, _ in uses)
        return sum(count * chance for count, chance in uses) / sent if sent else None


def kap_records(tally: Tally) -> dict[str, KapRecord]:
    """The most played first."""
    played = tally.of("played")["games"]
    printings: dict[str, list[Printing]] = defaultdict(list)
    for key, values in sorted(tally.kaps.items()):
        attack, defense, name = read_kap_key(key)
        printings[kap_identity(attack, defense, name)].append(
            Printing(key, (attack, defense), name, kap_counts(values, 0))
        )
    records = []
    for identity, known in printings.items():
        usual = max(known, key=lambda each: each.counts["flipped"])
        counts = kap_counts([sum(each.counts[field] for each in known) for field in KAP_FIELDS], played)
        name = usual.name or "Unnamed {}/{}".format(*usual.points)
        records.append(KapRecord(identity, name, usual.points, counts, known))
    return {record.id: record for record in sorted(records, key=lambda each: (-each.counts["games"], each.name))}


def best_kaps(tally: Tally, most: int) -> list[KapRecord]:
    enough = [record for record in kap_records(tally).values() if record.counts["sent"] >= FEWEST_FOR_A_KAP]
    return sorted(enough, key=lambda record: -(record.figure("kap_won").low or 0))[:most]


def curves_of(records: Iterable[KapRecord]) -> list[Curve]:
    """For the attacker, then the defender."""
    printings = [each for record in records for each in record.printings]
    curves = []
    for role, (sent, won) in ROLE_FIELDS.items():
        by_points: dict[int, list[int]] = defaultdict(lambda: [0, 0])
        for each in printings:
            by_points[each.points[role]][0] += each.counts[sent]
            by_points[each.points[role]][1] += each.counts[won]
        curves.append(_fitted([(points, trials, wins) for points, (trials, wins) in by_points.items() if trials]))
    return curves


def _fitted(groups: list[tuple[int, int, int]]) -> Curve:
    """Newton's method, with a slight pull towards a flat line so that a tiny sample still has an answer."""
    if not groups:
        return Curve()
    curve = Curve(sum(points * trials for points, trials, _ in groups) / sum(trials for _, trials, _ in groups))
    for _ in range(12):
        by_level, by_slope, flat, cross, steep = -0.1 * curve.level, -curve.slope, 0.1, 0.0, 1.0
        for points, trials, wins in groups:
            chance, x = curve(points), points - curve.middle
            error, weight = wins - trials * chance, trials * chance * (1 - chance)
            by_level, by_slope = by_level + error, by_slope + error * x
            flat, cross, steep = flat + weight, cross + weight * x, steep + weight * x * x
        determinant = flat * steep - cross**2
        curve = curve._replace(
            level=curve.level + (steep * by_level - cross * by_slope) / determinant,
            slope=curve.slope + (flat * by_slope - cross * by_level) / determinant,
        )
    return curve
