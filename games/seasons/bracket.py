"""Moves a knockout's winners on, and moves them back when a result is corrected."""

from games.seasons.board import Match, cards
from games.seasons.models import Season


def advance(season: Season) -> None:
    """The caller holds the season's lock. A fixture whose game has begun keeps its players."""
    if not season.is_knockout:
        return
    later = [match for card in cards(season) for match in card.matches if match.feeders]
    for match in later:
        if not match.game:
            _seat_winners(match)


def _seat_winners(match: Match) -> None:
    fixture = match.fixture
    due = {position: feeder.winner for position, feeder in enumerate(match.feeders) if feeder.winner}
    waiting = not all(feeder.settled for feeder in match.feeders)
    kept = [chair for chair in match.chairs if due.get(chair.position) == chair.entrant]
    if len(kept) == len(match.chairs) == len(due) and waiting == fixture.waiting:
        return
    for chair in match.chairs:
        if chair not in kept:
            # Losing a bye to a late entrant, or dropping out, is not a corrected result.
            if match.feeders[chair.position].fixture.game:
                fixture.displaced = chair.entrant
            chair.delete()
    for position in due.keys() - {chair.position for chair in kept}:
        kept.append(fixture.chairs.create(round=fixture.round, entrant=due[position], position=position))
    if fixture.displaced in due.values():
        fixture.displaced = None
    fixture.waiting = waiting
    fixture.save(update_fields=["waiting", "displaced"])
    match.reseat(sorted(kept, key=lambda chair: chair.position))
