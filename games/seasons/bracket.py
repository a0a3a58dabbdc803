"""Moves a knockout's winners on, and moves them back when a result is corrected."""

from games.seasons.models import Season
from games.seasons.schedule import Match, rounds_of


def advance(season: Season, corrected: bool = False) -> None:
    """The caller holds the season's lock. A fixture whose game has begun keeps its players."""
    if not season.is_knockout:
        return
    later = [match for round in rounds_of(season) for match in round.matches if match.feeders]
    for match in later:
        if not match.game:
            _seat_winners(match, corrected)


def _seat_winners(match: Match, corrected: bool) -> None:
    fixture = match.fixture
    due = {position: feeder.winner for position, feeder in enumerate(match.feeders) if feeder.winner}
    waiting = not all(feeder.settled for feeder in match.feeders)
    kept = [seat for seat in match.seats if due.get(seat.position) == seat.entrant]
    if len(kept) == len(match.seats) == len(due) and waiting == fixture.waiting:
        return
    for seat in match.seats:
        if seat not in kept:
            # Losing a bye to a late entrant, or dropping out, is not a corrected result.
            if corrected and match.feeders[seat.position].fixture.game:
                fixture.displaced = seat.entrant
            fixture.seats.filter(pk=seat.pk).update(vacated=True)
    for position in due.keys() - {seat.position for seat in kept}:
        place = {"fixture": fixture, "position": position, "vacated": False}
        kept.append(fixture.round.seats.update_or_create(entrant=due[position], defaults=place)[0])
    fixture.waiting = waiting
    fixture.save(update_fields=["waiting", "displaced"])
    match.reseat(sorted(kept, key=lambda seat: seat.position))
