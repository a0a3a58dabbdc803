"""A drop-out's walkovers can be undone until play goes on without them. From then on they are stored as absences."""

from games.seasons.models import Fixture, FixtureSeat, Season
from games.seasons.schedule import last_with_game, matches, played_on, rounds_of


def confirm_absences(season: Season, through: int = 0) -> None:
    """Call it under the season's lock, when a game starts or ends, or with the last round before a new Swiss draw."""
    missed = FixtureSeat.objects.filter(
        entrant__season=season, entrant__withdrawn=True, absent=False, fixture__game=None
    )
    missed = missed.filter(round__number__lte=through or last_with_game(season))
    if not missed.exists():
        return
    read = matches(season, Fixture.objects.filter(round__in=missed.values("round")))
    unfinished = {match.fixture.round_id for match in read if not match.settled}
    passed = {match.fixture for match in played_on(rounds_of(season))} if season.is_knockout else set()
    final = [match for match in read if match.fixture.round_id not in unfinished or match.fixture in passed]
    seats = [seat.pk for match in final for seat in match.seats if seat.entrant not in match.present]
    missed.filter(pk__in=seats).update(absent=True)
