"""Counts a season's table, and stores it so that a page reads one row however many games the season has.

Until the worker has caught up with a change, the reader counts for itself. Only in a season too large for that does it
get the last count, marked as stale.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.dispatch import Signal
from msgspec import Struct, field, msgpack, structs

from games.common import outbox
from games.common.models import Job
from games.seasons.models import Season, StoredCount
from games.seasons.ranking import Finish, Place, Tally, rank
from games.seasons.schedule import PERSON, DrawnRound, Match, State, entrants_of, in_the_draw, rounds_of
from games.store.log.models import Game, Status
from games.store.projector.models import Seat

MOST_MOMENTS = 60
MOST_COUNTED_ON_READ = 1000  # games

# Sent with `season`, in the transaction that stores a table whose places differ from the last one's.
standings_changed = Signal()


class Progress(Struct, frozen=True):
    number: int
    name: str
    night: date
    tables: int
    settled: int


class Count(Struct, frozen=True):
    """No names are in it, so renaming or erasing a player leaves it right."""

    places: list[Place]
    games: int
    rounds: list[Progress]
    stale: bool = field(default=False, name="behind")  # the worker is counting a change that is not in it yet

    @property
    def current(self) -> Progress:
        """The first round with something left to play, or else the last."""
        return next((each for each in self.rounds if each.settled < each.tables), self.rounds[-1])

    @property
    def unsettled(self) -> int:
        return sum(each.tables - each.settled for each in self.rounds)


class Position(Struct, frozen=True, array_like=True):
    player: UUID
    rank: int
    points: float


class Moment(Struct, frozen=True):
    """The table after a round or, in an open season, after a night."""

    label: str
    day: date
    positions: list[Position]


def games_of(season: Season) -> QuerySet[Game]:
    """The games that the season's standings draw on, in any state."""
    if season.scheduled:
        return Game.objects.filter(fixture__round__season=season)
    games = season.league.games.filter(season.during())
    if playoff := season.playoff:  # its draw closed the table
        return games.filter(played_at__lte=playoff.drawn_at).exclude(fixture__round__season=playoff)
    return games


def results_of(games: QuerySet[Game]) -> Iterator[tuple[datetime, list[Finish]]]:
    finished = games.filter(status=Status.FINISHED)
    # Parsing a time and an id for every seat would be most of the cost, so each is parsed once.
    seats = Seat.objects.filter(game__in=finished).values_list("game", Cast(PERSON, TextField()), "rank", "circle")
    tables, person_of = defaultdict[int, list[Finish]](list), cache(UUID)
    for game, person, place, circle in seats.order_by().iterator():
        tables[game].append(Finish(person_of(person), place or 0, circle))
    for game, played_at in finished.order_by("played_at", "pk").values_list("pk", "played_at"):
        yield played_at, tables[game]


