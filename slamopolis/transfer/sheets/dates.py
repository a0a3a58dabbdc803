"""A column of dates, however they are spelt. Whether 03/04/2027 is in March or April is never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

from slamopolis.transfer.answers import ORDERS, DateOrder
from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets.cells import BadCell, text

YEARS = range(1900, 3000)
SERIALS = (20_000, 80_000)  # 1954 to 2119, which no year or game number is mistaken for

_TIME = (
    r"(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?:\.(?P<dotted>\d\d))?(?=\s*[ap]\.?m\b))"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?"
)
_ZONE = r"\s*(?P<zone>[a-z]+(?:/[\w/-]+)?)?\s*(?P<offset>[+-]\d\d?(?::?\d\d)?)?(?:\s*\([^()]*\))?"
_CLOCK_LAST = re.compile(rf"(?:^|T|,?\s+(?:at\s+|-\s+)?){_TIME}{_ZONE}$", re.IGNORECASE)
_CLOCK_ELSEWHERE = re.compile(rf"(?<![\d:]){_TIME}(?:\s*(?P<zone>(?-i:[A-Z]{{3,4}}))\b)?(?P<offset>)", re.IGNORECASE)
# Only those that mean one thing the world over, unlike CST, IST and BST. A league's own are known as well.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_ZONES |= {"NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_NUMBERS = re.compile(r"(\d{4}|\d\d?)\s*([-/. ])\s*(\d\d?)\s*[-/. ]\s*(\d{4}|\d\d?)\.?", re.ASCII)
_SHORT_YEAR = re.compile(r"(\d\d?)[-/. ]*([a-z]{3,9})[-/., ]*'?(\d\d)", re.IGNORECASE)


class When(NamedTuple):
    day: date
    clock: time | None = None
    zoned: bool = False  # the sheet gave a zone, so the moment does not rest on the league's


class Ambiguous(BadCell):
    pass


class _Spelt(NamedTuple):
    """`days` has each way in which the cell can be read. Its one key is None where order does not come into it."""

    days: dict[DateOrder | None, date]
    clock: time | None = None
    dashed: bool = False


class Dates:
    """`usual` is the order that this club's sheets had before. It settles only what the column leaves open."""

    def __init__(
        self, cells: Iterable[object], zone: tzinfo, epoch: datetime, order: DateOrder | None, usual: DateOrder | None
    ) -> None:
        self._zone, self._epoch, self._told = zone, epoch, order
        self._spelt: dict[object, _Spelt] = {}
        for cell in dict.fromkeys(cells):
            with suppress(BadCell):
                self._spelt[cell] = self._spell(cell)
        self._open = {cell: each for cell, each in self._spelt.items() if None not in each.days}
        likely = self._likely_orders()
        self._orders = [order] if order else [usual] if usual and usual in likely else likely
        self.depend_on_order = bool(self._open)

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

    def read(self, cell: object, clock: time | None = None) -> When:
        """`clock` is from a column of its own."""
        spelt = self._spelt.get(cell) or self._spell(cell)
        day, clock = spelt.days.get(None) or self._settled(cell, spelt), clock or spelt.clock
        if clock and clock.tzinfo:
            moment = datetime.combine(day, clock).astimezone(self._zone)
            return When(moment.date(), moment.time(), True)
        return When(day, None if clock == time.min else clock)

    def _settled(self, cell: object, spelt: _Spelt) -> date:
        days = {spelt.days[order] for order in self._orders if order in spelt.days}
        if len(days) == 1:
            return days.pop()
        if days:
            could_be = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
            raise Ambiguous(
                f"{quoted(cell)} is ambiguous: it could be {could_be}, and no other date in the column settles it. "
                f"Write dates like {min(days)}, or state their order."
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
            spelt = _spell(cell, self._zone, self._epoch)
        except BadCell:
            raise
        except (ValueError, ArithmeticError):
            spelt = _Spelt({})
        if days := {order: day for order, day in spelt.days.items() if day.year in YEARS}:
            return spelt._replace(days=days)
        raise BadCell(f"{quoted(cell)} is not a date with a day, a month and a year. Write it like 2027-03-25.")


def _spell(cell: object, zone: tzinfo, epoch: datetime) -> _Spelt:
    if isinstance(cell, datetime):
        return _Spelt({None: cell.date()}, cell.timetz())
    if isinstance(cell, date):
        return _Spelt({None: cell})
    written = _WEEKDAY.sub("", " ".join(text(cell).lstrip("'").split())[:100])
    if re.fullmatch(r"\d{5}([.,]\d+)?", written):
        serial = float(written.replace(",", "."))
        return _spell(from_excel(serial, epoch), zone, epoch) if SERIALS[0] <= serial <= SERIALS[1] else _Spelt({})
    found = _CLOCK_LAST.search(written) or _CLOCK_ELSEWHERE.search(written)
    if found:
        written = _WEEKDAY.sub("", f"{written[: found.start()]} {written[found.end() :]}".strip(" ,"))
    days = _days(written)
    return _Spelt(days, _clock(found, zone) if found and days else None, "-" in written)


def _clock(found: re.Match[str], zone: tzinfo) -> time:
    hour, half = int(found["hour"]), (found["half"] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    minute, second = int(found["minute"] or found["dotted"] or 0), int(found["second"] or 0)
    return time(hour, minute, second, tzinfo=_zone(found["zone"] or "", found["offset"], zone))


def _zone(name: str, offset: str | None, own: tzinfo) -> tzinfo | None:
    """dateutil would read GMT-5 as five hours ahead, and drop a name that it does not know."""
    if offset and (found := re.fullmatch(r"([+-])(\d\d?):?(\d\d)?", offset)):
        span = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        if span <= timedelta(hours=14) and name.upper() in ("", "UTC", "GMT"):
            return timezone(span if found[1] == "+" else -span)
    elif name.lower() in ("", "h", "hrs", "uhr"):
        return None
    elif name.upper() in _ZONES:
        return timezone(timedelta(hours=_ZONES[name.upper()]))
    elif name.upper() in (datetime(2020, month, 1, tzinfo=own).tzname() for month in (1, 7)):
        return own
    elif "/" in name:
        with suppress(LookupError, ValueError, OSError):
            return ZoneInfo(name)
    raise BadCell(f"the time zone {quoted(name + (offset or ''))} is not known. Write it as an offset, like -05:00.")


def read_clock(cell: object, zone: tzinfo = UTC) -> time:
    if isinstance(cell, time | datetime):
        return cell.time() if isinstance(cell, datetime) else cell
    if isinstance(cell, timedelta) and timedelta() <= cell < timedelta(1):
        return (datetime.min + cell).time()
    if found := _CLOCK_LAST.search(re.sub(r"^(\d\d?)\.(\d\d)$", r"\1:\2", text(cell)[:100])):
        with suppress(ValueError):
            return _clock(found, zone)
    raise BadCell(f"{quoted(cell)} is not a time of day. Write it like 19:30, or do not use the column.")


def is_clock(cell: object) -> bool:
    with suppress(BadCell):
        return read_clock(cell) is not None
    return False


def is_date(cell: object) -> bool:
    with suppress(ValueError, ArithmeticError):
        return any(day.year in YEARS for day in _spell(cell, UTC, WINDOWS_EPOCH).days.values())
    return False


def _days(written: str) -> dict[DateOrder | None, date]:
    if re.fullmatch(r"\d{8}", written):
        return {None: date.fromisoformat(written)}
    if found := _NUMBERS.fullmatch(written):
        return _numeric_days(found[1], found[3], found[4])
    if not re.search("[a-z]{3}", written, re.IGNORECASE) or not re.search(r"\d", written) or ":" in written:
        return {}
    if found := _SHORT_YEAR.fullmatch(written):
        written = f"{found[1]} {found[2]} {_year(found[3])}"
    # dateutil fills in whatever is missing, which two different fillings show up.
    one, other = (parser.parse(written, default=datetime(2000 + 4 * n, 2 * n - 1, n), ignoretz=True) for n in (1, 2))
    return {None: one.date()} if one == other and one.time() == time.min else {}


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
