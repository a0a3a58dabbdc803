from datetime import datetime
from uuid import UUID

from msgspec import Struct

from games.access.models import Grant
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.roles import Role
from games.people import passes


class PassShown(Struct):
    player: UUID
    name: str
    created_at: datetime
    expires_at: datetime | None


class PassesWanted(Struct, forbid_unknown_fields=True):
    """Without `player`, everyone's. With `replace`, the old passes stop working."""

    player: UUID | None = None
    replace: bool = False


class PassCard(Struct):
    """`url` is for the QR code. A program sends `secret` as it would a token."""

    player: UUID
    name: str
    url: str
    secret: str
    expires_at: datetime


def _shown(grant: Grant) -> PassShown:
    assert grant.player
    return PassShown(grant.player.person.pk, grant.player.person.name, grant.created_at, grant.expires_at)


class Passes(Endpoint):
    @operation(Role.ORGANISER, query=Paging, answer=Paged[PassShown], name="passes_list")
    def get(self, query: Paging) -> Paged[PassShown]:
        """The passes that work, without their secrets."""
        rows = passes.working(self.league).select_related("player__merged_into")
        return self.paged(rows, query, _shown, "created_at", "id")

    @operation(Role.ORGANISER, body=PassesWanted, answer=list[PassCard], status=201, name="passes_print")
    def post(self, body: PassesWanted) -> list[PassCard]:
        """Get players' cards. Whoever has a pass keeps it, unless you ask to replace it."""
        cards = (passes.replace if body.replace else passes.cards)(self.league, self.caller, body.player)
        request = self.request._request
        return [
            PassCard(card.player.pk, card.player.name, absolute_url(request, card.path), card.secret, card.expires_at)
            for card in cards
        ]


class OnePass(Endpoint):
    @operation(Role.ORGANISER, status=204, name="pass_stop")
    def delete(self, player: UUID) -> None:
        """Stop a player's pass, and give them no new one."""
        passes.stop(self.league, self.caller, player)
