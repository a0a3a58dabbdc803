"""Plotly figures, as plain data: building them through plotly.graph_objects takes longer than the whole page does.

The tests validate each against Plotly's schema. Colours are the names in theme.css, which charts.js looks up.
"""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from analytics.pages.wording import describe, value_of
from analytics.reading.measures import Figure, Measure

Chart = dict[str, Any]

INK, MUTED, LINE, SURFACE = "var(--ink)", "var(--muted)", "var(--line)", "var(--surface)"
COLOURS = (*(f"var(--seat-{seat})" for seat in range(4)), "var(--crown)", "var(--muted)")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
MOST_SERIES = len(COLOURS)
HEIGHT = 300


def words(text: str, longest: int = 60) -> str:
    """Plotly reads text as a kind of HTML, so all of people's text goes through here."""
    return escape(text if len(text) <= longest else f"{text[: longest - 1]}…", quote=False)


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    # A fixed range leaves a finger on the chart free to scroll the page.
    usual = {"fixedrange": True, "automargin": True, "gridcolor": LINE, "linecolor": LINE, "zeroline": False}
    return usual | {"title": {"text": title, "standoff": 12}, "ticklabelstandoff": 4} | settings


def labelled(labels: Sequence[str], longest: int = 16, **settings: Any) -> dict[str, Any]:
    """Positions are numbers, so that labels which look alike, or like numbers, stay apart and in order."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [words(label, longest) for label in labels]}
    return axis(**{"showgrid": False, "range": [-0.6, len(labels) - 0.4], **ticks, **settings})


def spaced(labels: Sequence[str], title: str = "") -> dict[str, Any]:
    """A level axis with only as many of its labels as fit across a phone."""
    step = (len(labels) + 3) // 4 if any(len(label) > 3 for label in labels) else 1
    return labelled([label if at % step == 0 else "" for at, label in enumerate(labels)], title=title, tickangle=0)


def chart(
    data: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], height: int = HEIGHT, **layout: Any
) -> Chart:
    usual = {
        "height": height,
        "margin": {"l": 4, "r": 10, "t": 10, "b": 4},
        "font": {"color": MUTED, "size": 12, "family": "system-ui, sans-serif"},
        "paper_bgcolor": SURFACE,
        "plot_bgcolor": SURFACE,
        "hoverlabel": {"bgcolor": SURFACE, "bordercolor": MUTED, "font": {"color": INK}},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"color": INK}},
        "showlegend": sum("name" in trace for trace in data) > 1,
        "dragmode": False,
    }
    return {"data": data, "layout": usual | {"xaxis": x, "yaxis": y} | layout}


def scatter(x: Sequence[Any], y: Sequence[Any], mode: str, hover: Sequence[str] = (), **trace: Any) -> dict[str, Any]:
    said = {"hoverinfo": "text", "hovertext": list(hover)} if hover else {"hoverinfo": "skip"}
    return {"type": "scatter", "mode": mode, "x": list(x), "y": list(y), "showlegend": "name" in trace} | said | trace


def marker(style: int, size: int = 9, **settings: Any) -> dict[str, Any]:
    return {"color": COLOURS[style], "symbol": SYMBOLS[style], "size": size} | settings


def line(style: int, name: str, x: Sequence[Any], y: Sequence[float], hover: Sequence[str]) -> dict[str, Any]:
    stroke = {"color": COLOURS[style], "dash": DASHES[style], "width": 2.2}
    mode = "lines+markers" if len(x) <= 24 else "lines"
    return scatter(x, y, mode, hover, name=words(name, 18), line=stroke, marker=marker(style, 7), cliponaxis=False)


def band(style: int, x: Sequence[Any], intervals: Sequence[tuple[float, float]]) -> dict[str, Any]:
    lows, highs = ([round(each) for each in side] for side in zip(*intervals, strict=True))
    shape: dict[str, Any] = {"fill": "toself", "fillcolor": COLOURS[style], "line": {"width": 0}, "opacity": 0.16}
    return scatter([*x, *x[::-1]], [*highs, *lows[::-1]], "lines", **shape)


def rule(across: str, at: float) -> dict[str, Any]:
    """A dotted line at a value on the axis `across`."""
    along = "y" if across == "x" else "x"
    ends = {f"{across}0": at, f"{across}1": at, f"{along}0": 0, f"{along}1": 1, f"{along}ref": "paper"}
    return {"type": "line", "layer": "below", "line": {"color": MUTED, "width": 1, "dash": "dot"}} | ends


def scale(measure: Measure) -> dict[str, Any]:
    ticks = {} if measure.style == "mean" else {"tickformat": ".1~%"}
    return axis(measure.name, rangemode="tozero", **ticks)


def stated(measure: Measure, figure: Figure) -> str:
    return f"<b>{value_of(measure, figure)}</b> {describe(measure, figure)}"


class Series(NamedTuple):
    name: str
    figures: Sequence[Figure]


def intervals(measure: Measure, labels: Sequence[str], series: Sequence[Series], across: str = "") -> Chart:
    """A point with its interval for each label and series: in rows, or side by side on an axis named `across`."""
    data = []
    for style, (name, figures) in enumerate(series):
        shift = 0.26 * (style - (len(series) - 1) / 2)
        known = [(at, each, each.value) for at, each in enumerate(figures) if each.value is not None]
        places, values = [at + shift for at, *_ in known], [round(value, 4) for *_, value in known]
        above = [0 if each.high is None else round(each.high - value, 4) for _, each, value in known]
        below = [0 if each.low is None else round(value - each.low, 4) for _, each, value in known]
        whiskers = {"array": above, "arrayminus": below, "color": COLOURS[style], "thickness": 2, "width": 0}
        hover = [f"{words(name)}, {words(labels[at])}<br>{stated(measure, each)}" for at, each, _ in known]
        x, y = (places, values) if across else (values, places)
        points = scatter(x, y, "markers", hover, name=words(name, 18), marker=marker(style, 10), cliponaxis=False)
        data.append(points | {"error_y" if across else "error_x": whiskers})
    if across:
        return chart(data, spaced(labels, across), scale(measure))
    rows = labelled(labels, 18, range=[len(labels) - 0.4, -0.6])
    return chart(data, scale(measure), rows, 80 + len(labels) * (20 + 12 * len(series)))


def add_reference(figure: Chart, name: str, values: Sequence[float | None]) -> None:
    """Marks what each row of a chart of `intervals` is to be held against."""
    tick = {"symbol": "line-ns-open", "size": 18, "color": INK, "line": {"width": 2}}
    figure["data"].append(scatter(values, range(len(values)), "markers", name=name, marker=tick))
    figure["layout"] |= {"showlegend": True, "height": figure["layout"]["height"] + 30}
