"""Where each fixture stands. It is worked out from the games on every read, so a correction cannot be missed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from games.leagues.models import League
from games.seasons.models import Entrant, Fixture, FixtureSeat, OnTie, Round, Season
from games.seasons.pairing.knockout import stage_name
from games.seasons.ranking import Finish, distinct
from games.store.log.models import Game, Status
from games.store.projector.models import Seat

PERSON = Coalesce("player__merged_into", "player", output_field=models.UUIDField())


class State(models.TextChoices):
    WAITING = "waiting"
    READY = "ready", "To play"
    PLAYING = "playing", "In play"
    PLAYED = "played"
    BYE = "bye"
    WALKOVER = "walkover"
    OFF = "off", "Not played"


class Line(NamedTuple):
    """One player of a fixture, as it is shown."""

    entrant: Entrant
    absent: bool
    finish: Finish | None
    won: bool


@dataclass(eq=False)
class Match:
    """A fixture with its players and its game's result. Each of `finishes` has rank 0 until the game is over."""

    season: Season
    fixture: Fixture
    seats: list[FixtureSeat]
    finishes: list[Finish]
    feeders: list["Match"] = field(default_factory=list)
    final: "Match | None" = None  # of a game for third place: the final that is played beside it

    def get_absolute_url(self) -> str:
        return reverse("fixture", args=[self.season.league.slug, self.fixture.pk])

    def reseat(self, seats: list[FixtureSeat]) -> None:
        self.seats = seats
        for worked_out in ("people", "present", "leaders", "lapse", "state"):
            self.__dict__.pop(worked_out, None)

    @cached_property
    def people(self) -> set[UUID]:
        return {seat.entrant.person.pk for seat in self.seats}

    @cached_property
    def present(self) -> list[Entrant]:
        expected = [seat for seat in self.seats if not seat.absent]
        here = [seat.entrant for seat in expected if not seat.entrant.withdrawn]
        return one_each(here or [seat.entrant for seat in expected if seat.awarded and not self.season.old_ranking])

    @cached_property
    def leaders(self) -> list[Entrant]:
        best = {finish.player for finish in self.finishes if finish.rank == 1}
        return one_each(seat.entrant for seat in self.seats if seat.entrant.person.pk in best)

    @cached_property
    def lapse(self) -> str:
        """Why the fixture's game no longer counts for it, if it does not."""
        if not self.fixture.game:
            return ""
        if self.fixture.game.status == Status.VOID:
            return "Its game was voided."
        if not {finish.player for finish in self.finishes} <= self.people:
            return "Its game was between other players."
        if self.season.is_knockout and self.season.on_tie == OnTie.REPLAY and len(self.leaders) > 1:
            return "Its game was tied, so they play again."
        return ""

    @property
    def game(self) -> Game | None:
        return None if self.lapse else self.fixture.game

    @cached_property
    def state(self) -> State:
        if self.game:
            return State.PLAYED if self.leaders else State.PLAYING
        if self.fixture.waiting:
            return State.WAITING
        if len(self.present) == 1:
            return State.BYE if len(self.people) == 1 else State.WALKOVER
        return State.READY if self.present else State.OFF

    @property
    def settled(self) -> bool:
        return self.state not in (State.WAITING, State.READY, State.PLAYING)

    @property
    def missed(self) -> bool:
        """It stands for a Swiss round that one player was away for."""
        return self.season.is_swiss and len(self.seats) == 1 and self.state == State.OFF

    @property
    def where(self) -> str:
        """While its round is called, it is played at whichever of the hall's tables it is given."""
        if self.settled and not self.game and (len(self.seats) == 1 or self.fixture.round.called):
            return "No game"
        if not self.fixture.round.called:
            return f"Table {self.fixture.table}"
        if self.settled:
            return "Finished"
        return f"Table {self.fixture.called_to}" if self.fixture.called_to else "Waits for a table"

    @property
    def winner(self) -> Entrant | None:
        """Who goes through, in a knockout."""
        if self.state == State.PLAYED:
            return min(self.leaders, key=lambda entrant: entrant.seed)
        return self.present[0] if self.state in (State.BYE, State.WALKOVER) else None

    @property
    def for_third(self) -> bool:
        return self.final is not None

    def due(self, position: int) -> Entrant | None:
        """Who belongs in a knockout's seat: its feeder's winner or, for third place, whoever is not in the final."""
        feeder = self.feeders[position]
        if not self.final:
            return feeder.winner
        if not feeder.people & self.final.people:
            return None
        return next((seat.entrant for seat in feeder.seats if seat.entrant.person.pk not in self.final.people), None)

    @property
    def lines(self) -> list[Line]:
        finishes = {finish.player: finish for finish in distinct(self.finishes)} if self.game else {}
        winners = [self.winner] if self.season.is_knockout else self.leaders if self.game else []
        lines = []
        for entrant in (seat.entrant for seat in self.seats):
            finish = finishes.get(entrant.person.pk)
            absent = not finish if self.game else entrant not in self.present
            lines.append(Line(entrant, absent, finish if finish and finish.rank else None, entrant in winners))
        return lines

    @property
    def notes(self) -> list[str]:
        notes = [self.lapse] if self.lapse else []
        if self.season.is_knockout and self.state == State.PLAYED and len(self.leaders) > 1:
            notes.append("The game was tied, so the lower starting number goes through.")
        if self.fixture.displaced and self.fixture.displaced.person.pk not in self.people:
            notes.append(f"{self.fixture.displaced.person} was drawn here until an earlier result changed.")
        return notes + self.clashes

    @property
    def clashes(self) -> list[str]:
        """A knockout game that was begun before a correction to an earlier one is not thrown away unasked."""
        if self.final:  # its players follow the final's, which has the warning
            return []
        return [
            f"{seat.entrant.person} played here, but after a correction "
            f"{f'{winner.person} is the winner' if winner else 'there is no winner'} of their earlier match. "
            "This game stands unless it is voided or taken off the match."
            for seat in (self.seats if self.feeders and self.game else ())
            if (winner := self.feeders[seat.position].winner) != seat.entrant
        ]


