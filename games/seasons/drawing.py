"""Stores the rounds that `pairing` makes. A round robin and a knockout are drawn whole, a Swiss a round at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from itertools import count, filterfalse
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.shortcuts import get_object_or_404

from games.engine.rejections import Rejected
from games.seasons.changing import changing, note_play
from games.seasons.counting import Counting, count_season
from games.seasons.models import (
    FIRST_DAY,
    LAST_DAY,
    MAX_SWISS_ROUNDS,
    Entrant,
    Fixture,
    FixtureSeat,
    Presence,
    Round,
    Season,
)
from games.seasons.pairing.knockout import first_round
from games.seasons.pairing.round_robin import round_robin
from games.seasons.pairing.swiss import swiss_round
from games.seasons.schedule import DrawnRound, entrants_of, find_round, in_the_draw, last_with_game, matches, still_in
from games.store.service.callers import Caller

FEWEST_FOR_THIRD = 4  # players, or a semi-final would have no loser
Tables = Sequence[Sequence[Entrant]]
# The largest round robin has 16,256 fixtures. Making a model of each would hold SQLite's write lock for seconds.
_FIXTURE = 'INSERT INTO seasons_fixture (id, round_id, "table", waiting) VALUES (%s, %s, %s, %s)'
_SEAT = """INSERT INTO seasons_fixtureseat (fixture_id, round_id, entrant_id, position, absent)
    VALUES (%s, %s, %s, %s, FALSE)"""


def draw(season: Season, caller: Caller, number: int = 1, away: Collection[UUID] = ()) -> None:
    """Makes the draw that begins with round `number`. If that is made already, as by a double click, it stands.

    In a Swiss, the players who are `away` miss the round, and nobody is drawn against them.
    """
    # A large Swiss round takes seconds to pair, and no game being scored should wait for that.
    field = still_in(season)
    if any(entrant.person.erased for entrant in field):
        raise Rejected("player_erased", "An erased player is still entered. Take them out on the Players page first.")
    playing = [each for each in field if not season.is_swiss or each.person.pk not in away]
    tables = _pair_swiss(season, playing, number) if season.is_swiss else None
    with changing(season, caller):
        drawn = season.rounds.count()
        if not season.scheduled:
            raise Rejected("no_fixtures", "An open season has no draw: it counts every game between its dates.")
        if season.is_casual:
            raise Rejected("no_draw", "A casual night has no draw: its players are paired from Tonight.")
        if number <= drawn:
            return
        refuse_after_playoff(season)
        if number != drawn + 1 or (drawn and not season.is_swiss):
            raise Rejected("not_next_round", f"Round {number} is not the next to be drawn.")
        if len(playing) < 2:
            raise Rejected("too_few_players", "A draw needs at least two players.")
        if field != still_in(season) or season.is_swiss != bool(tables):
            raise Rejected("entries_changed", "The season changed during the draw. Draw again.")
        if tables:
            note_play(season)
            round, missing = _rounds(season, number)[-1], [each for each in field if each not in playing]
            store([round], [[[each.pk for each in table] for table in [*tables, *([one] for one in missing)]]])
            round.seats.filter(entrant__in=missing).update(absent=True, presence=Presence.AWAY)
        else:
            draw_whole(season)


def refuse_after_playoff(season: Season) -> None:
    if season.playoff:
        raise Rejected("playoff_drawn", "The playoff has been drawn. Take it back first.")


def draw_whole(season: Season, gone: int = 0) -> None:
    """Draws a knockout afresh, or a round robin from after round `gone`."""
    plan = _plan(season, gone)
    if season.is_knockout:
        Fixture.objects.filter(round__season=season).delete()
    old = drawn_in(season.rounds.filter(number__gt=gone))
    if Counter(frozenset(each.entrants) for each in old) != Counter(frozenset(t) for tables in plan for t in tables):
        store(_rounds(season, gone + len(plan))[gone:], plan, old)


def _plan(season: Season, gone: int = 0) -> Sequence[Sequence[Sequence[int]]]:
    # Once play has begun a drop-out stays in the draw, so that everyone they have not met gets the same walkover.
    entrants = {each.person.pk: each.pk for each in (in_the_draw(season) if gone else still_in(season))}
    if season.is_knockout:
        first = first_round(list(entrants.values()))
        later = [len(first) >> step for step in range(1, len(first).bit_length())]
        if season.third_place and len(entrants) >= FEWEST_FOR_THIRD:
            later[-1] += 1
        return [first, *([[]] * tables for tables in later)]
    stands_for = {each.pk: entrants.get(each.person.pk, each.pk) for each in entrants_of(season)}
    settled = [[stands_for[one] for one in each.entrants] for each in drawn_in(season.rounds.filter(number__lte=gone))]
    return round_robin(list(entrants.values()), season.legs, settled, gone)


def can_be_made_again(season: Season) -> bool:
    """Whether drawing again would lose nothing: no game, no absence and no change by hand."""
    if not season.drawn_whole or last_with_game(season):
        return False
    if season.rounds.filter(Q(called=True) | Q(seats__absent=True)).exists():
        return False
    # A knockout's later rounds follow from its first.
    plan = _plan(season)[: 1 if season.is_knockout else None]
    drawn = {(each.round, frozenset(each.entrants)) for each in drawn_in(season.rounds.filter(number__lte=len(plan)))}
    return drawn == {(number, frozenset(table)) for number, tables in enumerate(plan, 1) for table in tables}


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
    # An open season's dates choose its games, so its playoff leaves them alone.
    if season.playoff_of and season.playoff_of.scheduled:
        season.playoff_of.refresh_from_db(fields=["starts_on", "ends_on"])
        stretch_to(season.playoff_of, night)


def take_back(season: Season, caller: Caller, number: int) -> None:
    """Removes round `number` and all after it. Only a Swiss can lose part of its draw. A playoff goes with its draw."""
    with changing(season, caller):
        refuse_after_playoff(season)
        get_object_or_404(season.rounds, number=number)
        if number > 1 and not season.is_swiss:
            raise Rejected("whole_draw", "This format is drawn whole, so it can only be taken back from round 1.")
        with_games = matches(
            season, Fixture.objects.filter(round__season=season, round__number__gte=number, game__isnull=False)
        )
        if any(match.game for match in with_games):
            raise Rejected("play_begun", "A game has been started, so the draw stands. Take it off its match first.")
        remove_rounds(season.rounds.filter(number__gte=number))
        if season.playoff_of:
            Season.objects.filter(pk=season.pk).delete()
            count_season.enqueue([season.playoff_of.pk])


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


class Drawn(NamedTuple):
    id: str
    round: int  # its number
    table: int
    entrants: list[int]


def drawn_in(rounds: QuerySet[Round]) -> list[Drawn]:
    seated = defaultdict[str, list[int]](list)
    seats = FixtureSeat.objects.filter(round__in=rounds)
    for fixture, entrant in seats.values_list(Cast("fixture", TextField()), "entrant"):
        seated[fixture].append(entrant)
    fixtures = Fixture.objects.filter(round__in=rounds).order_by()
    rows = fixtures.values_list(Cast("id", TextField()), "round__number", "table")
    return [Drawn(id, round, table, seated[id]) for id, round, table in rows]


def store(rounds: Sequence[Round], plan: Sequence[Sequence[Sequence[int]]], old: Sequence[Drawn] = ()) -> None:
    """`plan` has each round's tables of entrants. A fixture of `old` that is in it keeps its table and its codes.

    A whole draw is numbered in order, so that the same players always get the same tables.
    """
    before = {(each.round, frozenset(each.entrants)): each for each in old}
    fixtures, seats, turned = [], [], []
    for each, tables in zip(rounds, plan, strict=True):
        kept = {}
        for at, table in enumerate(tables, 1):
            fixture = before.get(key := (each.number, frozenset(table)))
            if fixture and (rounds[0].number > 1 or fixture.table == at):
                kept[at] = before.pop(key).table
                turned += [UUID(fixture.id)] if fixture.entrants != list(table) else []
        numbers = filterfalse(set(kept.values()).__contains__, count(1))
        for table in (table for at, table in enumerate(tables, 1) if at not in kept):
            fixtures.append((id := uuid4().hex, each.pk, next(numbers), not table))
            seats += [(id, each.pk, entrant, position) for position, entrant in enumerate(table)]
    _remove([fixture.id for fixture in before.values()])
    FixtureSeat.objects.filter(fixture__in=turned).update(position=1 - F("position"))
    with connection.cursor() as cursor:
        cursor.executemany(_FIXTURE, fixtures)
        cursor.executemany(_SEAT, seats)


def remove_rounds(rounds: QuerySet[Round]) -> None:
    _remove(list(Fixture.objects.filter(round__in=rounds).order_by().values_list(Cast("id", TextField()), flat=True)))
    rounds.delete()


def _remove(fixtures: Collection[str]) -> None:
    """Seats and fixtures are many, so they go by SQL. Whatever else hangs on a fixture goes first."""
    ids = [UUID(id) for id in fixtures]
    for related in Fixture._meta.related_objects:
        if (model := related.field.model) is not FixtureSeat:
            model._base_manager.filter(**{f"{related.field.name}__in": ids}).delete()
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM seasons_fixtureseat WHERE fixture_id = %s", [(id,) for id in fixtures])
        cursor.executemany("DELETE FROM seasons_fixture WHERE id = %s", [(id,) for id in fixtures])
