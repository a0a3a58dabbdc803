"""Stores the rounds that `pairing` makes. A round robin and a knockout are drawn whole, a Swiss a round at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from uuid import UUID

from django.shortcuts import get_object_or_404

from games.engine.rejections import Rejected
from games.seasons.changing import changing
from games.seasons.counting import Counting
from games.seasons.models import FIRST_DAY, LAST_DAY, MAX_SWISS_ROUNDS, Entrant, Fixture, FixtureSeat, Round, Season
from games.seasons.pairing.knockout import first_round
from games.seasons.pairing.round_robin import round_robin
from games.seasons.pairing.swiss import swiss_round
from games.seasons.schedule import DrawnRound, entrants_of, find_round, last_begun, one_each
from games.seasons.storing import drawn_in, remove_rounds, store
from games.store.service.callers import Caller

Tables = Sequence[Sequence[Entrant]]


def draw(season: Season, caller: Caller, number: int = 1) -> None:
    """Makes the draw that begins with round `number`. If that is made already, as by a double click, it stands."""
    # A large Swiss round takes seconds to pair, and no game being scored should wait for that.
    field = _field(season)
    tables = _pair_swiss(season, field, number) if season.is_swiss else None
    with changing(season, caller):
        drawn = season.rounds.count()
        if not season.scheduled:
            raise Rejected("no_fixtures", "An open season has no fixtures: it counts every game between its dates.")
        if number <= drawn:
            return
        if number != drawn + 1 or (drawn and not season.is_swiss):
            raise Rejected("not_next_round", f"Round {number} is not the next to be drawn.")
        if len(field) < 2:
            raise Rejected("too_few_players", "A draw needs at least two players.")
        if field != _field(season) or season.is_swiss != bool(tables):
            raise Rejected("entries_changed", "The season changed during the draw. Draw again.")
        if tables:
            _store(season, [tables], after=drawn)
        else:
            draw_whole(season)


def draw_whole(season: Season) -> None:
    """Draws a knockout afresh, or a round robin from after the last round that has begun."""
    if season.is_knockout:
        field = _field(season)
        first = first_round(field) if len(field) > 1 else []
        later: list[Tables] = [[[]] * (len(first) >> step) for step in range(1, len(first).bit_length())]
        Fixture.objects.filter(round__season=season).delete()
        _store(season, [first, *later] if first else [], after=0)
        return
    gone = last_begun(season)
    # Once play has begun a drop-out stays in the draw, so that everyone they have not met gets the same walkover.
    entrants = _standing_for(season) if gone else {entrant.person.pk: entrant for entrant in _field(season)}
    stands_for = {each.pk: entrants.get(each.person.pk, each).pk for each in entrants_of(season)}
    settled = [map(stands_for.__getitem__, each.entrants) for each in drawn_in(season.rounds.filter(number__lte=gone))]
    plan = round_robin([entrant.pk for entrant in entrants.values()], season.legs, settled, gone)
    old = drawn_in(season.rounds.filter(number__gt=gone))
    if Counter(each.entrants for each in old) != Counter(frozenset(pair) for pairs in plan for pair in pairs):
        store(_rounds(season, gone + len(plan))[gone:], plan, old)


def _field(season: Season) -> list[Entrant]:
    return one_each(entrant for entrant in entrants_of(season) if not entrant.withdrawn)


def _standing_for(season: Season) -> dict[UUID, Entrant]:
    return {entrant.person.pk: entrant for entrant in [*one_each(entrants_of(season)), *_field(season)]}


def _pair_swiss(season: Season, field: list[Entrant], number: int) -> Tables | None:
    counting = Counting(season)
    rounds, most = counting.rounds, season.swiss_rounds or MAX_SWISS_ROUNDS
    if number != len(rounds) + 1 or len(field) < 2:
        return None
    if number > most:
        raise Rejected("no_more_rounds", f"All {most} rounds of this season are drawn.")
    if rounds and not rounds[-1].complete:
        raise Rejected("round_unfinished", f"Round {len(rounds)} needs a result or an absence at every table first.")
    entrants = {entrant.person.pk: entrant for entrant in field}
    points = {place.player: place.points for place in counting.count.places if place.player in entrants}
    tables = swiss_round(points, [list(_sat_together(round)) for round in rounds], season.table_size, number == most)
    return [[entrants[person] for person in table] for table in tables]


def _sat_together(round: DrawnRound) -> Iterable[list[UUID]]:
    """Those of a walkover have not met, and its winner has had a round off."""
    for match in round.matches:
        people = [finish.player for finish in match.finishes] if match.game else [e.person.pk for e in match.present]
        yield list(set(people))


def _store(season: Season, plan: Sequence[Tables], after: int) -> None:
    ids = [[[entrant.pk for entrant in table] for table in tables] for tables in plan]
    store(_rounds(season, after + len(plan))[after:], ids)


def _rounds(season: Season, total: int) -> list[Round]:
    """Those that are there already keep their dates."""
    remove_rounds(season.rounds.filter(number__gt=total))
    rounds = list(season.rounds.all())
    while len(rounds) < total:
        rounds.append(season.rounds.create(number=len(rounds) + 1, night=_next_night(season, rounds)))
    if rounds:
        stretch_to(season, rounds[-1].night)
    return rounds


def _next_night(season: Season, rounds: list[Round]) -> date:
    if not rounds:
        return season.starts_on
    last = rounds[-1].night
    full = sum(each.night == last for each in rounds) >= season.rounds_per_night
    return min(last + timedelta(season.days_between_nights), LAST_DAY) if full else last


def stretch_to(season: Season, night: date) -> None:
    """A season's dates cover its nights, since statistics go by the dates."""
    season.starts_on = min(season.starts_on, night)
    season.ends_on = season.ends_on and max(season.ends_on, night)
    season.save(update_fields=["starts_on", "ends_on"])


