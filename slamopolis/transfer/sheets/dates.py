"""A column of dates, however they are spelt. Whether 03/04/2027 is in March or April is never guessed."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple

from dateutil import parser
from openpyxl.utils.datetime import from_excel

from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets.cells import BadCell, text

DateOrder = Literal["dmy", "mdy", "ymd"]
ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
YEARS = range(1900, 3000)
SERIALS = (20_000, 80_000)  # 1954 to 2119, which no year or game number is mistaken for

_CLOCK = re.compile(
    r"(?:T|,?\s+(?:at\s+)?)(\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]\.?m\.?)?|\s*[ap]\.?m\.?)"
    r"(?:\s*(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?)$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_NUMBERS = re.compile(r"(\d{4}|\d\d?)\s*([-/. ])\s*(\d\d?)\s*[-/. ]\s*(\d{4}|\d\d?)\.?", re.ASCII)
_SHORT_YEAR = re.compile(r"(\d\d?)[-/. ]*([a-z]{3,9})[-/., ]*'?(\d\d)", re.IGNORECASE)

warnings.filterwarnings("ignore", category=parser.UnknownTimezoneWarning)


class When(NamedTuple):
    day: date
    clock: time | None


class _Spelt(NamedTuple):
    """`days` has each way in which the cell can be read. Its one key is None where order does not come into it."""

    days: dict[DateOrder | None, date]
    clock: time | None = None
    dashed: bool = False


class Dates:
    def __init__(self, cells: Iterable[object], zone: tzinfo, epoch: datetime, order: DateOrder | None) -> None:
        self._zone, self._epoch, self._told = zone, epoch, order
        self.ambiguous = False
        self._spelt: dict[object, _Spelt] = {}
        for cell in dict.fromkeys(cells):
            with suppress(BadCell):
                self._spelt[cell] = self._spell(cell)
        self._open = {cell: each for cell, each in self._spelt.items() if None not in each.days}
        self._orders = [order] if order else self._likely_orders()

    def _likely_orders(self) -> list[DateOrder]:
        """Those that every date in the column allows."""
        spelt = list(self._open.values())
        orders = [order for order in ORDERS if all(order in each.days for each in spelt)]
        if spelt and "ymd" in orders and len(orders) > 1:
            # Nearly any two-digit date can be read year first, but a real column then spreads over decades.
            days = {order: [each.days[order] for each in spelt] for order in orders}
            spans = {order: max(each) - min(each) for order, each in days.items()}
            year_first, other = spans.pop("ymd"), min(spans.values())
            if year_first > other or (year_first == other and not spelt[0].dashed):
                orders.remove("ymd")
        return orders

    @property
    def looks_half_converted(self) -> bool:
        """A spreadsheet set to the other order turns the dates that it can into wrong ones, and leaves the rest."""
        converted = [cell for cell in self._spelt if isinstance(cell, date)]
        left = all(len(each.days.keys() - {"ymd"}) == 1 for each in self._open.values())
        return bool(converted and self._open) and left and all(cell.day <= 12 for cell in converted)

    def read(self, cell: object) -> When:
        spelt = self._spelt.get(cell) or self._spell(cell)
        day = spelt.days.get(None) or self._settled(cell, spelt)
        if spelt.clock and spelt.clock.tzinfo:
            moment = datetime.combine(day, spelt.clock).astimezone(self._zone)
            return When(moment.date(), moment.time())
        return When(day, None if spelt.clock == time.min else spelt.clock)

    def _settled(self, cell: object, spelt: _Spelt) -> date:
        days = {spelt.days[order] for order in self._orders if order in spelt.days}
        if len(days) == 1:
            return days.pop()
        if days:
            self.ambiguous = True
            could_be = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
            raise BadCell(
                f"{quoted(cell)} is ambiguous: it could be {could_be}, and no other date in the column settles it. "
                f"Write dates like {min(days)}, or state their order (--dates on the command line)."
            )
        if self._told:
            raise BadCell(f"{quoted(cell)} is not a date with the {ORDERS[self._told]}.")
        others = (other for other, each in self._open.items() if not each.days.keys() & spelt.days.keys())
        example = f" {quoted(other)} is in another order." if (other := next(others, None)) else ""
        raise BadCell(
            f"{quoted(cell)} is in a column that mixes day-first and month-first dates.{example} "
            "Write them all like 2027-03-25."
        )

    def _spell(self, cell: object) -> _Spelt:
        try:
            spelt = self._spell_cell(cell)
        except (ValueError, ArithmeticError):
            spelt = _Spelt({})
        if days := {order: day for order, day in spelt.days.items() if day.year in YEARS}:
            return spelt._replace(days=days)
        raise BadCell(f"{quoted(cell)} is not a date with a day, a month and a year. Write it like 2027-03-25.")

    def _spell_cell(self, cell: object) -> _Spelt:
        if isinstance(cell, datetime):
            return _Spelt({None: cell.date()}, cell.timetz())
        if isinstance(cell, date):
            return _Spelt({None: cell})
        written = _WEEKDAY.sub("", " ".join(text(cell).lstrip("'").split())[:100])
        if re.fullmatch(r"\d{5}([.,]\d+)?", written):
            serial = float(written.replace(",", "."))
            return (
                self._spell_cell(from_excel(serial, self._epoch)) if SERIALS[0] <= serial <= SERIALS[1] else _Spelt({})
            )
        clock = None
        if found := _CLOCK.search(written):
            written, clock = written[: found.start()], parser.parse(found[1]).timetz()
            if abs(clock.utcoffset() or timedelta()) > timedelta(hours=14):
                return _Spelt({})
        return _Spelt(_days(written), clock, "-" in written)


def _days(written: str) -> dict[DateOrder | None, date]:
    if re.fullmatch(r"\d{8}", written):
        return {None: date.fromisoformat(written)}
    if found := _NUMBERS.fullmatch(written):
        return _numeric_days(found[1], found[3], found[4])
    if not re.search("[a-z]{3}", written, re.IGNORECASE):
        return {}
    if found := _SHORT_YEAR.fullmatch(written):
        written = f"{found[1]} {found[2]} {_year(found[3])}"
    # dateutil fills in whatever is missing, which two different fillings show up.
    one, other = (parser.parse(written, default=datetime(2000 + 4 * n, 2 * n - 1, n)) for n in (1, 2))
    return {None: one.date()} if one == other else {}


def _numeric_days(first: str, second: str, third: str) -> dict[DateOrder | None, date]:
    if len(first) == 4:
        return {None: date(int(first), int(second), int(third))}
    readings = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}
    days: dict[DateOrder | None, date] = {}
    for order in ORDERS:
        year, month, day = readings[order]
        if len(year) > 1:
            with suppress(ValueError):
                days[order] = date(_year(year), int(month), int(day))
    return days


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) >= 69 else 2000)
