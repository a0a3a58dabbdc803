"""Rounds, their table codes, their fixtures and games, and games of which only the result is known."""

from datetime import date, datetime
from typing import Annotated
from uuid import UUID

from django.db.models import F, IntegerField, Q
from django.db.models.functions import Cast
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.access.lookup import sees_game
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.api.games import GameCreated
from games.leagues.roles import Role
from games.seasons import codes, drawing, playing
from games.seasons.models import MAX_ENTRANTS, Fixture, FixtureSeat, Round
from games.seasons.playing import Result, enter_result
from games.seasons.schedule import Line, Match, State, find_fixture, find_season, match_of, matches
from games.seasons.shapes import Name
from games.store.service.results import MAX_SCORE

RoundNumber = Annotated[int, Meta(ge=1, le=10_000)]


class RoundShown(Struct):
    number: int
    night: date


class RoundFilters(Paging):
    night: date | None = None


class RoundToDraw(Struct, forbid_unknown_fields=True):
    number: RoundNumber = 1


class NightChange(Struct, forbid_unknown_fields=True):
    """With `later_too`, the later rounds move by as many days."""

    night: date
    later_too: bool = False


class PlayersToSwap(Struct, forbid_unknown_fields=True):
    one: UUID
    other: UUID


class TableCodeShown(Struct):
    fixture: UUID
    table: int
    url: str
    expires_at: datetime


def _round(each: Round) -> RoundShown:
    return RoundShown(each.number, each.night)


class Rounds(Endpoint):
    @operation(query=RoundFilters, answer=Paged[RoundShown], name="rounds_list")
    def get(self, season: UUID, query: RoundFilters) -> Paged[RoundShown]:
        """The rounds drawn so far. Those that share a night are one match night."""
        rounds = find_season(self.league, season).rounds.all()
        return self.paged(rounds.filter(night=query.night) if query.night else rounds, query, _round, "number")

    @operation(Role.ORGANISER, body=RoundToDraw, answer=list[RoundShown], status=201, name="rounds_draw")
    def post(self, season: UUID, body: RoundToDraw) -> list[RoundShown]:
        """Draw a whole round robin or knockout, or Swiss round `number`. A draw that is made already stands."""
        drawing.draw(found := find_season(self.league, season), self.caller, body.number)
        return [_round(each) for each in found.rounds.filter(number__gte=body.number)]


class OneRound(Endpoint):
    @operation(Role.ORGANISER, body=NightChange, status=204, name="round_move")
    def patch(self, season: UUID, number: int, body: NightChange) -> None:
        """Move the round to another night."""
        drawing.move_night(find_season(self.league, season), self.caller, number, body.night, body.later_too)

    @operation(Role.ORGANISER, status=204, name="round_take_back")
    def delete(self, season: UUID, number: int) -> None:
        """Take back the draw of this round and the later ones, while none of their games has been started."""
        drawing.take_back(find_season(self.league, season), self.caller, number)


class RoundSwap(Endpoint):
    @operation(Role.ORGANISER, body=PlayersToSwap, status=204, name="round_swap")
    def post(self, season: UUID, number: int, body: PlayersToSwap) -> None:
        """Have two players change places, in a Swiss round or a knockout's first round."""
        drawing.swap(find_season(self.league, season), self.caller, number, body.one, body.other)


class RoundCodes(Endpoint):
    @operation(Role.ORGANISER, answer=list[TableCodeShown], status=201, name="round_codes_issue")
    def post(self, season: UUID, number: int) -> list[TableCodeShown]:
        """Make a link for each unfinished table, which starts and scores its game with no account. Shown only once."""
        return [
            TableCodeShown(match.fixture.pk, match.fixture.table, absolute_url(self.request._request, path), until)
            for match, path, until in codes.issue(find_season(self.league, season), self.caller, number)
        ]

    @operation(Role.ORGANISER, status=204, name="round_codes_revoke")
    def delete(self, season: UUID, number: int) -> None:
        """Revoke all of the round's links."""
        codes.revoke(find_season(self.league, season), self.caller, number)


class FixturePlayer(Struct):
    player: UUID
    name: str
    absent: bool
    rank: int | None
    score: int | None
    won: bool


class FixtureShown(Struct):
    id: UUID
    season: UUID
    round: int
    night: date
    table: int
    state: State
    players: list[FixturePlayer]
    game: UUID | None
    notes: list[str]
    for_third_place: bool


class FixtureFilters(Paging):
    round: RoundNumber | None = None
    night: date | None = None
    player: UUID | None = None


class TossWinner(Struct, forbid_unknown_fields=True):
    first: UUID | None = None


class GameToAttach(Struct, forbid_unknown_fields=True):
    game: UUID


class Absence(Struct, forbid_unknown_fields=True):
    player: UUID
    absent: bool = True


class ResultLine(Struct, forbid_unknown_fields=True):
    name: Name
    score: Annotated[int, Meta(ge=0, le=MAX_SCORE)] | None = None
    rank: Annotated[int, Meta(ge=1, le=4)] | None = None


