"""Calling a round to its tables for those who are here, and what a latecomer or an early leaver changes in it.

Only the called round is touched, so nobody loses more than the game that they miss. Players are unmerged ids.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count, filterfalse
from uuid import UUID

from django.db.models import Q

from games.engine.rejections import Rejected
from games.seasons import drawing
from games.seasons.changing import changing
from games.seasons.models import Entrant, Fixture, FixtureSeat, Presence, Season
from games.seasons.pairing.swiss import casual_pairs
from games.seasons.schedule import Match, State, find_round, matches, still_in
from games.store.service.callers import Caller

_AWAY = (Presence.AWAY, Presence.LEFT_LAST)
_LATE = (Presence.LATE, Presence.JOINED)


def called(season: Season, *only: Q) -> list[Match]:
    """The called round's fixtures or, on a casual night, all of them."""
    return matches(season, Fixture.objects.filter(*only, round__season=season, round__called=True))


def call(season: Season, caller: Caller, number: int, here: Collection[UUID], reported: Collection[UUID] = ()) -> None:
    """Whoever is not here is absent from their fixture, unless it is among the `reported`, which have been played."""
    with changing(season, caller):
        round = find_round(season, number)
        release(season)
        season.rounds.filter(number=number).update(called=True)
        drawing.stretch_to(season, season.today)
        to_play = [each for each in round.matches if each.state == State.READY and each.fixture.pk not in reported]
        away = [seat for each in to_play for seat in each.seats if _expected(seat) and _person(seat) not in here]
        _mark(away)
        _note_if_last(season, away)


def release(season: Season) -> None:
    """The called round's absences stand. The caller holds the season's lock."""
    FixtureSeat.objects.filter(round__season=season, round__called=True).update(presence="")
    Fixture.objects.filter(round__season=season, round__called=True).update(called_to=None)
    season.rounds.update(called=False)


def take_back(season: Season, caller: Caller) -> None:
    """Undoes `call`. A Swiss round loses its draw too, and a casual night its last pairings."""
    with changing(season, caller):
        if not (last := season.rounds.filter(called=True).last()):
            return
        if find_round(season, last.number).begun:
            raise Rejected("play_begun", "A game has been started, so the round stands.")
        if not season.drawn_whole and last == season.rounds.last():
            drawing.remove_rounds(season.rounds.filter(pk=last.pk))
        else:
            last.seats.filter(presence__in=_AWAY).update(absent=False)
            release(season)


def free(tables: Sequence[Match], here: Collection[UUID]) -> set[UUID]:
    return set(here) - {each.person.pk for match in tables if not match.settled for each in match.present}


def meetings(tables: Sequence[Match]) -> Counter[frozenset[UUID]]:
    return Counter(frozenset(match.people) for match in tables if match.game)


def pair_casually(season: Season, caller: Caller, here: Collection[UUID], again: bool = False) -> None:
    """Pairs those who are free and have not met. With `again`, they may have."""
    with changing(season, caller):
        tables = called(season)
        waiting = free(tables, here)
        field = {each.person.pk: each.pk for each in still_in(season) if each.person.pk in waiting}
        if not (pairs := casual_pairs(list(field), meetings(tables), again)):
            raise Rejected("nobody_to_pair", "No two players who are free have still to meet.")
        round = season.rounds.create(number=season.rounds.count() + 1, night=season.today, called=True)
        drawing.stretch_to(season, round.night)
        drawing.store([round], [[[field[one] for one in pair] for pair in pairs]])


def depart(season: Season, player: UUID, reported: Collection[UUID] = ()) -> None:
    """A game that is begun or reported stands, and so does a bye. The caller holds the season's lock."""
    tables = called(season)
    match, seats = _seats_of(tables, player)
    seats = [seat for seat in seats if _expected(seat)]
    if not match or not seats or match.game or match.fixture.pk in reported:
        return
    if match.state != State.READY and seats[0].presence != Presence.ALONE:
        return
    if seats[0].presence in _LATE:
        _part_latecomers(match, seats[0])
    else:
        _mark(seats)
    if match.state == State.READY:
        _note_if_last(season, seats)


def _note_if_last(season: Season, seats: list[FixtureSeat]) -> None:
    if _over(called(season)):
        FixtureSeat.objects.filter(pk__in=[seat.pk for seat in seats]).update(presence=Presence.LEFT_LAST)


