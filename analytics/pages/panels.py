"""What a dashboard is made of. A panel's chart, table and download all come from the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode
from uuid import UUID

from django.urls import reverse

from analytics.facts.tally import Tally
from analytics.pages.charts import Chart, Series, intervals
from analytics.pages.wording import describe, value_of
from analytics.ratings.ladder import Rating
from analytics.reading.insights import Slice
from analytics.reading.kaps import KapRecord
from analytics.reading.league import Scope
from analytics.reading.measures import MEASURES, NO_FIGURE, Figure, Measure
from analytics.reading.players import Meetings
from games.common.downloads import Cell
from games.store.log.models import Game

FIGURE_PARTS = ("", "low", "high", "sample", "total")
MOST_ROWS = 50
RATING_PARTS = ("", "low", "high", "provisional")


class Entry(NamedTuple):
    """A cell of a table. `values` are what a download holds for it, one for each of its column's parts."""

    text: str
    values: Sequence[Cell]
    link: str = ""
    note: str = ""
    term: str = ""


class Column(NamedTuple):
    title: str
    term: str = ""
    parts: Sequence[str] = ("",)
    number: bool = True


class Tile(NamedTuple):
    title: str
    term: str
    entry: Entry
    words: bool = False  # a name, not a number
    extra: bool = False  # shown only with the ranges


@dataclass
class Answer:
    key: str
    title: str
    term: str
    headline: str
    words: str = ""
    link: tuple[str, str] | None = None  # its text and its address
    badge: str = ""
    tone: str = ""
    known: bool = True


@dataclass
class Panel:
    key: str
    title: str
    term: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Entry]]
    chart: Chart | None = None
    note: str = ""
    width: Literal["full", "half", "third"] = "half"
    ranked: bool = False  # its rows are numbered
    table_open: bool = False
    tiles: Sequence[Tile] = ()
    empty: str = "Nothing to show within these filters."
    left_out: int = 0  # rows

    def sheet(self) -> tuple[list[str], list[list[Cell]]]:
        header = [f"{column.title} {part}".strip() for column in self.columns for part in column.parts]
        return header, [[value for entry in row for value in entry.values] for row in self.rows]


def heading(title: str) -> Column:
    return Column(title, number=False)


KAP = Column("Kap", "", ("", "attack", "defense"), number=False)


def column_of(measure: Measure, title: str = "") -> Column:
    return Column(title or measure.name, "" if title else measure.key, FIGURE_PARTS)


def plain(value: str | int | date, link: str = "", note: str = "") -> Entry:
    text = f"{value.day} {value:%b} {value.year}" if isinstance(value, date) else value
    return Entry(text if isinstance(text, str) else f"{text:,}", [value], link, note)


def rounded(value: float | None, digits: int = 4) -> float | None:
    return None if value is None else round(value, digits)


def defined(title: str, term: str) -> Entry:
    return Entry(title, [title], term=term)


def figure_values(figure: Figure) -> list[Cell]:
    return [rounded(figure.value), rounded(figure.low), rounded(figure.high), figure.sample, figure.total]


def share(value: float | None) -> Entry:
    return Entry("–" if value is None else f"{value:.0%}", [rounded(value)])


def rating_entry(rating: Rating, link: str = "") -> Entry:
    low, high = rating.interval
    values = [round(rating.value, 1), round(low, 1), round(high, 1), "yes" if rating.provisional else "no"]
    return Entry(f"{rating.value:.0f}{'?' if rating.provisional else ''}", values, link, f"±{high - rating.value:.0f}")


def replay(game: Game, move_id: str | None) -> str:
    """A move is cited by its id, which outlasts a ruling that changes its number."""
    return game.get_absolute_url() + (f"?step={move_id}" if move_id else "")


class Links:
    """Addresses that keep the page's filters, and entries that lead to them."""

    def __init__(self, scope: Scope, filters: dict[str, object], all_rows: bool = False) -> None:
        self.scope, self.filters = scope, filters
        self.most = None if all_rows else MOST_ROWS  # of a table that has one for each player
        self._games = reverse("drilldown", args=[scope.stats.league.slug])

    def query(self, **more: object) -> str:
        query = urlencode({name: value for name, value in (self.filters | more).items() if value})
        return f"?{query}" if query else ""

    def page(self, name: str, *args: object, **more: object) -> str:
        return reverse(name, args=[self.scope.stats.league.slug, *args]) + self.query(**more)

    def games(self, measure: str = "", player: str = "", **narrower: Any) -> str:
        return self._games + self.query(measure=measure, player=player and UUID(player), **narrower)

    def whose(self, player: str) -> str:
        return self.scope.stats.name(player) if player else "Whole league"

    def tile(self, measure: Measure, tally: Tally, player: str = "") -> Tile:
        return Tile(measure.name, measure.key, self.measure(measure, tally, player))

    def measure(self, measure: Measure, tally: Tally, player: str) -> Entry:
        return self.figure(measure, measure.of(tally), player)

    def kap_measure(self, measure: Measure, kap: KapRecord, player: str = "") -> Entry:
        return self.figure(measure, kap.figure(measure.key), player, kap=kap.id)

    def ahead(self, met: Meetings, player: str, other: str) -> Entry:
        return self.figure(MEASURES["ahead"], met.figure, player, opponent=UUID(other))

    def player(self, player: str, note: str = "") -> Entry:
        kept = {"opponent": None} if player == self.scope.opponent else {}
        return plain(self.scope.stats.name(player), self.page("player-stats", UUID(player), **kept), note)

    def kap(self, kap: KapRecord) -> Entry:
        return Entry(kap.name, [kap.name, *kap.points], self.page("kap-stats", kap.id), "{}/{}".format(*kap.points))

    def figure(self, measure: Measure, figure: Figure, player: str = "", **narrower: object) -> Entry:
        values = figure_values(figure)
        if not figure.sample:
            return Entry("–", values)
        link = self.games(measure.key, player, **narrower)
        return Entry(value_of(measure, figure), values, link, describe(measure.for_player(player), figure))


def sliced(
    links: Links, key: str, title: str, measure: Measure, dimension: str, slices: dict[str, list[Slice]], upright: bool
) -> Panel:
    """A measure along a dimension, for each player in `slices`. The first decides which slices there are."""
    keyed = {player: {repr(each.narrower): each.figure for each in some} for player, some in slices.items()}
    shown, rows = [], []
    for label, _, narrower in next(iter(slices.values())):
        figures = {player: keyed[player].get(repr(narrower), NO_FIGURE) for player in slices}
        if any(figure.sample for figure in figures.values()):
            shown.append(figures)
            rows.append([plain(label), *(links.figure(measure, figures[who], who, **narrower) for who in slices)])
    series = [Series(links.whose(player), [figures[player] for figures in shown]) for player in slices]
    chart = intervals(measure, [row[0].text for row in rows], series, dimension if upright else "")
    columns = [heading(dimension), *(column_of(measure, each.name) for each in series)]
    return Panel(key, title, measure.key, columns, rows, chart)
