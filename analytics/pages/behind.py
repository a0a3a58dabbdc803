"""The games and moves behind a figure or, with no measure, behind a count of games."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from analytics.facts.tally import SPLITS
from analytics.pages.forms import Evidence
from analytics.pages.panels import Links, Tile
from analytics.pages.showing import Dashboard, filtered
from analytics.pages.wording import counted, sample_of
from analytics.reading import behind, totals
from analytics.reading.behind import Asked, Instance
from analytics.reading.figures import NO_FIGURE, Figure
from analytics.reading.insights import DIMENSIONS
from analytics.reading.kaps import kap_records
from analytics.reading.measures import MEASURES, Measure
from games.access.pages import LeagueRequest
from games.store.log.models import Game

WHOLE_GAMES = ("result", "pair", "played")  # kinds that belong to no one move


class Move(NamedTuple):
    id: str
    number: int
    player: str
    text: str
    scored: bool


class Row(NamedTuple):
    game: Game
    address: str
    text: str = ""
    moves: Sequence[Move] = ()


@filtered("Games", Evidence)
def games_behind(
    request: LeagueRequest,
    links: Links,
    player: UUID | None,
    measure: str,
    part: str,
    kap: str,
    streak: str,
    before: UUID | None,
) -> Dashboard:
    measure = "" if streak else measure
    asked = behind.asked_for(links.scope, MEASURES[measure or "win_rate"], player, part, kap)._replace(streak=streak)
    found = behind.behind(links.scope, asked, before)
    listed = behind.still_finished(found)
    rows = [
        _row(links, asked, listed[game], instances) if measure else Row(listed[game], listed[game].get_absolute_url())
        for game, instances in found.games.items()
        if game in listed
    ]
    extra = {"rows": rows, "more": found.more, "searched": behind.GAMES_SEARCHED}
    title = {"current": "Streak now", "longest": "Longest winning streak"}.get(streak, "Games")
    page = Dashboard(title, lead=links.whose(asked.player), template="analytics/behind.html", extra=extra)
    if measure:
        chosen, (figure, about) = asked.measure, _figure(links, asked)
        page.title, page.lead = f"Games behind: {chosen.name}", " · ".join(filter(None, (page.lead, about)))
        page.tiles = [Tile(chosen.name, chosen.key, links.figure(chosen, figure, asked.player)._replace(link=""))]
    return page


def _figure(links: Links, asked: Asked) -> tuple[Figure, str]:
    """With the Kap or the part that it is of."""
    if asked.measure.kind == "kap":
        record = kap_records(totals.total(links.scope, asked.player, "kaps")).get(asked.kap)
        return (record.figure(asked.measure.key), record.name) if record else (NO_FIGURE, "")
    about = f"{DIMENSIONS[asked.part[0]]}: {SPLITS[asked.part[0]][asked.part[1]]}" if asked.part else ""
    return asked.measure.of(totals.total(links.scope, asked.player), asked.part), about


def _row(links: Links, asked: Asked, game: Game, instances: Sequence[Instance]) -> Row:
    measure = asked.measure
    total, sample = sum(each.total for each in instances), sum(each.sample for each in instances)
    whole = sample_of(measure.for_player(asked.player), sample)
    text = f"{counted(total, 'Kap')} in {whole}" if measure.style == "mean" else f"{total:,} of {whole}"
    moves = [
        Move(each.move_id, each.move, links.whose(each.player), _share(measure, each), each.total > 0)
        for each in instances
        if measure.kind not in WHOLE_GAMES and (each.total or measure.key != "kap_played")
    ]
    return Row(game, game.get_absolute_url(), text.replace("-", "−"), moves)


def _share(measure: Measure, instance: Instance) -> str:
    total = str(instance.total).replace("-", "−")
    return total if measure.style == "mean" else f"{total} of {instance.sample}"
