"""The hall's tables: who plays at which, who waits for one, and how long each has left.

Tables are handed out in the transaction of whatever frees one, so a result entered on any page calls the next pair.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any
from uuid import uuid4

from django.db.models import Q
from django.dispatch import receiver
from django.http import Http404

from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.nights.models import Night, TableTime
from games.people.players import rows_of
from games.seasons import calling
from games.seasons.changing import changing, season_changed
from games.seasons.models import Fixture, FixtureSeat, Season
from games.seasons.schedule import Match, State
from games.store.service.callers import Caller
from games.venue import clocks
from games.venue.clocks import ClockFace
from games.venue.models import Clock


@dataclass
class Table:
    """A fixture of the called round. It has a `number` or a `place_in_queue` until it is settled."""

    match: Match
    number: int | None = None
    place_in_queue: int | None = None
    clock: ClockFace | None = None


def latest(league: League) -> Night | None:
    if night := Night.objects.select_related("chosen").filter(league=league).first():
        night.league = league
    return night


def current(league: League) -> Night | None:
    night = latest(league)
    return night if night and night.is_on and not league.archived else None


def find_night(league: League) -> Night:
    if night := current(league):
        return night
    raise Http404


@contextmanager
def changing_night(night: Night, caller: Caller, role: Role = Role.ORGANISER) -> Iterator[None]:
    """The season's lock serves for the night too. Afterwards the tables are brought up to date."""
    season = night.season
    with changing(season, caller, role, even_ended=True):
        if not (now := current(night.league)) or now.season != season:
            raise Rejected("night_changed", "The night has ended or moved on meanwhile, so nothing has changed.")
        night.refresh_from_db(fields=["tables", "minutes", "seconds_run", "running_since"])
        yield
        night.save()


def to_finish(match: Match) -> bool:
    return match.state in (State.READY, State.PLAYING)


def tables(night: Night, *only: Q) -> list[Table]:
    """Places in the queue are counted among those that are read."""
    called, places = calling.called(night.season, *only), count(1)
    times = night.times.in_bulk()
    own_clocks = Clock.objects.in_bulk([match.game.pk for match in called if match.game and to_finish(match)])
    found, elapsed = [Table(match) for match in called], night.elapsed
    for table in (table for table in found if to_finish(table.match)):
        fixture, game = table.match.fixture, table.match.game
        table.number = fixture.called_to
        if game:
            table.clock = clocks.face(game, own_clocks.get(game.pk))
        elif not table.number:
            table.place_in_queue = next(places)
        elif time := times.get(fixture.pk):
            table.clock = _face(night, time, elapsed)
    return found


def table_of(night: Night, player: Player) -> Table | None:
    """Their latest fixture tonight, in any state. Every phone asks at a new round, so the whole hall is not read."""

    def among(fixtures: Q) -> Table | None:
        return next((each for each in reversed(tables(night, fixtures)) if player.person.pk in each.match.people), None)

    own = Q(pk__in=FixtureSeat.objects.filter(entrant__player__in=rows_of(player.person)).values("fixture"))
    table = among(own)
    return among(own | Q(called_to=None)) if table and table.place_in_queue else table


def round_clock(night: Night) -> ClockFace | None:
    """The time of the tables that end first."""
    first = night.times.order_by("ends_after").first()
    return _face(night, first, night.elapsed) if first else None


def _face(night: Night, time: TableTime, elapsed: float) -> ClockFace:
    return ClockFace(time.minutes, round(max(time.ends_after - elapsed, 0), 1), night.running)


def require_table(fixture: Fixture) -> None:
    waits = Fixture.objects.filter(pk=fixture.pk, round__called=True, called_to=None, game=None).exists()
    if waits and current(fixture.round.season.league):
        raise Rejected("no_table", "Wait for a table. You will be called when one is free.")


@receiver(season_changed)
def follow_season(season: Season, **_: Any) -> None:
    night = current(season.league)
    if not night or night.chosen_id != (season.playoff_of_id or season.pk):
        return
    called = calling.called(night.season)
    _hand_out_tables(night, called)
    _keep_times(night, [each for each in called if to_finish(each) and (each.fixture.called_to or each.game)])
    Night.objects.filter(pk=night.pk).update(stamp=uuid4())


def _hand_out_tables(night: Night, called: list[Match]) -> None:
    """A settled fixture keeps its number until another needs it, so that an undo finds its table again."""
    live = [match for match in called if to_finish(match)]
    taken = {match.fixture.called_to for match in live} - {None}
    for match in sorted((each for each in live if not each.fixture.called_to), key=lambda each: not each.game):
        if night.tables and len(taken) >= night.tables:
            return
        fixture = match.fixture
        own = [fixture.table] if fixture.table <= (night.tables or fixture.table) else []
        fixture.called_to = next(each for each in [*own, *range(1, len(taken) + 2)] if each not in taken)
        taken.add(fixture.called_to)
        if former := [
            each.fixture for each in called if each is not match and each.fixture.called_to == fixture.called_to
        ]:
            for each in former:
                each.called_to = None
            Fixture.objects.filter(pk__in=[each.pk for each in former]).update(called_to=None)
        fixture.save(update_fields=["called_to"])


def _keep_times(night: Night, seated: list[Match]) -> None:
    """A table has the round's full time from when it is called, and its game takes on what is left of that."""
    night.times.exclude(fixture__in=[match.fixture for match in seated if night.minutes]).delete()
    if not night.minutes:
        return
    times, elapsed = night.times.in_bulk(), night.elapsed
    for match in seated:
        time, game = times.get(match.fixture.pk), match.game
        if time and (not game or time.game_id == game.pk):
            continue
        # A game that starts after its table's time is up would end with its first round.
        if not time or time.ends_after <= elapsed:
            time = TableTime(night=night, fixture=match.fixture, minutes=night.minutes)
            time.ends_after = elapsed + 60 * night.minutes
        if game and not clocks.of(game):
            clocks.follow(game, time.minutes, time.ends_after - elapsed, night.running)
        time.game = game
        time.save()
