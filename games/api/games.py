"""Creating and listing games, and reading one."""

from datetime import date, datetime, time
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from msgspec import Meta, Struct, structs

from games.access.lookup import visible_games
from games.api.endpoints import Endpoint, Paged, Paging, matching, operation, shaped
from games.engine.rejections import Rejected
from games.engine.rules.record import Record
from games.engine.rules.summary import Summary, summary
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log.models import Game, Status
from games.store.projector import reading, table_cache, tables
from games.store.projector.models import Seat
from games.store.service.starting import store_record

GameStatus = Literal["playing", "finished", "void"]


class GameCreated(Struct):
    id: UUID
    version: int


class GameSeat(Struct):
    id: str
    player: UUID
    name: str
    rank: int | None
    circle: int | None


class GameListed(Struct):
    id: UUID
    league: str
    version: int
    moves: int
    status: str
    played_at: datetime
    result_only: bool
    simulated: bool
    disputed: bool
    own_options: bool
    seats: list[GameSeat]


class GameState(GameListed):
    """`table` is null for a game of which only the result is known."""

    table: Summary | None


class GameFilters(Paging):
    status: GameStatus | None = None
    player: UUID | None = None
    disputed: bool | None = None
    since: date | None = None
    until: date | None = None


class AtMove(Struct):
    move: Annotated[int, Meta(ge=0)] | None = None


def listed(game: Game, seats: list[Seat] | None = None) -> GameListed:
    places = [
        GameSeat(game.player_ids[seat.position], seat.player.person.id, seat.name, seat.rank, seat.circle)
        for seat in seats or game.seats.all()
    ]
    return shaped(
        GameListed, game, id=game.uuid, league=game.league.slug, own_options=game.has_own_options, seats=places
    )


def played_between(games: QuerySet[Game], league: League, since: date | None, until: date | None) -> QuerySet[Game]:
    """The days are the league's own, and both count."""

    def moment(day: date | None, at: time) -> datetime | None:
        # The ends of the calendar overflow when they are moved to another zone.
        return datetime.combine(min(max(day, date(1000, 1, 1)), date(9000, 1, 1)), at, league.zone) if day else None

    return matching(games, played_at__gte=moment(since, time.min), played_at__lte=moment(until, time.max))


class Games(Endpoint):
    @operation(query=GameFilters, answer=Paged[GameListed], name="games_list")
    def get(self, query: GameFilters) -> Paged[GameListed]:
        """The league's games, latest first. Dates are in the league's time zone."""
        games = visible_games(self.caller, self.league, query.player)
        games = matching(games, status=query.status, disputed=query.disputed)
        games = played_between(games, self.league, query.since, query.until)
        return self.paged(reading.with_seats(games), query, listed, "-played_at", "-id")

    @operation(Role.SCOREKEEPER, body=Record, answer=GameCreated, status=201, name="games_create")
    def post(self, body: Record) -> GameCreated:
        """Create a game from a record, whose moves may be empty."""
        game = store_record(self.league, self.caller, body)
        return GameCreated(game.uuid, game.version)


class OneGame(Endpoint):
    @operation(query=AtMove, answer=GameState, name="game_read")
    def get(self, query: AtMove) -> GameState:
        """The game, with its table as it stands or after `move` moves."""
        game, table = self.game, None
        if query.move is not None and query.move > game.moves:
            raise Http404
        if not game.result_only:
            at = table_cache.peek(game) if query.move is None else tables.table_at(game, query.move)
            table = summary(at, game.status == Status.VOID)
        facts = listed(game, list(game.seats.select_related("player__merged_into")))
        return GameState(**structs.asdict(facts), table=table)


class GameRecord(Endpoint):
    @operation(answer=Record, name="game_record")
    def get(self) -> Record:
        """The game's record as it now stands."""
        if self.game.result_only:
            raise Rejected("result_only", "Only this game's result was entered, so it has no record.")
        return reading.record_of(self.game)
