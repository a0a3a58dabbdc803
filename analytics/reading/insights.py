"""Any measure, split by any dimension that it has."""

from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from django.http import Http404

from analytics.facts.tally import KINDS, SPLITS, Part, Tally
from analytics.reading import periods, totals
from analytics.reading.league import Scope
from analytics.reading.measures import Figure, Measure

MOST_MONTHS = 36

DIMENSIONS = {
    "opponent": "Opponent",
    "role": "Role",
    "stack": "Stack size",
    "phase": "Phase of the game",
    "month": "Month",
    "size": "Table size",
    "order": "Playing order",
    "aggression": "Who attacked most",
}


class Slice(NamedTuple):
    """`narrower` holds the filters, or the part, that pick this slice's games and moves."""

    label: str
    figure: Figure
    narrower: dict[str, object]


def dimensions_of(measure: Measure) -> list[str]:
    return [name for name in DIMENSIONS if name not in SPLITS or name in measure.splits]


def why_not(measure: Measure, dimension: str) -> str:
    """Empty if the measure can be split that way."""
    if dimension in dimensions_of(measure):
        return ""
    others = ", ".join(DIMENSIONS[name].lower() for name in dimensions_of(measure))
    return f"{measure.name} cannot be split by {DIMENSIONS[dimension].lower()}. It can be split by: {others}."


def part_name(part: Part) -> str:
    return "{}-{}".format(*part)


def part_named(measure: Measure, name: str) -> Part | None:
    parts = {part_name(part): part for split in measure.splits for part in _parts(measure, split)}
    if name and name not in parts:
        raise Http404("That measure has no such part.")
    return parts.get(name)


def _parts(measure: Measure, split: str) -> list[Part]:
    return [(split, index) for index in range(KINDS[measure.kind].splits[split])]


def split(tally: Tally, measure: Measure, dimension: str) -> list[Slice]:
    parts = _parts(measure, dimension)
    return [Slice(SPLITS[dimension][part[1]], measure.of(tally, part), {"part": part_name(part)}) for part in parts]


def insight(
    scope: Scope, player: str, measure: Measure, dimension: str, opponents: totals.Who = totals.EACH
) -> list[Slice]:
    """Only the slices that have a sample."""
    if dimension == "opponent":
        slices = _by_opponent(scope, player, measure, opponents)
    elif dimension == "month":
        slices = _by_month(scope, player, measure)
    elif dimension == "size":
        sizes = sorted(totals.read(scope, lambda key: key.size, player).items())
        slices = [Slice(f"{size} players", measure.of(tally), {"size": size}) for size, tally in sizes]
    else:
        slices = split(totals.total(scope, player), measure, dimension)
    return [each for each in slices if each.figure.sample]


def _by_opponent(scope: Scope, player: str, measure: Measure, opponents: totals.Who) -> list[Slice]:
    slices = [
        Slice(scope.stats.name(opponent), measure.of(tally), {"opponent": UUID(opponent)})
        for opponent, tally in totals.by_opponent(scope, player, opponents).items()
    ]
    return sorted(slices, key=lambda each: (-(each.figure.value or 0), each.label))


def _by_month(scope: Scope, player: str, measure: Measure) -> list[Slice]:
    since, until = scope.since or date.min, min(scope.until or date.max, scope.stats.progress.last_day or date.min)
    year, month = divmod(max(until.year * 12 + until.month - MOST_MONTHS, 12), 12)
    recent = replace(scope, since=max(since, date(year, month + 1, 1)))
    months = totals.read(scope, lambda key: key.period[:7], player, within=recent.periods(periods.MONTH))
    return [
        Slice(periods.label(name), measure.of(tally), days_of(name, scope)) for name, tally in sorted(months.items())
    ]


def days_of(period: str, scope: Scope) -> dict[str, Any]:
    first, last = periods.bounds(period)
    return {"since": max(first, scope.since or first), "until": min(last, scope.until or last)}