@dataclass
class DrawnRound:
    """A round and its matches."""

    row: Round
    matches: list[Match]

    @property
    def number(self) -> int:
        return self.row.number

    @property
    def night(self) -> date:
        return self.row.night

    @property
    def name(self) -> str:
        tables = sum(not match.for_third for match in self.matches)
        return stage_name(tables) if self.row.season.is_knockout else f"Round {self.number}"

    @property
    def begun(self) -> bool:
        return any(match.game for match in self.matches)

    @property
    def complete(self) -> bool:
        return all(match.settled for match in self.matches)


def one_each(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Two entrants who have been merged are one player, and the first stands for both."""
    first: dict[UUID, Entrant] = {}
    for entrant in entrants:
        first.setdefault(entrant.person.pk, entrant)
    return list(first.values())


def entrants_of(season: Season) -> list[Entrant]:
    return list(season.entrants.select_related("player__merged_into"))


def still_in(season: Season) -> list[Entrant]:
    return one_each(each for each in entrants_of(season) if not each.withdrawn)


def in_the_draw(season: Season) -> list[Entrant]:
    """All but those who dropped out with no fixture. Of two who were merged, one who is still in stands for both."""
    seated = FixtureSeat.objects.filter(round__season=season).values("entrant")
    entrants = season.entrants.filter(Q(withdrawn=False) | Q(pk__in=seated)).select_related("player__merged_into")
    return list({each.person.pk: each for each in [*one_each(entrants), *still_in(season)]}.values())


def rounds_of(season: Season) -> list[DrawnRound]:
    """Every round, in five queries."""
    found = {each.pk: DrawnRound(each, []) for each in season.rounds.all()}
    for match in _read(season, Fixture.objects.filter(round__in=list(found))):
        match.fixture.round = found[match.fixture.round_id].row
        found[match.fixture.round_id].matches.append(match)
    if season.is_knockout:
        for earlier, later in pairwise(found.values()):
            for at, match in enumerate(later.matches):
                match.feeders = earlier.matches[2 * at : 2 * at + 2]
                if not match.feeders:
                    match.final, match.feeders = later.matches[0], earlier.matches
    return list(found.values())


def matches(season: Season, fixtures: QuerySet[Fixture]) -> list[Match]:
    """Just these of the season's fixtures, in playing order."""
    if not season.is_knockout:
        return _read(season, fixtures.select_related("round"))
    # A knockout's fixtures depend on the round before, and are few.
    wanted = set(fixtures.values_list("pk", flat=True))
    return [match for round in rounds_of(season) for match in round.matches if match.fixture.pk in wanted]


def last_with_game(season: Season) -> int:
    """The number of the last round with a game, even one that no longer counts, or 0."""
    return season.rounds.filter(fixtures__game__isnull=False).aggregate(last=Max("number"))["last"] or 0


def last_begun(season: Season) -> int:
    """The number of the last round that is called, has a game or has been settled without one, or 0."""
    called = season.rounds.filter(called=True).values_list("number", flat=True)
    last, drawn = max([last_with_game(season), *called]), season.rounds.count()
    while last < drawn and find_round(season, last + 1).complete:
        last += 1
    return last


def played_on(rounds: list[DrawnRound]) -> set[Match]:
    """A knockout's fixtures that lead to one whose game has begun."""
    found: set[Match] = set()
    for match in (match for round in reversed(rounds) for match in round.matches):
        if match.game or match in found:
            found.update(match.feeders)
    return found


def find_round(season: Season, number: int) -> DrawnRound:
    found = get_object_or_404(season.rounds, number=number)
    return DrawnRound(found, matches(season, found.fixtures.all()))


def match_of(fixture: Fixture) -> Match:
    """Not found, if the round has been drawn again meanwhile."""
    for match in matches(fixture.round.season, Fixture.objects.filter(pk=fixture.pk)):
        return match
    raise Http404


def find_season(league: League, season: UUID) -> Season:
    return get_object_or_404(league.seasons, pk=season)


def find_fixture(league: League, fixture: UUID) -> Fixture:
    fixtures = Fixture.objects.select_related("round__season__league")
    return get_object_or_404(fixtures, pk=fixture, round__season__league=league)


def _read(season: Season, fixtures: QuerySet[Fixture]) -> list[Match]:
    rows = list(fixtures.select_related("game").order_by("round__number", "table"))
    seated, finishes = list(FixtureSeat.objects.filter(fixture__in=fixtures, vacated=False)), _finishes(fixtures)
    named = {seat.entrant_id for seat in seated} | {fixture.displaced_id for fixture in rows if fixture.displaced_id}
    entrants = season.entrants.select_related("player__merged_into").in_bulk(named)
    seats = defaultdict(list)
    for seat in seated:
        # Another request may have removed an entrant between these queries.
        if seat.entrant_id in entrants:
            seat.entrant = entrants[seat.entrant_id]
            seats[seat.fixture_id].append(seat)
    for fixture in rows:
        fixture.displaced = entrants.get(fixture.displaced_id or 0)
        if fixture.game:
            fixture.game.league = season.league
    return [Match(season, fixture, seats[fixture.pk], finishes[fixture.game_id]) for fixture in rows]


def _finishes(fixtures: QuerySet[Fixture]) -> dict[int | None, list[Finish]]:
    finishes: dict[int | None, list[Finish]] = defaultdict(list)
    seats = Seat.objects.filter(game__fixture__in=fixtures)
    for game, person, rank, circle in seats.values_list("game", PERSON, "rank", "circle"):
        finishes[game].append(Finish(person, rank or 0, circle))
    return finishes
