"""Looking into a figure: any measure by any dimension, and the games and moves behind it."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from analytics.facts.tally import SPLITS
from analytics.pages.dashboard import Dashboard, Drilldown, Insight, filtered
from analytics.pages.panels import Entry, Links, Tile, replay, sliced
from analytics.pages.wording import counted, sample_of
from analytics.pipeline.rollups import EVERYONE
from analytics.reading import totals
from analytics.reading.games import GAMES_SEARCHED, Instance, Selection, drilldown
from analytics.reading.insights import DIMENSIONS, MOST_MONTHS, insight, part_named
from analytics.reading.kaps import kap_records
from analytics.reading.measures import GLOSSARY, MEASURES, NO_FIGURE, Figure
from games.store.log.models import Game

QUESTIONS = {
    "Are small stacks harder to flip?": ("battle_flip_rate", "stack"),
    "Who is hardest to attack?": ("attack_success", "opponent"),
    "Who wins the confrontations?": ("confrontations_won", "role"),
    "When is attacking best?": ("attack_gain", "phase"),
    "Is the slamming getting better?": ("flip_rate", "month"),
    "When does a Grand Slammer matter?": ("slammer_decisive", "role"),
}


@filtered("Explore", Insight)
def insights(links: Links, player: UUID | None, measure: str, by: str) -> Dashboard:
    scope, chosen = links.scope, MEASURES[measure]
    who = scope.stats.person(player)
    many = by == "opponent" and not scope.opponent
    opponents, left_out = totals.regulars(scope, links.most if many else None, against=who)
    slices = {each: insight(scope, each, chosen, by, opponents) for each in dict.fromkeys((who, EVERYONE))}
    title = f"{chosen.name} by {DIMENSIONS[by].lower()}"
    panel = sliced(links, "insight", title, chosen, DIMENSIONS[by], slices, upright=by in ("stack", "month"))
    panel.width, panel.left_out = "full", left_out
    panel.note = chosen.definition + {
        "month": f" The last {MOST_MONTHS} months at most.",
        "phase": f" {GLOSSARY['phase'].definition}",
    }.get(by, "")
    panel.table_open = True
    questions = {
        question: links.page("insights", player=player, measure=key, by=dimension)
        for question, (key, dimension) in QUESTIONS.items()
    }
    return Dashboard("Explore", panels=[panel], template="analytics/insights.html", extra={"questions": questions})


WHOLE_GAMES = ("result", "pair", "played")  # kinds that belong to no one move


class Row(NamedTuple):
    game: Game
    text: str = ""
    moves: Sequence[Entry] = ()


@filtered("Games", Drilldown)
def games(
    links: Links, player: UUID | None, measure: str, part: str, kap: str, streak: str, before: UUID | None
) -> Dashboard:
    chosen, summed = MEASURES[measure or "win_rate"], measure and not streak
    wanted = Selection(chosen, links.scope.stats.person(player), part_named(chosen, part), kap, streak)
    found, more = drilldown(links.scope, wanted, before)
    rows = [_row(links, wanted, game, instances) if summed else Row(game) for game, instances in found.items()]
    extra = {"rows": rows, "more": more, "searched": GAMES_SEARCHED}
    title = {"current": "Streak now", "longest": "Longest winning streak"}.get(streak, "Games")
    page = Dashboard(title, lead=links.whose(wanted.player), template="analytics/drilldown.html", extra=extra)
    if summed:
        figure, about = _figure(links, wanted)
        page.title, page.lead = f"Games behind: {chosen.name}", " · ".join(filter(None, (page.lead, about)))
        page.tiles = [Tile(chosen.name, chosen.key, links.figure(chosen, figure, wanted.player)._replace(link=""))]
    return page


def _figure(links: Links, wanted: Selection) -> tuple[Figure, str]:
    """With the Kap or the part that it is of."""
    if wanted.measure.kind == "kap":
        record = kap_records(totals.total(links.scope, wanted.player, "kaps")).get(wanted.kap)
        return (record.figure(wanted.measure.key), record.name) if record else (NO_FIGURE, "")
    about = f"{DIMENSIONS[wanted.part[0]]}: {SPLITS[wanted.part[0]][wanted.part[1]]}" if wanted.part else ""
    return wanted.measure.of(totals.total(links.scope, wanted.player), wanted.part), about


def _row(links: Links, wanted: Selection, game: Game, instances: Sequence[Instance]) -> Row:
    measure = wanted.measure
    total, sample = sum(each.total for each in instances), sum(each.sample for each in instances)
    whole = sample_of(measure.for_player(wanted.player), sample)
    text = f"{counted(total, 'Kap')} in {whole}" if measure.style == "mean" else f"{total:,} of {whole}"
    moves = []
    for move, move_id, player, hits, tries in () if measure.kind in WHOLE_GAMES else instances:
        if hits or measure.sample != "played":  # no move stands for a Kap that was never flipped
            adds = str(hits).replace("-", "−") if measure.style == "mean" else f"{hits} of {tries}"
            moves.append(Entry(f"Move {move}: {adds}", [hits], replay(game, move_id), links.whose(player)))
    return Row(game, text.replace("-", "−"), moves)
