"""Starting a game as the new-game form does, with tubes and a clock."""

from typing import Annotated
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType

from games.api.endpoints import Endpoint, operation
from games.api.games import GameCreated
from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rejections import Rejected
from games.engine.rules.options import TubeSize
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.venue import starting
from games.venue.api import Minutes


class StartingPlayer(Struct, forbid_unknown_fields=True):
    """Without `tube` they bring their usual one, and with null none."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    tube: UUID | UnsetType | None = UNSET


class StartRequest(Struct, forbid_unknown_fields=True):
    """`players` is in playing order."""

    players: Annotated[list[StartingPlayer], Meta(min_length=2, max_length=4)]
    tube_size: TubeSize
    clock_minutes: Minutes | None = None


class RematchRequest(Struct, forbid_unknown_fields=True):
    """`first` is the seat, counted from 0, of the winner of the new toss. By default it is 1."""

    first: Annotated[int, Meta(ge=0, le=3)] | None = None


class Start(Endpoint):
    @operation(Role.SCOREKEEPER, body=StartRequest, answer=GameCreated, status=201, name="games_start")
    def post(self, body: StartRequest) -> GameCreated:
        """Start a game by the league's options."""
        names = [player.name for player in body.players]
        chosen = {seat: self._tube(each.tube) for seat, each in enumerate(body.players) if each.tube is not UNSET}
        game = starting.start_with_tubes(self.league, self.caller, names, body.tube_size, chosen, body.clock_minutes)
        return GameCreated(game.uuid, game.version)

    def _tube(self, id: UUID | None) -> Tube | None:
        tube = tubes.of_league(self.league).filter(pk=id).first() if id else None
        if id and not tube:
            raise Rejected("unknown_tube", f"This league has no tube {id}.")
        return tube


class Rematch(Endpoint):
    @operation(Role.SCOREKEEPER, body=RematchRequest, answer=GameCreated, status=201, name="game_rematch")
    def post(self, body: RematchRequest) -> GameCreated:
        """Start a game with the same players, tubes and clock. While that is in play, asking again gives the same."""
        game = starting.rematch(self.game, self.caller, body.first)
        return GameCreated(game.uuid, game.version)
