"""The one way to change a season: check the caller, lock it, change it, and bring what follows up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import Http404

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.seasons import counting
from games.seasons.models import Fixture, FixtureSeat, Season
from games.seasons.schedule import Match, last_with_game, matches, played_on, rounds_of
from games.store.service.callers import Caller, require_open


def require(caller: Caller, league: League, role: Role = Role.ORGANISER) -> None:
    if caller.role < role:
        raise NotAllowed("role_needed", f"That needs the {role.word} role.")
    require_open(league)


@contextmanager
def changing(
    season: Season, caller: Caller, role: Role = Role.ORGANISER, *, even_ended: bool = False
) -> Iterator[None]:
    require(caller, season.league, role)
    with transaction.atomic():
        if not season.lock():
            raise Http404
        season.refresh_from_db(fields=[field.name for field in Season._meta.fields if not field.is_relation])
        if season.ended and not even_ended:
            raise Rejected("season_ended", "This season has ended. An organiser can reopen it.")
        yield
        advance(season)
        counting.count_season.enqueue([season.pk])


def advance(season: Season, corrected: bool = False) -> None:
    """Moves a knockout's winners on, or back, under the season's lock. A fixture with a game keeps its players."""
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


def confirm_absences(season: Season, through: int = 0) -> None:
    """A drop-out's walkovers can be undone until play goes on without them. From then on they are stored as absences.

    Call it under the season's lock, when a game starts or ends, or with the last round before a new Swiss draw.
    """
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