class ResultEntered(Struct, forbid_unknown_fields=True):
    """Scores, ranks or both. `played_on` is by the league's clock, and today if left out."""

    players: Annotated[list[ResultLine], Meta(min_length=2, max_length=4)]
    played_on: date | None = None


def _player(line: Line) -> FixturePlayer:
    person, (rank, score) = line.entrant.person, line.finish[1:] if line.finish else (None, None)
    return FixturePlayer(person.pk, person.name, line.absent, rank, score, line.won)


class FixtureEndpoint(Endpoint):
    def shown(self, match: Match) -> FixtureShown:
        fixture, game = match.fixture, match.game
        return FixtureShown(
            *(fixture.pk, match.season.pk, fixture.round.number, fixture.round.night, fixture.table, match.state),
            players=[_player(line) for line in match.lines],
            game=game.uuid if game and sees_game(self.caller, self.league, game.status) else None,
            notes=match.notes,
            for_third_place=match.for_third,
        )

    def result(self, body: ResultEntered) -> Result:
        names, scores, ranks = zip(*((each.name, each.score, each.rank) for each in body.players), strict=True)
        return Result(names, scores, ranks, body.played_on)


class Fixtures(FixtureEndpoint):
    @operation(query=FixtureFilters, answer=Paged[FixtureShown], name="fixtures_list")
    def get(self, season: UUID, query: FixtureFilters) -> Paged[FixtureShown]:
        """The season's fixtures, by round and table."""
        found = find_season(self.league, season)
        fixtures = Fixture.objects.filter(round__season=found)
        if query.round:
            fixtures = fixtures.filter(round__number=query.round)
        if query.night:
            fixtures = fixtures.filter(round__night=query.night)
        if query.player:
            theirs = Q(entrant__player=query.player) | Q(entrant__player__merged_into=query.player)
            fixtures = fixtures.filter(
                pk__in=FixtureSeat.objects.filter(theirs, round__season=found, vacated=False).values("fixture")
            )
        order = Cast("round__number", IntegerField()) * MAX_ENTRANTS + F("table")
        page = self.paged(fixtures.annotate(order=order), query, lambda fixture: fixture.pk, "order")
        listed = matches(found, Fixture.objects.filter(pk__in=page.results))
        return Paged([self.shown(match) for match in listed], page.next, page.previous)


class OneFixture(FixtureEndpoint):
    @operation(answer=FixtureShown, name="fixture_read")
    def get(self, fixture: UUID) -> FixtureShown:
        """Where a fixture stands."""
        return self.shown(match_of(find_fixture(self.league, fixture)))

    @operation(Role.ORGANISER, body=Absence, answer=FixtureShown, name="fixture_absence")
    def patch(self, fixture: UUID, body: Absence) -> FixtureShown:
        """Mark a player absent from this one fixture, or present again."""
        playing.mark_absent(found := find_fixture(self.league, fixture), self.caller, body.player, body.absent)
        return self.shown(match_of(found))


class FixtureStart(FixtureEndpoint):
    @operation(Role.SCOREKEEPER, body=TossWinner, answer=GameCreated, status=201, name="fixture_start")
    def post(self, fixture: UUID, body: TossWinner) -> GameCreated:
        """Start the fixture's game, with `first` to play first. If it has a game already, that is the answer."""
        game = playing.start(find_fixture(self.league, fixture), self.caller, body.first)
        return GameCreated(game.uuid, game.version)


class FixtureResult(FixtureEndpoint):
    @operation(Role.SCOREKEEPER, body=ResultEntered, answer=GameCreated, status=201, name="fixture_result")
    def post(self, fixture: UUID, body: ResultEntered) -> GameCreated:
        """Enter only the fixture's result."""
        game = playing.record(find_fixture(self.league, fixture), self.caller, self.result(body))
        return GameCreated(game.uuid, game.version)


class FixtureGame(FixtureEndpoint):
    @operation(Role.SCOREKEEPER, body=GameToAttach, answer=FixtureShown, name="fixture_attach")
    def post(self, fixture: UUID, body: GameToAttach) -> FixtureShown:
        """Have an existing game between the same players count for the fixture."""
        found = find_fixture(self.league, fixture)
        playing.attach(found, self.caller, get_object_or_404(self.league.games, uuid=body.game))
        return self.shown(match_of(found))

    @operation(Role.ORGANISER, answer=FixtureShown, name="fixture_detach")
    def delete(self, fixture: UUID) -> FixtureShown:
        """Take the game off the fixture. It stays in the league."""
        playing.detach(found := find_fixture(self.league, fixture), self.caller)
        return self.shown(match_of(found))


class Results(FixtureEndpoint):
    @operation(Role.SCOREKEEPER, body=ResultEntered, answer=GameCreated, status=201, name="results_create")
    def post(self, body: ResultEntered) -> GameCreated:
        """Enter a game that nobody scored live."""
        game = enter_result(self.league, self.caller, self.result(body))
        return GameCreated(game.uuid, game.version)
