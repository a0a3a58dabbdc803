"""My night over the API. Signing off, disputing and scoring are the game's own calls, which take a pass too."""

from datetime import date
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.exceptions import NotAuthenticated

from games.access.lookup import find_player, players_in_person
from games.api.endpoints import Endpoint, operation
from games.catalogue import tubes
from games.engine.corrections.edits import MoveEdit
from games.engine.rules.record import Malformed
from games.leagues.models import Player
from games.leagues.roles import Role
from games.nights.reports import api as reports_api
from games.nights.reports import reporting
from games.nights.reports.api import ScoreReported, TableReportsShown
from games.seasons.models import Fixture
from games.seasons.schedule import find_fixture
from games.store.log.models import Game
from games.venue.clocks import ClockFace
from replays.agreements import agreeing
from replays.agreements.agreeing import Change, Waiting
from replays.rulings.preview import RulingPreview
from slamopolis.mynight import night
from slamopolis.mynight.night import MyNight, OwnGame


class MyPlayer(Struct):
    player: UUID
    name: str
    by_pass: bool


class Opponent(Struct):
    """With the player's own wins, draws and losses against them."""

    player: UUID
    name: str
    won: int
    drawn: int
    lost: int


class MyTable(Struct):
    """`table` is null while they wait in the queue for one."""

    fixture: UUID
    season: UUID
    round: int
    night: date
    table: int | None
    place_in_queue: int | None
    clock: ClockFace | None
    opponents: list[Opponent]
    reports: TableReportsShown


class CorrectionProposed(Struct):
    """It applies when nobody is `awaited`."""

    id: UUID
    proposed_by: UUID
    awaited: list[UUID]
    declined_by: UUID | None


class MyGame(Struct):
    game: UUID
    version: int | None  # once it is over
    outcome: str
    circle: int | None
    signed_off: bool
    disputes: dict[UUID, str]  # their states
    correction: CorrectionProposed | None


class MyTube(Struct):
    id: UUID
    name: str
    size: int


class MyPlace(Struct):
    season: UUID
    name: str
    rank: int
    among: int
    points: float


class MyTotals(Struct):
    games: int
    wins: int
    best: int


class NightShown(Struct):
    """`games` are the latest five. The first of `tubes` goes into the next game. `version` changes with the night."""

    version: str
    player: UUID
    name: str
    here: bool | None  # checked in; null unless a night is on
    left_out: bool  # here, but not in the draw until an organiser adds them
    table: MyTable | None
    in_play: UUID | None
    games: list[MyGame]
    tubes: list[MyTube]
    places: list[MyPlace]
    totals: MyTotals


def _table(mine: MyNight) -> MyTable | None:
    if not (mine.table and (seat := mine.seat)):
        return None
    fixture = mine.table.match.fixture
    opponents = [Opponent(each.opponent.pk, each.opponent.name, *each[1:]) for each in mine.opponents]
    round, reports = fixture.round, reports_api.shown(mine.table)
    where = seat.number, seat.place_in_queue, seat.clock
    return MyTable(fixture.pk, round.season_id, round.number, round.night, *where, opponents, reports)


def _proposed(found: Waiting) -> CorrectionProposed:
    awaited = [each.pk for each in found.awaited]
    return CorrectionProposed(found.row.pk, found.proposer.pk, awaited, found.row.declined_by_id)


def _game(own: OwnGame) -> MyGame:
    version = None if own.outcome == "playing" else own.game.version
    disputes, correction = {each.pk: each.state for each in own.game.disputes.all()}, own.correction
    return MyGame(
        *(own.game.uuid, version, own.outcome, own.seat.circle, bool(own.sign_off)),
        *(disputes, _proposed(correction) if correction else None),
    )


def shown(mine: MyNight) -> NightShown:
    return NightShown(
        *(
            mine.version,
            mine.player.pk,
            mine.player.name,
            mine.here,
            mine.left_out,
            _table(mine),
            mine.in_play.uuid if mine.in_play else None,
        ),
        [_game(each) for each in mine.games],
        [MyTube(each.pk, each.name, each.size) for each in mine.tubes],
        [
            MyPlace(season.pk, season.name, row.place.rank, among, row.place.points)
            for season, row, among in mine.places
        ],
        MyTotals(**mine.totals),
    )


class MyPlayers(Endpoint):
    @operation(answer=list[MyPlayer], name="my_players")
    def get(self) -> list[MyPlayer]:
        """The players whom the caller can act as: that of their pass, or of the account that is signed in."""
        callers = players_in_person(self.league, self.request._request, self.token)
        names = dict(
            self.league.players.filter(pk__in=[each.player for each in callers if each.player]).values_list(
                "pk", "name"
            )
        )
        return [MyPlayer(each.player, names[each.player], each.by_pass) for each in callers if each.player]


