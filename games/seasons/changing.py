"""The one way to change a season: check the caller, lock it, change it, and bring what follows up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction
from django.dispatch import Signal
from django.http import Http404

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.seasons import counting
from games.seasons.models import Entrant, Season
from games.seasons.schedule import Match, rounds_of
from games.store.service.callers import Caller, require_open

# Sent with `season`, under its lock, when anything about its fixtures may have changed.
season_changed = Signal()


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
        season_changed.send(Season, season=season)
        counting.count_season.enqueue([season.pk])


def advance(season: Season, corrected: bool = False) -> None:
    """Moves a knockout's winners on, or back, under the season's lock. A fixture with a game keeps its players."""
    if not season.is_knockout:
        return
    later = [match for round in rounds_of(season) for match in round.matches if match.feeders]
    for match in later:
        if match.final:
            # The final comes first: it takes its players even from a game for third place, which then lapses.
            finalists = [seat.entrant for seat in match.final.seats]
            match.reseat([seat for seat in match.seats if seat.entrant not in finalists])
        if not match.game:
            _seat_winners(match, corrected)


def _seat_winners(match: Match, corrected: bool) -> None:
    fixture = match.fixture
    due = {position: entrant for position in range(len(match.feeders)) if (entrant := match.due(position))}
    waiting = not all(feeder.settled for feeder in match.feeders)
    if restored := _players_of_restored_game(match):
        due, waiting, corrected, fixture.displaced = restored, False, False, None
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


def _players_of_restored_game(match: Match) -> dict[int, Entrant]:
    """A game that counts again, as when its voiding is overturned, gets back the seats that its players had lost."""
    if not match.fixture.game:
        return {}
    players = {finish.player for finish in match.finishes}
    seats = [seat for seat in match.fixture.seats.all() if seat.entrant.person.pk in players]
    by_position = {seat.position: seat.entrant for seat in seats}
    return by_position if len(by_position) == 2 and replace(match, seats=seats).game else {}


def note_play(season: Season) -> None:
    """Call it when a game starts or ends, or a Swiss round is drawn."""
    season.entrants.filter(withdrawn=True).update(missed_play=True)