def arrive(season: Season, player: UUID, here: Collection[UUID]) -> None:
    """Undoes `depart`, and gives a latecomer a game if the round has one left. The caller holds the season's lock."""
    tables = called(season)
    match, seats = _seats_of(tables, player)
    away = [seat for seat in seats if seat.presence and seat.absent]
    if not tables or (match and (match.game or not away)):
        return
    if _over(tables) and not season.is_casual and not any(seat.presence == Presence.LEFT_LAST for seat in away):
        return
    if season.is_swiss and (not match or len(match.seats) == 1):
        _pair_latecomer(season, tables, player, here)
    elif match:
        elsewhere = [each for each in tables if each is not match]
        if {each.person.pk for each in match.present} <= free(elsewhere, here):
            back = match.fixture.seats.filter(pk__in=[seat.pk for seat in away])
            back.update(absent=False, presence="" if match.present else Presence.ALONE)


def _pair_latecomer(season: Season, tables: list[Match], player: UUID, here: Collection[UUID]) -> None:
    """With whoever has the bye, or else another latecomer, but never with someone whom they have played."""
    entrants = {each.person.pk: each for each in still_in(season) if each.person.pk in here}
    if player not in entrants:
        return
    theirs = Fixture.objects.filter(round__season=season, seats__entrant=entrants[player], game__isnull=False)
    met = {player}.union(*(match.people for match in matches(season, theirs) if match.game))
    alone = [match for match in tables if len(match.seats) == 1 and not match.game]
    byes = {_person(match.seats[0]): match for match in alone if match.state == State.BYE}
    alone.sort(key=lambda match: match.seats[0].presence not in _LATE)  # first, one whose opponent has left
    missing = {_person(match.seats[0]): match for match in alone if match.seats[0].presence and match.seats[0].absent}
    seated = {person for match in tables for person in match.people}
    waiting = [*byes, *missing, *(person for person in entrants if person not in seated)]
    if not (other := next((person for person in waiting if person in entrants and person not in met), None)):
        return
    table = byes.get(other) or missing.get(other)
    fixture = table.fixture if table else _new_fixture(tables[0].fixture)
    if other not in byes:
        _seat_late(fixture, entrants[other], 0)
    _seat_late(fixture, entrants[player], 0 if table and other in byes and table.seats[0].position else 1)
    if player in missing:
        missing[player].fixture.delete()


def _seat_late(fixture: Fixture, entrant: Entrant, position: int) -> None:
    place = {"fixture": fixture, "position": position, "absent": False}
    fixture.round.seats.update_or_create(
        entrant=entrant,
        defaults=place | {"presence": Presence.LATE},
        create_defaults=place | {"presence": Presence.JOINED},
    )


def _part_latecomers(match: Match, leaving: FixtureSeat) -> None:
    """Undoes `_pair_latecomer`, so that coming and going wins nobody a walkover."""
    late = [seat for seat in match.seats if seat.presence in _LATE]
    for seat in late:
        if seat.presence == Presence.JOINED:
            match.fixture.seats.filter(pk=seat.pk).delete()
        else:
            presence = Presence.AWAY if seat == leaving else Presence.LATE
            alone = {"fixture": _new_fixture(match.fixture), "position": 0}
            match.fixture.seats.filter(pk=seat.pk).update(absent=True, presence=presence, **alone)
    if len(late) == len(match.seats):
        match.fixture.delete()


def _new_fixture(beside: Fixture) -> Fixture:
    taken = set(beside.round.fixtures.values_list("table", flat=True))
    return beside.round.fixtures.create(table=next(filterfalse(taken.__contains__, count(1))))


def _seats_of(tables: list[Match], player: UUID) -> tuple[Match | None, list[FixtureSeat]]:
    """At their latest fixture. After a merge they may have two."""
    match = next((each for each in reversed(tables) if player in each.people), None)
    return match, [seat for seat in match.seats if _person(seat) == player] if match else []


def _over(tables: list[Match]) -> bool:
    return all(match.settled for match in tables)


def _person(seat: FixtureSeat) -> UUID:
    return seat.entrant.person.pk


def _expected(seat: FixtureSeat) -> bool:
    return not seat.absent and not seat.entrant.withdrawn


def _mark(seats: list[FixtureSeat]) -> None:
    FixtureSeat.objects.filter(pk__in=[seat.pk for seat in seats]).update(absent=True, presence=Presence.AWAY)
