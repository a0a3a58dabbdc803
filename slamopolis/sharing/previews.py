"""The title and picture that a chat shows for a link to a game or a season."""

from typing import Any, NamedTuple

from django.utils import timezone

from games.leagues.models import League
from games.seasons.models import Season
from games.seasons.standings import as_figure, listed, standings
from games.store.log.models import Game, Status
from games.store.projector.reading import with_seats
from slamopolis.recaps.days import in_words
from slamopolis.recaps.picture import MOST_PLACES, Entry, Picture, entries_of
from slamopolis.recaps.recap import result_of
from slamopolis.recaps.shapes import counted
from slamopolis.sharing.things import Thing


class Preview(NamedTuple):
    title: str
    description: str
    picture: Picture


def preview_of(thing: Thing[Any]) -> Preview:
    if isinstance(thing.subject, Game):
        return _of_game(thing.league, thing.subject)
    return _of_season(thing.subject, thing.title)


def _of_game(league: League, game: Game) -> Preview:
    entries = entries_of(result_of(with_seats(Game.objects.all()).get(pk=game.pk)))
    if game.status == Status.FINISHED:
        title = ", ".join(f"{entry.name} {entry.score}" for entry in entries)
    else:
        title = " v ".join(entry.name for entry in entries)
    facts = {
        Status(game.status).label: game.status != Status.FINISHED,
        "Result only" if game.result_only else counted(game.moves, "move"): True,
        "Disputed": game.disputed,
        "Simulated": game.simulated,
    }
    footnote = " · ".join(fact for fact, holds in facts.items() if holds)
    day = in_words(timezone.localdate(game.played_at) if 1 < game.played_at.year < 9999 else game.played_at.date())
    return Preview(title, f"{day} · {footnote}", Picture(league.name, day, footnote, entries))


def _of_season(season: Season, title: str) -> Preview:
    table = standings(season)
    kings, top = [row.name for row in table.kings], table.rows[:MOST_PLACES]
    leaders = table.kings or ([row for row in top if row.place.rank == 1] if table.has_results else [])
    entries = tuple(Entry(row.name, as_figure(row.place.points), row in leaders, str(row.place.rank)) for row in top)
    footnote = f"Points after {counted(table.count.games, 'game')}{' · Simulated' if season.league.simulated else ''}"
    lead = f"King of Kaps: {listed(kings)}" if kings else f"Top: {listed([row.name for row in leaders])}"
    description = f"{lead} · {footnote}" if leaders else "No results yet"
    return Preview(title, description, Picture(season.league.name, season.name, footnote, entries))