class Counting:
    """One pass over the season. `history` costs a ranking for each moment, so it is made only when asked for.

    With `before`, the start of one of the league's days, it is the table as it stood then.
    """

    def __init__(self, season: Season, with_history: bool = False, before: datetime | None = None) -> None:
        self.season, self.with_history, self.before = season, with_history, before
        self.history: list[Moment] = []
        self.rounds = rounds_of(season) if season.scheduled else []
        self._games = 0
        entrants = entrants_of(season) if season.old_ranking else in_the_draw(season)
        self._tally = Tally(season.points, [entrant.person.pk for entrant in entrants])
        if season.scheduled:
            self._add_rounds()
        else:
            self._add_nights()
        self.count = Count(self._places(), self._games, [_progress(round) for round in self.rounds])

    def _places(self) -> list[Place]:
        return rank(self._tally.records, self.season.parted_by)

    def _add_to_history(self, label: str, day: date, number: int, of: int) -> None:
        """A long season is sampled evenly, always with its latest moment."""
        if self.with_history and (of - number) % -(-of // MOST_MOMENTS) == 0:
            positions = [Position(place.player, place.rank, place.points) for place in self._places()]
            self.history.append(Moment(label, day, positions))

    def _add_nights(self) -> None:
        zone = self.season.league.zone
        played = games_of(self.season).filter(Q(played_at__lt=self.before) if self.before else Q())
        by_day = groupby(results_of(played), lambda result: result[0].astimezone(zone).date())
        nights = [(day, [finishes for _, finishes in results]) for day, results in by_day]
        for number, (day, games) in enumerate(nights, 1):
            for finishes in games:
                self._games += self._tally.add_game(finishes)
            self._add_to_history(f"{day.day} {day:%b %Y}", day, number, len(nights))

    def _add_rounds(self) -> None:
        counted = list(_under_way(self.rounds))
        counted = list(_as_they_stood(counted, self.before)) if self.before else counted
        for number, round in enumerate(counted, 1):
            self._add_round(round)
            self._add_to_history(round.name, round.night, number, len(counted))

    def _add_round(self, round: DrawnRound) -> None:
        for match in round.matches:
            if match.state == State.PLAYED:
                self._games += self._tally.add_game(match.finishes)
            elif self.season.is_casual:  # nobody owes anyone a game
                continue
            elif match.state == State.WALKOVER or (match.state == State.BYE and len(match.seats) == 1):
                self._tally.add(match.present[0].person.pk, match.state.value)
            if match.settled and (len(match.people) > 1 or match.missed):
                self._add_absences(match)
        if self.season.is_knockout:
            self._add_reached(round)

    def _add_absences(self, match: Match) -> None:
        came = {each.player for each in match.finishes} if match.game else {each.person.pk for each in match.present}
        for person in match.people - came:
            if not self.season.old_ranking:
                self._tally.add_absence(person, came)
            elif match.state == State.WALKOVER:
                self._tally.add(person, "forfeit")

    def _add_reached(self, round: DrawnRound) -> None:
        """By who sits in the next round, which after a late correction may not be who won this one."""
        number = round.number
        if number < len(self.rounds):
            through = {person for match in self.rounds[number].matches if not match.final for person in match.people}
        else:
            through = {match.winner.person.pk for match in round.matches if match.winner}
        for match in round.matches:
            base, step = (number - 1, 0.5) if match.for_third else (number, 1)
            for person in match.people:
                self._tally.records[person].reached = base + step * (person in through)


def _under_way(rounds: list[DrawnRound]) -> Iterator[DrawnRound]:
    """A bye or a walkover is not counted before its round has a result, or has been reached with nothing to play."""
    reached = True
    for round in rounds:
        reached = reached and round.complete
        if reached or any(match.state == State.PLAYED for match in round.matches):
            yield round


def _as_they_stood(rounds: list[DrawnRound], before: datetime) -> Iterator[DrawnRound]:
    """Without the games played since. A bye or a walkover dates from its round's first game, or else from its night."""
    for round in rounds:
        times = [match.game.played_at for match in round.matches if match.game]
        if min(times) < before if times else round.night < before.date():
            yield DrawnRound(
                round.row, [each for each in round.matches if not each.game or each.game.played_at < before]
            )


def _progress(round: DrawnRound) -> Progress:
    tables = [match for match in round.matches if match.state != State.BYE and not match.missed]
    settled = sum(match.settled for match in tables)
    return Progress(round.number, round.name, round.night, len(tables), settled)


def count_of(season: Season) -> Count:
    stored, stale = _stored(season, "table")
    return structs.replace(msgpack.decode(stored, type=Count), stale=stale) if stored else Counting(season).count


def standings_over_time(season: Season) -> list[Moment]:
    """Everyone's rank and points after each round or, in an open season, each night. Players are unmerged ids."""
    stored, _ = _stored(season, "history")
    return msgpack.decode(stored, type=list[Moment]) if stored else Counting(season, with_history=True).history


def _stored(season: Season, part: str) -> tuple[bytes | None, bool]:
    """That part of the stored count, unless the reader should count afresh, and whether it is stale."""
    counts = StoredCount.objects.filter(season=season).annotate(stale=Exists(count_season.jobs.filter(key=season.pk)))
    usable = counts.filter(Q(stale=False) | Q(games__gt=MOST_COUNTED_ON_READ))
    return usable.values_list(part, "stale").first() or (None, False)


@outbox.kind("Counting standings")
def count_season(job: Job) -> None:
    if season := Season.objects.select_related("league").filter(pk=job.key).first():
        counted = _counted(season)
        with transaction.atomic():
            if season.lock() and outbox.finish([job]):  # or another worker has been here, whose count may be later
                before = StoredCount.objects.filter(season=season).values_list("table", flat=True).first()
                StoredCount.objects.update_or_create(season=season, defaults=counted)
                if _places_in(before) != _places_in(counted["table"]):
                    standings_changed.send(Season, season=season)


def _places_in(table: bytes | memoryview | None) -> list[Place]:
    return msgpack.decode(table, type=Count).places if table else []


def is_wrong(season: Season) -> bool:
    """Whether the stored count differs from a fresh one, with no change waiting to explain it."""
    current = StoredCount.objects.filter(season=season).exclude(Exists(count_season.jobs.filter(key=season.pk)))
    query = current.values("games", "table", "history")
    if not (stored := query.first()):
        return False
    # Read again afterwards, since a result may come in during the count.
    return stored != _counted(season) and stored == query.first()


def _counted(season: Season) -> dict[str, Any]:
    counting = Counting(season, with_history=True)
    table, history = msgpack.encode(counting.count), msgpack.encode(counting.history)
    return {"games": counting.count.games, "table": table, "history": history}
