"""The charts that run along the calendar: standings, activity and ratings."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from heapq import nlargest
from itertools import accumulate
from typing import Any

from analytics.pages import charts
from analytics.pages.charts import axis, chart, words
from analytics.pages.panels import RATING_PARTS, Column, Entry, Links, Panel, heading, plain, rating_entry
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.ladder import AVERAGE, Rating
from analytics.reading import periods, totals
from analytics.reading.insights import days_of
from analytics.reading.league import Scope
from analytics.reading.players import rating_history
from games.seasons.counting import standings_over_time
from games.seasons.models import Season
from games.seasons.ranking import Points

PATTERNS = {2: "", 3: "/", 4: "."}
FEWEST_BARS = 4  # there is room for this many, so that a first night is not one wide bar


PLACES = [("result", name) for name in ("games", "wins", "draws", "seconds", "thirds")]


class Timeline:
    """The periods in which there were games, with the whole league's sums by period and table size."""

    def __init__(self, scope: Scope) -> None:
        self.within, self.length = totals.timeline(scope)
        self.sums = totals.read(scope, lambda key: (key.period[: self.length], key.size), EVERYONE, within=self.within)
        self.periods = sorted({period for period, _ in self.sums})
        self.labels = [periods.label(period) for period in self.periods]


def _points(places: Sequence[int], worth: Points) -> int:
    games, wins, draws, seconds, thirds = places[: len(PLACES)]
    placed = wins * worth.win + draws * worth.draw + seconds * worth.second + thirds * worth.third
    return placed + (games - wins - draws - seconds - thirds) * worth.loss


def standings(links: Links, timeline: Timeline, players: dict[str, Sequence[int]]) -> tuple[Panel, dict[str, float]]:
    """`players` have counters that start with `PLACES`. With the panel come the leaders' points, the most first."""
    season = links.scope.season
    if season and season.scheduled and len(links.filters) == 1:
        return _season_table(links, season)
    worth = season.points if season else Points()
    earned = {player: _points(places, worth) for player, places in players.items()}
    least = min(nlargest(links.most or len(earned), earned.values()))
    near = [player for player in earned if earned[player] >= least]
    leaders = sorted(near, key=lambda player: (-earned[player], links.whose(player)))[: links.most]
    gained = {player: dict.fromkeys(timeline.periods, 0) for player in leaders}
    among = leaders if len(leaders) < len(players) else totals.EACH
    for (period, player), tally in totals.read(
        links.scope, lambda key: (key.period[: timeline.length], key.player), among, within=timeline.within
    ).items():
        if period in gained.get(player, ()):  # or a game has been counted meanwhile
            counts = tally.of("result")
            gained[player][period] = _points([counts[name] for _, name in PLACES], worth)
    points = {player: [tenths / 10 for tenths in accumulate(some.values())] for player, some in gained.items()}
    how = f"at {worth.win / 10:g} for a win and {worth.draw / 10:g} for a draw"
    return _points_panel(links, timeline.labels, points, how, len(players))


def _season_table(links: Links, season: Season) -> tuple[Panel, dict[str, float]]:
    moments = standings_over_time(season)
    after = [{position.player: position.points for position in moment.positions} for moment in moments]
    players = list(after[-1]) if after else []
    points = {player.hex: [table.get(player, 0) for table in after] for player in players[: links.most]}
    return _points_panel(links, [moment.label for moment in moments], points, "from the season's matches", len(players))


def _points_panel(
    links: Links, labels: list[str], points: dict[str, list[float]], how: str, players: int
) -> tuple[Panel, dict[str, float]]:
    """`points` has the first of the `players`, the leader first."""
    lines = []
    for style, player in enumerate(list(points)[: charts.MOST_SERIES]):
        name = links.whose(player)
        hover = [
            f"{words(name)}<br>{words(at)}: <b>{sum_:g}</b>" for at, sum_ in zip(labels, points[player], strict=True)
        ]
        lines.append(charts.line(style, name, range(len(labels)), points[player], hover))
    rows = [[links.player(player), *(Entry(f"{sum_:g}", [sum_]) for sum_ in sums)] for player, sums in points.items()]
    figure = chart(lines, charts.spaced(labels), axis("Points", rangemode="tozero"), 360)
    columns = [heading("Player"), *map(Column, labels)]
    note = f"The leaders' points, {how}."
    panel = Panel("standings", "Standings over time", "standings", columns, rows, figure, note, "full")
    panel.left_out = players - len(rows)
    return panel, {player: sums[-1] for player, sums in points.items() if sums}


