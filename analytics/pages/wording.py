"""Numbers as they are read."""

import re
from collections.abc import Iterable

from analytics.reading.measures import Figure, Measure
from analytics.reading.totals import Coverage

NARROW = 0.025  # an interval this narrow is given in tenths of a per cent
INTERVAL = re.compile(r"[−\d.]+(–| to )[−\d.]+%?")  # as `interval_of` writes one


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if abs(count) == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def signed(value: float) -> str:
    return f"{value:+.0f}".replace("-", "−") if round(value) else "0"


def value_of(measure: Measure, figure: Figure) -> str:
    """With the measure's own digits, so that the figures of a column line up and read in order."""
    return _text(measure, figure.value, measure.digits)


def interval_of(measure: Measure, figure: Figure) -> str:
    if figure.low is None or figure.high is None:
        return ""
    digits = measure.digits or int(figure.high - figure.low < NARROW)
    low, high = (_text(measure, end, digits) for end in (figure.low, figure.high))
    return f"{low} to {high}" if measure.style == "mean" else f"{low.removesuffix('%')}–{high}"


def sample_of(measure: Measure, sample: int) -> str:
    return counted(sample, measure.unit.removesuffix("s")) if measure.unit else f"of {sample:,}"


def describe(measure: Measure, figure: Figure) -> str:
    return " · ".join(filter(None, (interval_of(measure, figure), sample_of(measure, figure.sample))))


def _text(measure: Measure, value: float | None, digits: int) -> str:
    if value is None:
        return "–"
    return f"{value:z.1f}".replace("-", "−") if measure.style == "mean" else f"{value:.{digits}%}"


def covered(coverage: Coverage) -> str:
    """What the figures that come from moves leave out, if anything."""
    games, whole, partial = coverage
    if whole == games:
        return ""
    words = f"Slam, battle and Kap figures cover {whole:,} of {counted(games, 'game')} in full"
    return words + (f", and the recorded part of {partial:,} finished with the score alone." if partial else ".")
