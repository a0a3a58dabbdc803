"""Drawing rounds, dating them, and their tables' codes."""

from datetime import date, datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.roles import Role
from games.seasons import codes, drawing
from games.seasons.models import Round
from games.seasons.schedule import find_season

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