def activity(links: Links, timeline: Timeline) -> Panel:
    seats: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(timeline.periods, 0))
    for (period, size), tally in timeline.sums.items():
        seats[size][period] += tally.games
    games = {
        size: [totals.games_of(count, size, links.scope) for count in seats[size].values()] for size in sorted(seats)
    }
    rows = []
    for at, period in enumerate(timeline.periods):
        entries = (plain(games[size][at], links.games(size=size, **days_of(period, links.scope))) for size in games)
        rows.append([plain(timeline.labels[at]), *entries])
    bars = [_bars(size, timeline.labels, counts) for size, counts in games.items()]
    ticks = {"dtick": 1} if sum(map(max, games.values())) < 6 else {}
    x, spare = charts.spaced(timeline.labels), max(FEWEST_BARS - len(timeline.labels), 0) / 2
    x["range"] = [x["range"][0] - spare, x["range"][1] + spare]
    figure = chart(bars, x, axis("Games", **ticks), barmode="stack", showlegend=True)
    figure["layout"]["legend"]["traceorder"] = "normal"
    columns = [heading("Period"), *(Column(bar["name"]) for bar in bars)]
    return Panel("activity", "Activity", "games", columns, rows, figure)


def _bars(size: int, labels: Sequence[str], counts: list[int]) -> dict[str, Any]:
    pattern = {"shape": PATTERNS[size], "fgcolor": charts.SURFACE, "fillmode": "overlay", "size": 6}
    return {
        "type": "bar",
        "name": f"{size} players",
        "y": counts,
        "hoverinfo": "text",
        "hovertext": [f"{label}, {size} players: <b>{count}</b>" for label, count in zip(labels, counts, strict=True)],
        "marker": {"color": charts.COLOURS[size - 2], "pattern": pattern},
    }


def ratings_over_time(links: Links, players: Sequence[str]) -> Panel:
    days = rating_history(links.scope, players)
    traces = []
    for style, who in enumerate(players):
        traces += _rating_line(style, links.whose(who), {day: ratings[who] for day, ratings in days if who in ratings})
    x = axis(type="date", showgrid=False, nticks=4, tickangle=0)
    if len(days) < 5:
        x |= {"tickvals": [day.isoformat() for day, _ in days], "tickformat": "%-d %b"}
    figure = chart(traces, x, axis(tickformat="d"), shapes=[charts.rule("y", AVERAGE)])
    absent = Entry("–", [None] * len(RATING_PARTS))
    rows = [
        [plain(day), *(rating_entry(ratings[who]) if who in ratings else absent for who in players)]
        for day, ratings in reversed(days)
    ]
    columns = [heading("Day"), *(Column(links.whose(who), "", RATING_PARTS) for who in players)]
    return Panel(
        "rating",
        "Rating over time",
        "rating",
        columns,
        rows,
        figure,
        "The dotted line is where everyone starts.",
        "full",
    )


def _rating_line(style: int, name: str, ratings: dict[date, Rating]) -> list[dict[str, Any]]:
    if not ratings:
        return []
    x, shown = [day.isoformat() for day in ratings], {day: rating_entry(each) for day, each in ratings.items()}
    hover = [f"{words(name)}, {plain(day).text}<br><b>{each.text}</b> {each.note}" for day, each in shown.items()]
    line = charts.line(style, name, x, [round(each.value, 1) for each in ratings.values()], hover)
    intervals = [each.interval for each in ratings.values()]
    if len(intervals) > 1:
        return [charts.band(style, x, intervals), line]
    [(low, high)] = intervals
    return [line | {"error_y": {"array": [round((high - low) / 2)], "color": charts.COLOURS[style]}}]