class PlayerEndpoint(Endpoint):
    """Only the `<uuid:player>` of the address gets in, and only to a `<uuid:game>` that they sat in."""

    player: Player

    def admit(self, role: Role, path: dict[str, Any]) -> None:
        game = path.pop("game", None)
        super().admit(role, path)
        try:
            self.player, self.caller = find_player(self.league, self.request._request, path.pop("player"), self.token)
        except Http404:
            if self.request.successful_authenticator:
                raise
            raise NotAuthenticated from None
        if game:
            self.game = get_object_or_404(self.night.all_games, uuid=game)

    @property
    def night(self) -> MyNight:
        return MyNight(self.player, self.caller)

    def fixture(self, fixture: UUID) -> Fixture:
        return find_fixture(self.league, fixture)


class Night(PlayerEndpoint):
    @operation(answer=NightShown, name="my_night")
    def get(self) -> NightShown:
        """Where the player sits and against whom, their latest games, their tubes and their place."""
        return shown(self.night)


class TubeChosen(Struct, forbid_unknown_fields=True):
    tube: UUID


class Tube(PlayerEndpoint):
    @operation(body=TubeChosen, answer=NightShown, name="my_tube")
    def post(self, body: TubeChosen) -> NightShown:
        """Choose which of the player's tubes goes into their next game."""
        tubes.choose(get_object_or_404(tubes.of_player(self.player), pk=body.tube), self.caller)
        return shown(self.night)


class MyToss(Struct, forbid_unknown_fields=True):
    """`first` is the player who won the toss."""

    first: UUID | None = None


class MyGameStarted(Struct):
    game: UUID
    version: int


class Start(PlayerEndpoint):
    @operation(body=MyToss, answer=MyGameStarted, status=201, name="my_start")
    def post(self, fixture: UUID, body: MyToss) -> MyGameStarted:
        """Start the player's own fixture. Each of its players can then record its moves."""
        game = night.start(self.fixture(fixture), self.caller, body.first)
        return MyGameStarted(game.uuid, game.version)


class Report(PlayerEndpoint):
    @operation(body=ScoreReported, answer=TableReportsShown, status=201, name="my_report")
    def post(self, fixture: UUID, body: ScoreReported) -> TableReportsShown:
        """Report the result, or confirm another's report by sending the same. It counts when every player agrees."""
        return reports_api.shown(reporting.report(self.fixture(fixture), self.caller, body.score))

    @operation(status=204, name="my_report_withdraw")
    def delete(self, fixture: UUID) -> None:
        """Take back a report that has not counted."""
        reporting.withdraw(self.fixture(fixture), self.caller, self.player.pk)


class Call(PlayerEndpoint):
    @operation(status=204, name="my_referee_call")
    def post(self, fixture: UUID) -> None:
        """Call the referee to the player's table."""
        reporting.call_referee(self.fixture(fixture), self.caller)

    @operation(status=204, name="my_referee_call_end")
    def delete(self, fixture: UUID) -> None:
        """Take back the player's call."""
        reporting.answer_call(self.fixture(fixture), self.caller)


class CorrectionWanted(Struct, forbid_unknown_fields=True):
    """Give `edits` to the moves, or a new `score`."""

    version: int
    edits: Annotated[list[MoveEdit], Meta(max_length=agreeing.MAX_EDITS)] = []
    score: ScoreReported | None = None

    def changes(self, game: Game) -> list[Change]:
        if bool(self.edits) == bool(self.score):
            raise Malformed("it needs either `edits` or `score`")
        return [agreeing.new_score(game, self.score.score)] if self.score else list(self.edits)


class CorrectionShown(Struct):
    proposal: CorrectionProposed
    preview: RulingPreview


class CorrectionAnswer(Struct, forbid_unknown_fields=True):
    """`proposal` is the id of the one that the player saw."""

    proposal: UUID
    agree: bool


class CorrectionAnswered(Struct):
    state: Literal["waiting", "declined", "applied"]
    version: int


class Correction(PlayerEndpoint):
    @operation(answer=list[CorrectionShown], name="my_correction")
    def get(self) -> list[CorrectionShown]:
        """The correction that is proposed to this game, if there is one, and what it would do."""
        return self._shown()

    @operation(body=CorrectionWanted, answer=CorrectionShown, status=201, name="my_correction_propose")
    def post(self, body: CorrectionWanted) -> CorrectionShown:
        """Propose a correction to a finished game. It applies when every other player agrees."""
        agreeing.propose(self.game, self.caller, body.version, body.changes(self.game))
        return self._shown()[0]

    @operation(body=CorrectionAnswer, answer=CorrectionAnswered, name="my_correction_answer")
    def patch(self, body: CorrectionAnswer) -> CorrectionAnswered:
        """Agree to the proposed correction, or decline it."""
        applied = agreeing.answer(self.game, self.caller, body.proposal, body.agree)
        return CorrectionAnswered("applied" if applied else "waiting" if body.agree else "declined", self.game.version)

    def _shown(self) -> list[CorrectionShown]:
        found = agreeing.waiting(self.game)
        return [CorrectionShown(_proposed(found), found.preview)] if found else []
