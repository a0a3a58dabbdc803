"""Who is here. Checking in and leaving undo each other, and reach only the round being played."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import Player
from games.leagues.roles import Role
from games.leagues.roster import Roster
from games.nights.hall import changing_night
from games.nights.models import Attendance, Night
from games.nights.reports import reporting
from games.seasons import calling, entries
from games.seasons.models import Season
from games.seasons.schedule import Match, still_in
from games.store.service.callers import Caller


def by_person(night: Night) -> dict[UUID, Attendance]:
    """Of players who have been merged, the latest word stands."""
    rows = night.attendances.select_related("player__merged_into").order_by("at")
    return {row.player.person.pk: row for row in rows if not row.player.person.erased}


def here(night: Night) -> set[UUID]:
    return {person for person, row in by_person(night).items() if row.here}


def of(night: Night, player: Player) -> Attendance | None:
    return night.attendances.filter(_rows_of(player.person)).order_by("at").last()


def _rows_of(person: Player) -> Q:
    return Q(player=person) | Q(player__merged_into=person)


def takes_all_comers(season: Season) -> bool:
    """Whoever is here is entered at the draw. Otherwise only an organiser adds to the season's players."""
    return season.is_casual or not season.entrants.exists()


def is_left_out(night: Night, person: Player) -> bool:
    """The draw passes them over until an organiser adds them to the season."""
    season = night.season
    if takes_all_comers(season) or season.playoff_of_id or season.ended:
        return False
    return not season.entrants.filter(_rows_of(person), withdrawn=False).exists()


def check_in(night: Night, caller: Caller, player: Player) -> None:
    _record(night, caller, player.person, True)


def leave(night: Night, caller: Caller, player: Player) -> None:
    _record(night, caller, player.person, False)


def _record(night: Night, caller: Caller, person: Player, is_here: bool) -> None:
    if caller.player != person.pk and not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can check another player in or out.")
    if person.erased:
        raise Rejected("player_erased", f"{person} has been erased, so cannot check in.")
    with changing_night(night, caller, Role.VISITOR):
        was = of(night, person)
        if is_here == bool(was and was.here):
            return
        night.attendances.filter(_rows_of(person)).delete()
        night.attendances.create(player=person, here=is_here, by_pass=caller.by_pass)
        if night.season.ended:
            return
        if is_here:
            calling.arrive(night.season, person.pk, here(night))
        else:
            calling.depart(night.season, person.pk, reported(calling.called(night.season)))


def reported(tables: list[Match]) -> set[UUID]:
    """The fixtures that a player has sent a score for. They have been played, whoever has gone home since."""
    return {fixture for fixture, table in reporting.states(tables).items() if table.reports}


@transaction.atomic
def add(night: Night, caller: Caller, name: str) -> Player:
    """Checks someone in by name, and makes them a player of the league and of the season if they are not one."""
    season = night.season
    with changing_night(night, caller):
        roster = Roster(night.league)
        person = roster.player(name)
        roster.save()
        if not (takes_all_comers(season) or season.playoff_of_id or season.ended):
            _enter(night, caller, person)
        check_in(night, caller, person)
    return person


def _enter(night: Night, caller: Caller, person: Player) -> None:
    season = night.season
    if person in [each.person for each in still_in(season)]:
        return
    entries.enter(season, caller, [person.name])
    entries.reinstate(season, caller, person.pk)
    calling.arrive(season, person.pk, here(night) | {person.pk})