def take_back(season: Season, caller: Caller, number: int) -> None:
    """Removes round `number` and all after it. Only a Swiss can lose part of its draw."""
    with changing(season, caller):
        get_object_or_404(season.rounds, number=number)
        if number > 1 and not season.is_swiss:
            raise Rejected("whole_draw", "This format is drawn whole, so it can only be taken back from round 1.")
        if last_begun(season) >= number:
            raise Rejected("play_begun", "A game has been started, so the draw stands. Take it off its fixture first.")
        remove_rounds(season.rounds.filter(number__gte=number))


def move_night(season: Season, caller: Caller, number: int, night: date, later_too: bool = False) -> None:
    with changing(season, caller):
        first = get_object_or_404(season.rounds, number=number)
        shift = night.toordinal() - first.night.toordinal()
        for each in season.rounds.filter(number__gte=number) if later_too else [first]:
            if not FIRST_DAY.toordinal() <= each.night.toordinal() + shift <= LAST_DAY.toordinal():
                raise Rejected("bad_date", f"A match night must be from {FIRST_DAY.year} to {LAST_DAY.year}.")
            each.night += timedelta(shift)
            each.save(update_fields=["night"])
            stretch_to(season, each.night)


def swap(season: Season, caller: Caller, number: int, one: UUID, other: UUID) -> None:
    """Has two players change places, where the organiser knows better than the draw."""
    with changing(season, caller):
        if not may_swap(season, number):
            raise Rejected("fixed_draw", "Players can change places only in a Swiss round or a knockout’s first round.")
        free = [match for match in find_round(season, number).matches if not match.game]
        seats = {seat.entrant.person.pk: seat for match in free for seat in match.seats}
        if one == other or not {one, other} <= seats.keys():
            raise Rejected("cannot_swap", "Choose two players of this round whose games have not been started.")
        first, second = seats[one], seats[other]
        first.fixture_id, second.fixture_id = second.fixture_id, first.fixture_id
        first.position, second.position = second.position, first.position
        FixtureSeat.objects.bulk_update([first, second], ["fixture", "position"])


def may_swap(season: Season, number: int) -> bool:
    return season.is_swiss or (season.is_knockout and number == 1)
