"""The league's dashboard."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from heapq import nlargest
from itertools import chain, combinations

from analytics.facts.chances import CERTAIN
from analytics.facts.tally import SPLITS, WHOLE_WIN, Part, Tally, summed
from analytics.pages import charts, over_time
from analytics.pages.answers import of_league
from analytics.pages.charts import Chart, Series, chart, labelled, scatter, words
from analytics.pages.dashboard import Dashboard, filtered
from analytics.pages.panels import (
    RATING_PARTS,
    Column,
    Entry,
    Links,
    Panel,
    Tile,
    column_of,
    heading,
    plain,
    rating_entry,
    replay,
    share,
)
from analytics.pages.wording import counted
from analytics.pipeline.rollups import EVERYONE
from analytics.reading import totals
from analytics.reading.games import Best, records
from analytics.reading.insights import part_name
from analytics.reading.measures import MEASURES, Measure
from analytics.reading.players import Meetings, meetings

LEADERBOARDS = [
    MEASURES[key]
    for key in (
        *("win_rate", "ahead", "circle"),
        *("flip_rate", "chill_rate", "battle_flip_rate"),
        *("attack_success", "defense_success", "confrontations_won"),
    )
]
RANKED_BY = [*over_time.PLACES, *((each.kind, field) for each in LEADERBOARDS for field in (each.hits, each.sample))]
LEADERS = 5
GRID = 12
AHEAD = MEASURES["ahead"]
RECORD_NAMES = {
    "circle": "Fullest Winner's Circle",
    "margin": "Widest margin",
    "comeback": "Biggest comeback",
    "haul": "Biggest haul",
    "moves": "Longest game",
}


@filtered("Statistics")
def dashboard(links: Links) -> Dashboard:
    scope = links.scope
    players, sizes = totals.counters(scope, RANKED_BY), totals.read(scope, lambda key: key.size, EVERYONE)
    if not players:
        return Dashboard("Statistics")
    ranked = _by_rating(links, players)
    league, timeline = summed(sizes.values()), over_time.Timeline(scope)
    leaders = {measure: _leaders(players, ranked, measure) for measure in LEADERBOARDS if measure.of(league).sample}
    shown = {*ranked[: links.most], *chain.from_iterable(leaders.values())}
    tallies = totals.by_player(scope, among=shown if len(shown) < len(players) else totals.EACH)
    standings, points = over_time.standings(links, timeline, players)
    panels = [
        standings,
        _ratings(links, ranked, tallies),
        _records(links),
        _head_to_head(links, ranked, players),
        over_time.activity(links, timeline),
    ]
    if league.of("played")["games"]:
        panels += [_going_first(links, sizes), _attacking(links, league)]
    panels += _leaderboards(links, leaders, tallies)
    tiles = list(_tiles(links, sizes, league, ranked))
    return Dashboard("Statistics", tiles, panels, answers=of_league(links, ranked, points), folded_from=1)


def _by_rating(links: Links, players: Collection[str]) -> list[str]:
    """Those that are shown go by name where their ratings are equal. A player may be counted before they are rated."""
    ratings = links.scope.ratings
    ranked = [player for player in ratings.ranking.players if player in players]
    ranked += [player for player in players if player not in ratings] if len(ranked) < len(players) else []
    ranked[: links.most] = sorted(
        ranked[: links.most],
        key=lambda player: (ratings[player].provisional, -ratings[player].value, links.whose(player)),
    )
    return ranked


def _tiles(links: Links, sizes: dict[int, Tally], league: Tally, ranked: list[str]) -> Iterator[Tile]:
    ladder = links.scope.ladder
    count = sum(totals.games_of(tally.games, size, links.scope) for size, tally in sizes.items())
    yield Tile("Games", "games", plain(count, links.games(), f"among {counted(len(ranked), 'player')}"))
    for measure in (MEASURES[key] for key in ("flip_rate", "chill_rate")):
        if measure.of(league).sample:
            yield links.tile(measure, league)
    spread = plain(f"±{ladder.spread:.0f}", note=f"fitted to {counted(ladder.games, 'game')}")
    yield Tile("Skill spread", "luck", spread, extra=True)


def record_entry(tally: Tally, link: str = "") -> Entry:
    counts = [tally.of("result")[name] for name in ("wins", "draws", "losses")]
    return Entry("–".join(map(str, counts)), counts, link)


def _ratings(links: Links, ranked: list[str], tallies: dict[str, Tally]) -> Panel:
    wins, ratings, rows = MEASURES["win_rate"], links.scope.ratings, []
    for player in ranked[: links.most]:
        record = record_entry(tally := tallies[player])
        who = links.player(player, record.text)._replace(values=[links.whose(player), *record.values])
        rows.append([who, rating_entry(ratings[player]), links.measure(wins, tally, player)])
    named = Column("Player", "", ("", "wins", "draws", "losses"), number=False)
    columns = [named, Column("Rating", "", RATING_PARTS), column_of(wins)]
    note = "With games won, drawn and lost. Ratings with a ? rest on few games, and come last."
    return Panel(
        "ratings", "Ratings", "rating", columns, rows, note=note, ranked=True, left_out=len(ranked) - len(rows)
    )


def _leaders(players: dict[str, Sequence[int]], ranked: list[str], measure: Measure) -> list[str]:
    hits, sample = (RANKED_BY.index((measure.kind, field)) for field in (measure.hits, measure.sample))
    enough = [player for player in ranked if players[player][sample] >= measure.minimum]
    return nlargest(LEADERS, enough, key=lambda player: players[player][hits] / players[player][sample])


def _leaderboards(links: Links, leaders: dict[Measure, list[str]], tallies: dict[str, Tally]) -> list[Panel]:
    """Those that nobody is on yet share one panel."""
    boards = {measure: _leaderboard(links, measure, best, tallies) for measure, best in leaders.items()}
    needs = [f"{each.name} ({each.minimum} {each.unit})" for each, board in boards.items() if not board.rows]
    empty = f"Nobody has played enough yet for: {', '.join(needs)}."
    to_come = [Panel("to-come", "Leaderboards to come", "leaders", [], [], width="full", empty=empty)] if needs else []
    return [*(board for board in boards.values() if board.rows), *to_come]


def _leaderboard(links: Links, measure: Measure, leaders: list[str], tallies: dict[str, Tally]) -> Panel:
    rows = [[links.player(player), links.measure(measure, tallies[player], player)] for player in leaders]
    columns = [heading("Player"), column_of(measure, measure.name)]
    note = f"For those with at least {measure.minimum} {measure.unit}."
    return Panel(measure.key, measure.name, measure.key, columns, rows, note=note, ranked=True, width="third")


def best_entry(best: Best) -> Entry:
    link, day = replay(best.game, best.move_id), plain(best.day).text
    if best.record == "comeback":
        lowest = 1 - best.value / CERTAIN
        return Entry(f"from {lowest:.1%}", [round(lowest, 3), best.day], link, day)
    return Entry(f"{best.value:,} {'moves' if best.record == 'moves' else 'Kaps'}", [best.value, best.day], link, day)


def _records(links: Links) -> Panel:
    rows = []
    for best in records(links.scope):
        names = " and ".join(sorted(map(links.whose, best.players)))
        who = links.player(best.players[0]) if len(best.players) == 1 else plain(names)
        rows.append([plain(RECORD_NAMES[best.record]), who, best_entry(best)])
    every = {} if links.filters else links.scope.stats.progress.streaks
    longest = {player: every[player].longest for player in every}
    if most := max((each.length for each in longest.values()), default=0):
        holders = [player for player, each in longest.items() if each.length == most]
        holder = min(holders, key=lambda player: longest[player].day or date.max)
        rows.append([plain("Longest winning streak"), links.player(holder), streak_entry(links, holder)])
    columns = [heading("Record"), heading("Holder"), Column("Figure", "", ("", "date"))]
    empty = "Records need scores or moves, and these games have only ranks."
    return Panel("records", "Records", "records", columns, rows, empty=empty)


def streak_entry(links: Links, player: str) -> Entry:
    longest = links.scope.stats.progress.streaks[player].longest
    if not longest.day:
        return plain("None")
    link = Links(links.scope, {}).games(player=player, streak="longest")
    return Entry(counted(longest.length, "win"), [longest.length, longest.day], link, f"to {plain(longest.day).text}")


def _head_to_head(links: Links, ranked: list[str], players: dict[str, Sequence[int]]) -> Panel:
    """Among those who have played most, in the order of `ranked`."""
    opponent = [links.scope.opponent] if links.scope.opponent else []
    regulars = set(nlargest(GRID - len(opponent), ranked, key=lambda player: players[player][0]))
    order = [player for player in ranked if player in regulars]
    tallies = totals.read(links.scope, lambda key: key.player, order, ["rivals"], only=[*order, *opponent])
    met = {(player, other): each for player in order for other, each in meetings(tallies[player]).items()}
    met |= {(other, player): each.reversed for (player, other), each in met.items()}
    order += opponent
    rows = [
        [*map(links.player, pair), Entry(str(met[pair]), met[pair][1:]), links.ahead(met[pair], *pair)]
        for pair in combinations(order, 2)
        if pair in met
    ]
    record = Column("Meetings", "", Meetings._fields[1:])
    columns = [heading("Player"), heading("Opponent"), record, column_of(AHEAD, AHEAD.name)]
    note = "How often, in per cent, the row finished ahead of the column."
    if len(players) > len(regulars):
        note += f" The {len(regulars)} who played most."
    grid = _grid([*map(links.whose, order)], [[met.get((row, column)) for column in order] for row in order])
    return Panel("head-to-head", "Head to head", AHEAD.key, columns, rows, grid, note)


def _grid(names: list[str], met: list[list[Meetings | None]]) -> Chart:
    shades = {
        "type": "heatmap",
        "z": [[each.figure.value if each else None for each in row] for row in met],
        "colorscale": [[0, charts.COLOURS[1]], [0.5, "var(--sunken)"], [1, charts.COLOURS[0]]],
        **{"zmin": 0, "zmax": 1, "showscale": False, "opacity": 0.5, "xgap": 2, "ygap": 2, "hoverinfo": "skip"},
    }
    squares = [(x, y, each) for y, row in enumerate(met) for x, each in enumerate(row) if each]
    hover = [
        f"{words(names[y], 20)} v {words(names[x], 20)}: {each}<br>{charts.stated(AHEAD, each.figure)}"
        for x, y, each in squares
    ]
    numbers = scatter([x for x, _, _ in squares], [y for _, y, _ in squares], "text", hover)
    numbers["text"] = [f"{100 * each.ahead / each.pairs:.0f}" for _, _, each in squares]
    numbers["textfont"] = {"color": charts.INK, "size": 11 if len(names) <= 10 else 10}
    places, ends = [str(place) for place in range(1, len(names) + 1)], [-0.5, len(names) - 0.5]
    x = labelled(places, side="top", tickfont={"size": 11}, tickangle=0, range=ends)
    y = labelled([f"{place} {name}" for place, name in zip(places, names, strict=True)], 12, range=ends[::-1])
    return chart([shades, numbers], x, y, 50 + min(40 * max(len(names), 4), 400))


def _against_par(links: Links, key: str, title: str, note: str, groups: list[tuple[str, Tally, Part, int]]) -> Panel:
    """Each group is a label, a tally, a part of it, and its table size or else 0."""
    measure, figures, pars, rows = MEASURES["scored_win_rate"], [], [], []
    for label, tally, part, size in groups:
        if (counts := tally.of("played", part))["games"]:
            figures.append(measure.figure(counts))
            pars.append(counts["par"] / WHOLE_WIN / counts["games"])
            won = links.figure(measure, figures[-1], part=part_name(part), size=size or links.scope.size)
            rows.append([plain(label), won, share(pars[-1])])
    figure = charts.intervals(measure, [row[0].text for row in rows], [Series("Win rate", figures)])
    charts.add_reference(figure, "Fair share", pars)
    columns = [heading("Who"), column_of(measure, "Win rate"), Column("Fair share", "par")]
    return Panel(key, title, measure.key, columns, rows, figure, note)


def _going_first(links: Links, sizes: dict[int, Tally]) -> Panel:
    seats = [(size, seat) for size in sorted(sizes) for seat in range(size)]
    groups = [(f"{SPLITS['order'][seat]} of {size}", sizes[size], ("order", seat), size) for size, seat in seats]
    note = "An interval that reaches the fair share may be nothing but luck."
    return _against_par(links, "going-first", "Does going first pay?", note, groups)


def _attacking(links: Links, league: Tally) -> Panel:
    groups = [(label, league, ("aggression", index), 0) for index, label in enumerate(SPLITS["aggression"])]
    note = "Games won, by who declared the most Battlestacks at the table."
    panel = _against_par(links, "attacking", "Does attacking pay?", note, groups)
    panel.tiles = [links.tile(MEASURES[key], league) for key in ("attack_success", "defense_success", "attack_gain")]
    return panel
