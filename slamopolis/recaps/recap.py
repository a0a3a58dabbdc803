"""Writes a day's recap from its games as they now stand. Nothing is stored, so it follows every ruling."""

from datetime import date
from uuid import UUID

from django.db.models import Count
from django.http import Http404

from games.leagues.models import League
from games.leagues.readers import as_visitor
from games.seasons.models import Fixture, Round
from games.seasons.pairing.knockout import stage_name
from games.store.log.models import Game
from games.store.projector.reading import with_seats
from slamopolis.recaps import days, tables
from slamopolis.recaps.highlights import highlights
from slamopolis.recaps.shapes import Recap, RecapResult, RecapSeat

MOST_GAMES = 200


def recap_of(league: League, day: date) -> Recap | None:
    """With the names that the reader may see. None if no game was finished that day."""
    games = list(with_seats(days.games_on(league, day))[: MOST_GAMES + 1])
    if not games:
        return None
    rounds, scheduled = _rounds_of(games[:MOST_GAMES])
    results = {game.pk: result_of(game, rounds.get(game.pk, "")) for game in games[:MOST_GAMES]}
    seasons = tables.seasons_of(league, day, scheduled)
    played = {seat.player for result in results.values() for seat in result.seats}
    found = highlights(league, results, days.start_of(day, league))
    return Recap(
        day=day,
        league=league.name,
        simulated=league.simulated or any(game.simulated for game in games),
        results=list(results.values()),
        crowns=list(tables.crowns(seasons, day)),
        tables=list(tables.tables(seasons, day, played)),
        highlights=found.of_the_night,
        personal_bests=found.personal_bests,
        counting=found.counting,
        cut_short=len(games) > MOST_GAMES,
    )


def find_recap(league: League, day: date) -> Recap:
    if found := recap_of(league, day):
        return found
    raise Http404("No game was finished on that day.")


def recap_to_share(league: League, day: date) -> Recap:
    """With a visitor's names, whoever asks."""
    with as_visitor(league):
        return find_recap(league, day)


def result_of(game: Game, round: str = "") -> RecapResult:
    seats = [
        RecapSeat(seat.player.person.pk, seat.name, seat.position, seat.rank or 0, seat.circle)
        for seat in game.seats.all()
    ]
    seats.sort(key=lambda seat: seat.rank)
    ruled_on = game.ruled_through is not None
    return RecapResult(game.uuid, round, seats, game.result_only, game.disputed, ruled_on, game.agreed)


def _rounds_of(games: list[Game]) -> tuple[dict[int | None, str], set[UUID]]:
    """Each game's season and round in words, and those seasons."""
    fixtures = list(Fixture.objects.filter(game__in=games).select_related("round__season__playoff_of"))
    knockouts = {each.round.season_id for each in fixtures if each.round.season.is_knockout}
    lengths = dict(Round.objects.filter(season__in=knockouts).values_list("season").annotate(Count("pk")))
    names = {}
    for fixture in fixtures:
        season, stage = fixture.round.season, round_name(fixture.round, lengths.get(fixture.round.season_id, 0))
        stage = "Third place" if stage == "Final" and fixture.table > 1 else stage
        names[fixture.game_id] = season.name if season.is_casual else f"{season.whole.name}: {stage}"
    return names, {fixture.round.season_id for fixture in fixtures}


def round_name(round: Round, rounds: int) -> str:
    """`rounds` is how many its season has, which matters only in a knockout."""
    return stage_name(2 ** (rounds - round.number)) if round.season.is_knockout else f"Round {round.number}"
