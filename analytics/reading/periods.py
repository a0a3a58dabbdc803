"""Covers a range of days with the fewest stored periods: whole years, then whole months, then days."""

from calendar import monthrange
from datetime import date, timedelta

from analytics.pipeline.rollups import periods_of

DAY, MONTH, YEAR = range(3)


def bounds(period: str) -> tuple[date, date]:
    """A period's first day and its last."""
    year, *rest = map(int, period.split("-"))
    if len(rest) == 2:
        return date(year, *rest), date(year, *rest)
    first, last = (rest[0], rest[0]) if rest else (1, 12)
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def cover(since: date, until: date, first: date, last: date, coarsest: int = YEAR) -> list[str]:
    """For a league that played from `first` to `last`: a period may reach past the range where no game can be."""
    periods, day, end = [], max(since, first), min(until, last)
    while day <= end:
        for period in periods_of(day)[coarsest::-1]:
            opens, closes = bounds(period)
            if max(opens, first) == day and min(closes, last) <= end:
                break
        periods.append(period)
        if closes >= end:
            break
        day = closes + timedelta(1)
    return periods


def label(period: str) -> str:
    day = bounds(period)[0]
    return {4: period, 7: f"{day:%b} {day.year}", 10: f"{day.day} {day:%b} {day.year}"}[len(period)]
