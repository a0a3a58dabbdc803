"""A season's playoff. Its rounds and fixtures are read and played as a knockout's, under its own id."""

from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct
from msgspec.structs import asdict

from games.api.endpoints import Endpoint, operation
from games.leagues.roles import Role
from games.seasons import playoffs
from games.seasons.models import MAX_ENTRANTS, Season
from games.seasons.playoffs import MAX_PLAYOFF, Plan, find_playoff
from games.seasons.schedule import entrants_of, find_season

Players = Annotated[list[UUID], Meta(max_length=MAX_ENTRANTS)]


class TieAtCutSettled(Struct, forbid_unknown_fields=True):
    """Of those who are level for the last places, `picked` go through. With `lots`, chance fills what is left."""

    picked: Players = []
    lots: bool = False


class NewPlayoff(TieAtCutSettled):
    """The next in the table moves up for each of `without`. `night` is today if left out."""

    size: Annotated[int, Meta(ge=2, le=MAX_PLAYOFF)] = 4
    third_place: bool = False
    without: Players = []
    on_tie: Literal["replay", "seed"] = "replay"
    night: date | None = None


class PlayoffShown(Struct):
    """`id` is a knockout season's. `players` are by seed. `table_change` says if the table now gives another draw."""

    id: UUID
    players: list[UUID]
    third_place: bool
    begun: bool
    table_change: str | None


def _shown(playoff: Season) -> PlayoffShown:
    players, now = [each.person.pk for each in entrants_of(playoff)], playoffs.status(playoff)
    return PlayoffShown(playoff.pk, players, playoff.third_place, now.begun, now.table_change or None)


class Playoff(Endpoint):
    @operation(answer=PlayoffShown, name="playoff_read")
    def get(self, season: UUID) -> PlayoffShown:
        """The season's playoff, if one is drawn."""
        return _shown(find_playoff(find_season(self.league, season)))

    @operation(Role.ORGANISER, body=NewPlayoff, answer=PlayoffShown, status=201, name="playoff_draw")
    def post(self, season: UUID, body: NewPlayoff) -> PlayoffShown:
        """Draw a knockout between the top of the table. Its winner is the season's King of Kaps."""
        return _shown(playoffs.draw(find_season(self.league, season), self.caller, Plan(**asdict(body))))

    @operation(Role.ORGANISER, body=TieAtCutSettled, answer=PlayoffShown, name="playoff_draw_again")
    def patch(self, season: UUID, body: TieAtCutSettled) -> PlayoffShown:
        """Draw it again from today's table, while none of its games has been started. It gets a new id."""
        return _shown(playoffs.draw_again(find_season(self.league, season), self.caller, body.picked, body.lots))

    @operation(Role.ORGANISER, status=204, name="playoff_take_back")
    def delete(self, season: UUID) -> None:
        """Take it back, while none of its games has been started."""
        playoffs.take_back(find_season(self.league, season), self.caller)
