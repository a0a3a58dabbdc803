"""The league's dashboard."""

from collections.abc import Iterator
from datetime import date

from analytics.facts.game import CERTAIN
from analytics.facts.tally import Tally, summed, summed_by
from analytics.pages import league_charts, over_time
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
)
from analytics.pages.showing import Dashboard, filtered
from analytics.pages.wording import counted
from analytics.ratings.ladder import Rating
from analytics.reading import history, records, totals
from analytics.reading.measures import MEASURES, Measure
from analytics.reading.records import Best
from games.access.pages import LeagueRequest

LEADERBOARDS = (
    *("win_rate", "ahead", "circle"),
    *("flip_rate", "chill_rate", "battle_flip_rate"),
    *("attack_success", "defense_success", "confrontations_won"),
)
LEADERS = 5
RECORD_NAMES = {
    "circle": "Fullest Winner's Circle",
    "margin": "Widest margin",
    "comeback": "Biggest comeback",
    "haul": "Biggest haul",
    "moves": "Longest game",
}


@filtered("Statistics")
def dashboard(request: LeagueRequest, links: Links) -> Dashboard:
    scope = links.scope
    rollups = totals.read(scope, lambda key: (key.player, key.size), totals.EACH, ("counts", "rivals"))
    if not rollups:
        return Dashboard("Statistics")
    players = summed_by((player, tally) for (player, _), tally in rollups.items())
    sizes = summed_by((size, tally) for (_, size), tally in rollups.items())
    ratings = history.ratings_at_end(scope)
    ranked = sorted(
        players, key=lambda player: (ratings[player].provisional, -ratings[player].value, scope.stats.name(player))
    )
    players = {player: players[player] for player in ranked}
    timeline = over_time.Timeline(scope)
    league = summed(sizes.values())
    panels = [
        over_time.standings(links, timeline),
        _ratings(links, players, ratings),
        league_charts.head_to_head(links, players),
        _records(links),
        over_time.activity(links, timeline),
    ]
    if league.of("played")["games"]:
        panels += [league_charts.going_first(links, sizes), league_charts.attacking(links, league)]
    panels += _leaderboards(links, players, [MEASURES[key] for key in LEADERBOARDS if MEASURES[key].of(league).sample])
    return Dashboard("Statistics", list(_tiles(links, sizes, league, len(players))), panels)


def _tiles(links: Links, sizes: dict[int, Tally], league: Tally, players: int) -> Iterator[Tile]:
    ladder = links.scope.ladder
    count = sum(totals.games_of(tally.games, size, links.scope) for size, tally in sizes.items())
    yield Tile("Games", "games", plain(count, links.games(), f"among {counted(players, 'player')}"))
    yield Tile(
        "Skill spread",
        "luck",
        plain(f"±{ladder.spread:.0f}", note=f"fitted to {counted(ladder.games, 'game')}"),
    )
    for measure in (MEASURES[key] for key in ("flip_rate", "chill_rate")):
        if measure.of(league).sample:
            yield links.tile(measure, league)


def record_entry(tally: Tally, link: str = "") -> Entry:
    counts = tally.of("result")
    return Entry(
        "{wins}–{draws}–{losses}".format(**counts), [counts[name] for name in ("wins", "draws", "losses")], link
    )


def _ratings(links: Links, players: dict[str, Tally], ratings: dict[str, Rating]) -> Panel:
    wins, rows = MEASURES["win_rate"], []
    for player, tally in players.items():
        record = record_entry(tally)
        who = links.player(player, record.text)._replace(values=[links.whose(player), *record.values])
        rows.append([who, rating_entry(ratings[player]), links.figure(wins, wins.of(tally), player)])
    columns = [
        Column("Player", "", ("", "wins", "draws", "losses"), number=False),
        Column("Rating", "", RATING_PARTS),
        column_of(wins),
    ]
    note = "With games won, drawn and lost. Provisional ratings (?) come last."
    return Panel("ratings", "Ratings", "rating", columns, rows, note=note, ranked=True)


def _leaderboards(links: Links, players: dict[str, Tally], measures: list[Measure]) -> list[Panel]:
    """Those that nobody is on yet share one panel."""
    boards = {measure: _leaderboard(links, players, measure) for measure in measures}
    needs = [f"{each.name} ({each.minimum} {each.unit})" for each, board in boards.items() if not board.rows]
    empty = f"Nobody has a large enough sample yet for: {', '.join(needs)}."
    to_come = [Panel("to-come", "Leaderboards to come", "leaders", [], [], width="full", empty=empty)] if needs else []
    return [*(board for board in boards.values() if board.rows), *to_come]


def _leaderboard(links: Links, players: dict[str, Tally], measure: Measure) -> Panel:
    figures = {
        player: figure for player, tally in players.items() if (figure := measure.of(tally)).sample >= measure.minimum
    }
    leaders = sorted(figures, key=lambda player: -(figures[player].value or 0))[:LEADERS]
    rows = [[links.player(player), links.figure(measure, figures[player], player)] for player in leaders]
    columns = [heading("Player"), column_of(measure, measure.name)]
    note = f"With a sample of at least {measure.minimum} {measure.unit}."
    return Panel(measure.key, measure.name, measure.key, columns, rows, note=note, ranked=True, width="third")


def best_entry(best: Best) -> Entry:
    link, day = replay(best.game, best.move_id), plain(best.day).text
    if best.record == "comeback":
        lowest = 1 - best.value / CERTAIN
        return Entry(
            f"from {lowest:.1%}" if lowest >= 0.001 else "from under 0.1%", [round(lowest, 3), best.day], link, day
        )
    return Entry(f"{best.value:,} {'moves' if best.record == 'moves' else 'Kaps'}", [best.value, best.day], link, day)


def _records(links: Links) -> Panel:
    rows = [
        [
            plain(RECORD_NAMES[best.record]),
            links.player(best.players[0])
            if len(best.players) == 1
            else plain(" and ".join(sorted(map(links.whose, best.players)))),
            best_entry(best),
        ]
        for best in records.records(links.scope)
    ]
    streaks = links.scope.stats.progress.streaks
    holder = min(
        streaks,
        key=lambda player: (-streaks[player].longest.length, streaks[player].longest.day or date.max),
        default=None,
    )
    if holder and streaks[holder].longest.length and not links.filters:
        rows.append([plain("Longest winning streak"), links.player(holder), streak_entry(links, holder)])
    columns = [heading("Record"), heading("Holder"), Column("Figure", "", ("", "date"))]
    return Panel(
        "records",
        "Records",
        "records",
        columns,
        rows,
        empty="Records need scores or moves, and these games have only ranks.",
    )


def streak_entry(links: Links, player: str) -> Entry:
    longest = links.scope.stats.progress.streaks[player].longest
    if not longest.day:
        return plain("None")
    link = Links(links.scope, {}).games(player=player, streak="longest")
    return Entry(counted(longest.length, "win"), [longest.length, longest.day], link, f"to {plain(longest.day).text}")
