"""One game's statistics."""

from collections.abc import Sequence
from math import ceil

from django.http import HttpResponse
from django.shortcuts import render

from analytics.facts.chances import CERTAIN, Curve, Swing
from analytics.facts.game import GameFacts
from analytics.facts.tally import Tally
from analytics.pages import charts
from analytics.pages.dashboard import Dashboard, send_table
from analytics.pages.panels import Column, Entry, Panel, defined, figure_values, heading, plain, replay
from analytics.pages.wording import counted, interval_of, signed, value_of
from analytics.reading.game import game_chances, game_stats, rating_changes
from analytics.reading.measures import MEASURES, Figure, Measure
from games.access.pages import GameRequest, game_page
from games.catalogue.naming import later_names
from games.common.downloads import wants_download
from games.engine.chances.model import LABEL
from games.engine.display.narrator import narrate
from games.store.log.models import Game, Status
from games.store.projector import reading, tables

MOST_MOVES = 1000
RATES = ("flip_rate", "chill_rate", "battle_flip_rate", "attack_success", "defense_success", "confrontations_won")


@game_page()
def game(request: GameRequest) -> HttpResponse:
    game, names = request.game, reading.names(request.game)
    stats = game_stats(game)
    panels = [
        _box_score(game, names, stats.facts, stats.tallies(len(names)), rating_changes(game, stats, request.caller))
    ]
    if stats.facts.move_ids:
        curve = game_chances(game)
        step = 1 if wants_download(request) else ceil(len(stats.facts.move_ids) / MOST_MOVES)
        panels = [
            _chances(game, names, stats.facts, curve, step),
            _turning_points(game, names, curve.turning_points),
            *panels,
        ]
    uncounted = {
        Status.PLAYING: "This game is still in play, so it does not count towards the league's figures yet.",
        Status.VOID: "This game is void, so it does not count towards the league's figures.",
        Status.FINISHED: "The league's figures are behind: they do not have this game as it now stands yet.",
    }
    lead = "" if stats.counted else uncounted[Status(game.status)]
    if stats.facts.partial:
        covered = f"Slam and battle figures cover only the {counted(stats.facts.played, 'move')} recorded before that."
        lead = f"This game was finished with the score alone. {covered} {lead}".strip()
    dashboard = Dashboard("Statistics", panels=panels, lead=lead)
    if wants_download(request):
        return send_table(request, dashboard)
    return render(request, "analytics/game.html", {"dashboard": dashboard, "terms": {}})


def _percent(chance: int) -> str:
    """Only a certainty reads as 0% or 100%."""
    text = f"{chance / CERTAIN:.0%}"
    return text if chance in (0, CERTAIN) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def _chances(game: Game, names: Sequence[str], facts: GameFacts, whole: Curve, step: int) -> Panel:
    """After every `step`th move, on each side of the turning points, and at the end."""
    last, swings = len(facts.move_ids), whole.turning_points
    moves = sorted({*range(0, last, step), *(swing.move - back for swing in swings for back in (0, 1)), last})
    curve = [whole.chances[move] for move in moves]
    lines = []
    for seat, name in enumerate(names):
        shown, chances = charts.words(name, 24), [row[seat] for row in curve]
        hover = [f"{shown}: {charts.words(_percent(chance))}" for chance in chances]
        lines.append(charts.line(seat, name, moves, [chance / CERTAIN for chance in chances], hover))
    turns = charts.scatter(
        [swing.move for swing in swings],
        [swing.after / CERTAIN for swing in swings],
        "markers+text",
        text=[str(number) for number in range(1, len(swings) + 1)],
        textfont={"color": "var(--on-gold)", "size": 11, "weight": 700},
        marker={"color": "var(--gold)", "size": 18, "line": {"color": "var(--on-gold)", "width": 1}},
        cliponaxis=False,
    )
    x, y = charts.axis("Move", showgrid=False, range=[0, last]), charts.axis(tickformat=".0%", range=[-0.02, 1.02])
    figure = charts.chart([*lines, turns], x, y, 340, hovermode="x unified", shapes=[charts.rule("y", 1 / len(names))])
    address = game.get_absolute_url()
    places = ["move=0", *(f"step={id}" for id in facts.move_ids)]
    rows = [
        [plain(move, f"{address}?{places[move]}"), *(Entry(_percent(chance), [chance / CERTAIN]) for chance in row)]
        for move, row in zip(moves, curve, strict=True)
    ]
    columns = [heading("After move"), *map(Column, names)]
    note = LABEL if step == 1 else f"{LABEL} One move in {step} is shown; the download has them all."
    return Panel("chances", "Chance of winning", "chance", columns, rows, figure, note, "full")


def _turning_points(game: Game, names: Sequence[str], swings: Sequence[Swing]) -> Panel:
    named, rows = later_names(game), []
    for swing in swings:
        for move in narrate(*tables.stretch(game, swing.move - 1, swing.move), names, named):
            text, name = f"{_percent(swing.before)} → {_percent(swing.after)}", names[swing.seat]
            change = Entry(text, [swing.before / CERTAIN, swing.after / CERTAIN, name], note=name)
            words = move.sentence
            rows.append([Entry(f"Move {swing.move}", [swing.move, words], replay(game, move.id), words), change])
    columns = [Column("Move", "", ("", "in words"), number=False), Column("Chance", "", ("before", "after", "of"))]
    empty = "No move has changed anyone's chance by much."
    return Panel("turning-points", "Turning points", "turning_point", columns, rows, empty=empty, ranked=True)


def _rate(measure: Measure, figure: Figure) -> Entry:
    note = f"{value_of(measure, figure)} · {interval_of(measure, figure)}" if figure.sample else ""
    values = [figure.total, figure.sample, *figure_values(figure)[:3], None]
    return Entry(f"{figure.total:,} of {figure.sample:,}", values, note=note)


def _box_score(
    game: Game, names: Sequence[str], facts: GameFacts, tallies: Sequence[Tally], ratings: Sequence[tuple[float, float]]
) -> Panel:
    def count(value: int | None) -> Entry:
        return Entry("–" if value is None else f"{value:,}", [value, *[None] * 5])

    def counters(*named: tuple[str, str, str]) -> list[list[Entry]]:
        return [[plain(title), *(count(tally.of(kind)[field]) for tally in tallies)] for title, kind, field in named]

    rows = []
    if facts.result:
        rows.append([plain("Rank"), *(count(placed.rank) for placed in facts.result)])
        rows.append([plain("Winner's Circle"), *(count(placed.circle) for placed in facts.result)])
    if len(ratings) == len(names):
        changes = (
            Entry(
                signed(after - before), [round(after - before, 1), *[None] * 4, round(after, 1)], note=f"to {after:.0f}"
            )
            for before, after in ratings
        )
        rows.append([defined("Rating", "rating"), *changes])
    if not game.result_only:
        rows += counters(("Basestack slams", "base", "slams"), ("Battlestack slams", "slam", "slams"))
        for measure in (MEASURES[key] for key in RATES):
            entries = (_rate(measure, measure.of(tally)) for tally in tallies)
            rows.append([defined(measure.name, measure.key), *entries])
        rows += counters(("Boards bought", "purchase", "bought"), ("Grand Slammers used", "slammer", "used"))
    parts = ("", "of", "rate", "low", "high", "new rating")
    columns = [heading("Measure"), *(Column(name, "", parts) for name in names)]
    return Panel("box-score", "Box score", "box", columns, rows)
