"""What a day's games did to the seasons that count them: moves in the table, and a crown."""

from collections.abc import Iterator, Sequence
from datetime import date
from uuid import UUID

from django.db.models import Q

from games.leagues.models import League
from games.seasons.counting import MOST_COUNTED_ON_READ, Counting, Position, games_of, standings_over_time
from games.seasons.models import Fixture, Format, Season
from games.seasons.ranking import Place
from games.seasons.standings import standings
from games.store.log.models import Status
from slamopolis.recaps.days import end_of, start_of
from slamopolis.recaps.shapes import RecapCrown, RecapPlace, RecapTable

MOST_SEASONS = 3
TOP = 3
MOST_PLACES = 128

Table = Sequence[Place | Position]


def seasons_of(league: League, day: date, scheduled: set[UUID]) -> list[Season]:
    """Those with a fixture played on the day, then the open ones that still counted its games."""
    covering = Q(format=Format.OPEN, starts_on__lte=day) & ~Q(ends_on__lt=day)
    seasons = sorted(league.seasons.filter(Q(pk__in=scheduled) | covering), key=lambda season: not season.scheduled)
    return [season for season in seasons[:MOST_SEASONS] if season.scheduled or _counts_games_on(season, day)]


def _counts_games_on(season: Season, day: date) -> bool:
    return not (playoff := season.playoff) or not playoff.drawn_at or playoff.drawn_at > start_of(day, season.league)


def crowns(seasons: list[Season], day: date) -> Iterator[RecapCrown]:
    """A crown is told of on the day of the last game that led to it."""
    for season in seasons:
        if season.playoff or not season.over:
            continue
        last = (
            games_of(season).filter(status=Status.FINISHED).order_by("-played_at").values_list("played_at", flat=True)
        )
        if last[:1] and last[0] < end_of(day, season.league) and (kings := standings(season).kings):
            yield RecapCrown(season.whole.pk, season.whole.name, [king.name for king in kings])


def tables(seasons: list[Season], day: date, played: set[UUID]) -> Iterator[RecapTable]:
    for season in seasons:
        if not season.is_knockout and (found := _before_and_after(season, day)):
            before, after, since = found
            yield RecapTable(season.pk, season.name, _places(season.league, before, after, played), since)


def _before_and_after(season: Season, day: date) -> tuple[Table, Table, date | None] | None:
    """A season too large to count on a read has only the tables of its stored history, the latest among them."""
    rows = Fixture.objects.filter(round__season=season) if season.scheduled else games_of(season)
    if not rows.order_by()[MOST_COUNTED_ON_READ:].exists():
        start, end = (Counting(season, before=at(day, season.league)).count for at in (start_of, end_of))
        return start.places if start.games else [], end.places, None
    history = standings_over_time(season)
    earlier, that_day = [each for each in history if each.day < day], [each for each in history if each.day == day]
    if not that_day:
        return None
    return (
        (earlier[-1].positions, that_day[-1].positions, earlier[-1].day)
        if earlier
        else ([], that_day[-1].positions, None)
    )


def _places(league: League, before: Table, after: Table, played: set[UUID]) -> list[RecapPlace]:
    was = {each.player: each for each in before}

    def changed(now: Place | Position) -> bool:
        """A bye or a walkover gives points with no game."""
        old = was.get(now.player)
        return (old.rank, old.points) != (now.rank, now.points) if old else now.points > 0

    shown = [each for at, each in enumerate(after) if at < TOP or each.player in played or changed(each)][:MOST_PLACES]
    names = dict(league.players.filter(pk__in=[each.player for each in shown]).values_list("pk", "name"))
    places = []
    for each in shown:
        old = was.get(each.player)
        gained = round(each.points - (old.points if old else 0), 1)
        places.append(
            RecapPlace(each.player, names[each.player], each.rank, old.rank if old else None, each.points, gained)
        )
    return places
