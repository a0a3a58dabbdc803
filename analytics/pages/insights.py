"""Any measure by any dimension, the games behind a figure, and the definitions."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from analytics.facts.kinds import SPLITS
from analytics.pages.forms import Evidence, Question
from analytics.pages.panels import Links, Tile, sliced
from analytics.pages.showing import Dashboard, filtered
from analytics.pipeline.cells import EVERYONE
from analytics.reading import games, totals
from analytics.reading.figures import NO_FIGURE
from analytics.reading.insights import DIMENSIONS, MOST_MONTHS, insight
from analytics.reading.kaps import kap_records
from analytics.reading.measures import GLOSSARY, MEASURES
from games.access.pages import LeagueRequest, league_page

QUESTIONS = {
    "Are small stacks harder to flip?": ("battle_flip_rate", "stack"),
    "Who is hardest to attack?": ("attack_success", "opponent"),
    "Who wins the confrontations?": ("confrontations_won", "role"),
    "When is attacking best?": ("attack_gain", "phase"),
    "Is the slamming getting better?": ("flip_rate", "month"),
    "When does a Grand Slammer matter?": ("slammer_decisive", "role"),
}
WHOLE_GAMES = ("result", "pair", "played")  # kinds that belong to no one move


@filtered("Insights", Question)
def insights(request: LeagueRequest, links: Links, player: UUID | None, measure: str, by: str) -> Dashboard:
    scope, chosen = links.scope, MEASURES[measure]
    who = scope.books.person(player)
    slices = {each: insight(scope, each, chosen, by) for each in dict.fromkeys((who, EVERYONE))}
    title = f"{chosen.name} by {DIMENSIONS[by].lower()}"
    panel = sliced(links, "insight", title, chosen, DIMENSIONS[by], slices, upright=by in ("stack", "month"))
    panel.width = "full"
    panel.note = chosen.definition + {
        "month": f" The last {MOST_MONTHS} months at most.",
        "phase": f" {GLOSSARY['phase'].definition}",
    }.get(by, "")
    panel.table_open = True
    questions = {
        question: links.page("insights", player=player, measure=key, by=dimension)
        for question, (key, dimension) in QUESTIONS.items()
    }
    return Dashboard("Insights", panels=[panel], template="analytics/insights.html", extra={"questions": questions})


@filtered("Games", Evidence)
def games_behind(
    request: LeagueRequest, links: Links, player: UUID | None, measure: str, part: str, kap: str, before: UUID | None
) -> Dashboard:
    scope, chosen = links.scope, MEASURES[measure or "win_rate"]
    asked = games.asked_for(scope, chosen, player, part, kap)
    tally, about = totals.total(scope, asked.player, "kaps"), [links.whose(asked.player)]
    if chosen.kind != "kap":
        figure = chosen.of(tally, asked.part)
    elif record := kap_records(tally).get(kap):
        figure, about = record.figure(chosen.key), [*about, record.name]
    else:
        figure = NO_FIGURE
    if asked.part:
        about.append(f"{DIMENSIONS[asked.part[0]]}: {SPLITS[asked.part[0]][asked.part[1]]}")
    found = games.behind(scope, asked, before)
    listed = games.still_finished(found)
    rows = [
        {
            "game": listed[game],
            "total": sum(each.total for each in instances),
            "sample": sum(each.sample for each in instances),
            "moves": []
            if chosen.kind in WHOLE_GAMES
            else [(each, scope.books.name(each.player)) for each in instances],
        }
        for game, instances in found.games.items()
        if game in listed
    ]
    tiles = [Tile(chosen.name, chosen.key, links.figure(chosen, figure)._replace(link=""))] if figure.sample else []
    extra = {"rows": rows, "more": found.more, "measure": chosen, "searched": games.GAMES_SEARCHED}
    return Dashboard(
        f"Games behind: {chosen.name}", tiles, lead=" · ".join(about), template="analytics/behind.html", extra=extra
    )


@league_page()
def definitions(request: LeagueRequest) -> HttpResponse:
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name)
    return render(request, "analytics/definitions.html", {"glossary": terms})
