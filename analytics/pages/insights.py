"""Any measure by any dimension."""

from uuid import UUID

from analytics.pages.dashboard import Dashboard, filtered
from analytics.pages.forms import Insight
from analytics.pages.panels import Links, sliced
from analytics.pipeline.rollups import EVERYONE
from analytics.reading.insights import DIMENSIONS, MOST_MONTHS, insight
from analytics.reading.measures import GLOSSARY, MEASURES

QUESTIONS = {
    "Are small stacks harder to flip?": ("battle_flip_rate", "stack"),
    "Who is hardest to attack?": ("attack_success", "opponent"),
    "Who wins the confrontations?": ("confrontations_won", "role"),
    "When is attacking best?": ("attack_gain", "phase"),
    "Is the slamming getting better?": ("flip_rate", "month"),
    "When does a Grand Slammer matter?": ("slammer_decisive", "role"),
}


@filtered("Insights", Insight)
def insights(links: Links, player: UUID | None, measure: str, by: str) -> Dashboard:
    scope, chosen = links.scope, MEASURES[measure]
    who = scope.stats.person(player)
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
