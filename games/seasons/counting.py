"""Feeds a season's results to the arithmetic in `ranking`, a round or a night at a time."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import groupby
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct

from games.log.models import Game, Status
from games.projector.models import Seat
from games.seasons.board import PERSON, Card, State, cards, entrants_of
from games.seasons.models import Season
from games.seasons.ranking.places import Place, rank
from games.seasons.ranking.tally import Finish, Tally

MOST_MOMENTS = 60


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
    return season.league.games.filter(season.during())


def results_of(games: QuerySet[Game]) -> Iterator[tuple[datetime, list[Finish]]]:
    seats = Seat.objects.filter(game__in=games.filter(status=Status.FINISHED)).order_by("game__played_at", "game")
    rows = seats.values_list("game__played_at", "game", PERSON, "rank", "circle").iterator()
    for (played_at, _), table in groupby(rows, lambda row: row[:2]):
        yield played_at, [Finish(*row[2:]) for row in table]


class Counting:
    """One pass over the season. `history` costs a ranking for each moment, so it is made only when asked for."""

    def __init__(self, season: Season, with_history: bool = False) -> None:
        self.season, self.with_history = season, with_history
        self.history: list[Moment] = []
        self.cards = cards(season) if season.scheduled else []
        self._games = 0
        self._tally = Tally(season.points, [entrant.person.pk for entrant in entrants_of(season)])
        if season.scheduled:
            self._add_rounds()
        else:
            self._add_nights()
        self.count = Count(self._places(), self._games, [_progress(card) for card in self.cards])

    def _places(self) -> list[Place]:
        return rank(self._tally.records, self.season.tie_breaks)

    def _note(self, label: str, day: date, number: int, of: int) -> None:
        """A long season is sampled evenly, always with its latest moment."""
        if self.with_history and (of - number) % -(-of // MOST_MOMENTS) == 0:
            positions = [Position(place.player, place.rank, place.points) for place in self._places()]
            self.history.append(Moment(label, day, positions))

    def _add_nights(self) -> None:
        zone = self.season.league.zone
        by_day = groupby(results_of(games_of(self.season)), lambda result: result[0].astimezone(zone).date())
        nights = [(day, [finishes for _, finishes in results]) for day, results in by_day]
        for number, (day, games) in enumerate(nights, 1):
            for finishes in games:
                self._games += self._tally.add_game(finishes)
            self._note(f"{day.day} {day:%b %Y}", day, number, len(nights))

    def _add_rounds(self) -> None:
        counted = list(_under_way(self.cards))
        for number, card in enumerate(counted, 1):
            self._add_round(card)
            self._note(card.name, card.round.night, number, len(counted))

    def _add_round(self, card: Card) -> None:
        for match in card.matches:
            if match.state == State.PLAYED:
                self._games += self._tally.add_game(match.finishes)
            elif match.state == State.WALKOVER or (match.state == State.BYE and len(match.chairs) == 1):
                self._tally.add(match.present[0].person.pk, match.state.value)
                for person in match.people - {match.present[0].person.pk}:
                    self._tally.add(person, "forfeit")
            if self.season.is_knockout:
                for person in match.people:
                    through = match.winner is not None and match.winner.person.pk == person
                    self._tally.records[person].reached = card.round.number + through


def _under_way(rounds: list[Card]) -> Iterator[Card]:
    """A bye or a walkover is not counted before its round has a result, or has been reached with nothing to play."""
    reached = True
    for card in rounds:
        reached = reached and card.complete
        if reached or any(match.state == State.PLAYED for match in card.matches):
            yield card


def _progress(card: Card) -> Progress:
    tables = [match for match in card.matches if match.state != State.BYE]
    settled = sum(match.settled for match in tables)
    return Progress(card.round.number, card.name, card.round.night, len(tables), settled)
