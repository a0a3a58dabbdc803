"""The league's head-to-head grid, and whether going first or attacking pays."""

from itertools import combinations
from uuid import UUID

from analytics.facts.tally import SPLITS, WHOLE_WIN, Tally
from analytics.pages import charts
from analytics.pages.charts import Chart, Series, chart, labelled, scatter, words
from analytics.pages.panels import Column, Entry, Links, Panel, column_of, heading, plain, share
from analytics.reading import rivals
from analytics.reading.insights import part_name
from analytics.reading.measures import MEASURES

GRID = 12
AHEAD = MEASURES["ahead"]


def head_to_head(links: Links, players: dict[str, Tally]) -> Panel:
    """Among those who have played most, in the order of `players`."""
    opponent = [links.scope.opponent] if links.scope.opponent else []
    regulars = sorted(players, key=lambda player: -players[player].games)[: GRID - len(opponent)]
    order = [player for player in players if player in regulars]
    met = {(player, other): each for player in order for other, each in rivals.meetings(players[player]).items()}
    met |= {(other, player): each.reversed for (player, other), each in met.items()}
    order += opponent
    rows = [
        [
            *map(links.player, pair),
            Entry(str(met[pair]), met[pair][1:]),
            links.figure(AHEAD, met[pair].figure, pair[0], opponent=UUID(pair[1])),
        ]
        for pair in combinations(order, 2)
        if pair in met
    ]
    meetings = Column("Meetings", "", ("ahead", "level", "behind"))
    columns = [heading("Player"), heading("Opponent"), meetings, column_of(AHEAD, AHEAD.name)]
    note = "How often, in per cent, the row finished ahead of the column."
    if len(players) > len(regulars):
        note += f" The {len(regulars)} who played most."
    grid = _grid(
        [links.whose(player) for player in order], [[met.get((row, column)) for column in order] for row in order]
    )
    return Panel("head-to-head", "Head to head", AHEAD.key, columns, rows, grid, note)


def _grid(names: list[str], met: list[list[rivals.Meetings | None]]) -> Chart:
    shades = {
        "type": "heatmap",
        "z": [[each.figure.value if each else None for each in row] for row in met],
        "colorscale": [[0, charts.COLOURS[1]], [0.5, "var(--sunken)"], [1, charts.COLOURS[0]]],
        **{"zmin": 0, "zmax": 1, "showscale": False, "opacity": 0.5, "xgap": 2, "ygap": 2, "hoverinfo": "skip"},
    }
    cells = [(x, y, each) for y, row in enumerate(met) for x, each in enumerate(row) if each]
    hover = [
        f"{words(names[y], 20)} v {words(names[x], 20)}: {each}<br>{charts.stated(AHEAD, each.figure)}"
        for x, y, each in cells
    ]
    numbers = scatter([x for x, _, _ in cells], [y for _, y, _ in cells], "text", hover)
    numbers["text"] = [f"{100 * each.ahead / each.pairs:.0f}" for _, _, each in cells]
    numbers["textfont"] = {"color": charts.INK, "size": 11 if len(names) <= 10 else 10}
    places, ends = [str(place) for place in range(1, len(names) + 1)], [-0.5, len(names) - 0.5]
    x = labelled(places, side="top", tickfont={"size": 11}, tickangle=0, range=ends)
    y = labelled([f"{place} {name}" for place, name in zip(places, names, strict=True)], 12, range=ends[::-1])
    return chart([shades, numbers], x, y, 50 + min(40 * max(len(names), 4), 400))


def _against_par(
    links: Links, key: str, title: str, split: str, groups: list[tuple[str, Tally, int, dict[str, int]]]
) -> Panel:
    """Each group is a label, a tally, the index of a part of it, and the filters that pick its games."""
    measure, labels, figures, pars, rows = MEASURES["scored_win_rate"], [], [], [], []
    for label, tally, index, filters in groups:
        counts = tally.of("played", (split, index))
        if counts["games"]:
            labels.append(label)
            figures.append(measure.figure(counts))
            pars.append(counts["par"] / WHOLE_WIN / counts["games"])
            rows.append(
                [
                    plain(label),
                    links.figure(measure, figures[-1], "", part=part_name((split, index)), **filters),
                    share(pars[-1]),
                ]
            )
    figure = charts.intervals(measure, labels, [Series("Win rate", figures)], upright=False)
    charts.add_reference(figure, "Fair share", pars)
    return Panel(
        key,
        title,
        measure.key,
        [heading("Who"), column_of(measure, "Win rate"), Column("Fair share", "par")],
        rows,
        figure,
    )


def going_first(links: Links, sizes: dict[int, Tally]) -> Panel:
    groups = [
        (f"{SPLITS['order'][seat]} of {size}", sizes[size], seat, {"size": size})
        for size in sorted(sizes)
        for seat in range(size)
    ]
    panel = _against_par(links, "going-first", "Does going first pay?", "order", groups)
    panel.note = "An interval that reaches the fair share may be nothing but luck."
    return panel


def attacking(links: Links, league: Tally) -> Panel:
    groups = [(label, league, index, dict[str, int]()) for index, label in enumerate(SPLITS["aggression"])]
    panel = _against_par(links, "attacking", "Does attacking pay?", "aggression", groups)
    panel.note = "Games won, by who declared the most Battlestacks at the table."
    measures = (MEASURES[key] for key in ("attack_success", "defense_success", "attack_gain"))
    panel.tiles = [links.tile(measure, league) for measure in measures]
    return panel
