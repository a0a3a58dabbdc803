"""Two players compared."""

from dataclasses import replace
from uuid import UUID

from analytics.pages.forms import Comparison
from analytics.pages.over_time import rating_history
from analytics.pages.panels import Links, Tile, rating_entry, share
from analytics.pages.showing import Dashboard, filtered
from analytics.pages.side_by_side import side_by_side
from analytics.reading import history, rivals, totals
from analytics.reading.measures import MEASURES
from analytics.reading.rivals import Meetings
from games.access.pages import LeagueRequest


@filtered("Compare", Comparison)
def compare(request: LeagueRequest, links: Links, player: UUID | None, other: UUID | None) -> Dashboard:
    scope, stats = links.scope, links.scope.stats
    one, two = stats.person(player), stats.person(other)
    if not one or not two or one == two:
        return Dashboard(
            "Compare",
            empty=("Choose two players", "See how they have done against each other, and where each is stronger."),
        )
    tallies = {who: totals.total(scope, who) for who in (one, two)}
    title = f"{stats.name(one)} v {stats.name(two)}"
    if not any(tally.games for tally in tallies.values()):
        return Dashboard(title)
    ratings, ahead = history.ratings_at_end(scope), MEASURES["ahead"]
    met = rivals.meetings(totals.total(replace(scope, opponent=two), one, "rivals")).get(two, Meetings())
    meetings = links.figure(ahead, met.figure, one, opponent=UUID(two))
    note = f"ahead in {meetings.text}, {meetings.note}" if met.pairs else "they have not met"
    forecast = share(scope.ladder.chance(one, two))._replace(note=f"for {stats.name(one)}")
    tiles = [
        *(Tile(stats.name(who), "rating", rating_entry(ratings[who], links.player(who).link)) for who in tallies),
        Tile("Ahead–level–behind", "ahead", meetings._replace(text=str(met), note=note)),
        Tile("Chance to finish ahead", "forecast", forecast),
    ]
    panels = [rating_history(links, list(tallies)), *side_by_side(links, "Side by side", tallies)]
    return Dashboard(title, tiles, panels)
