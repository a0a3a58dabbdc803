from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.http import Http404
from django.urls import reverse
from msgspec import Meta, Struct

from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, matching, operation
from games.engine.log.receipt import Receipt
from games.leagues.roles import Role
from games.store.log.keys import listed_keys
from replays.receipts import signing_off
from replays.receipts.models import SignOff, last_change

SeatNumber = Annotated[int, Meta(ge=0, le=3)]


class SignOffShown(Struct):
    """It `stands` until a ruling changes the game. `receipt`, saved as JSON, is what `slamopolis verify` reads."""

    seat: int
    player: UUID | None
    stands: bool
    by_link: bool
    by_pass: bool
    receipt: Receipt


class SignOffFilters(Paging):
    stands: bool | None = None
    seat: SeatNumber | None = None


class SignOffAsked(Struct, forbid_unknown_fields=True):
    """`version` is the one whose result the player saw. `link` is the secret of a player's own link."""

    version: int
    link: Annotated[str, Meta(max_length=100)] | None = None


class SignOffLinkAsked(Struct, forbid_unknown_fields=True):
    seat: SeatNumber


class SignOffLinkIssued(Struct):
    url: str
    secret: str


class SigningKey(Struct):
    fingerprint: str
    replaced_at: datetime | None


def _shown(sign_off: SignOff) -> SignOffShown:
    player = sign_off.player.person.id if sign_off.player else None
    return SignOffShown(sign_off.seat, player, sign_off.stands, sign_off.by_link, sign_off.by_pass, sign_off.signed)


class SignOffs(Endpoint):
    @operation(query=SignOffFilters, answer=Paged[SignOffShown], name="sign_offs_list")
    def get(self, query: SignOffFilters) -> Paged[SignOffShown]:
        """The game's sign-offs with their receipts, latest first, voided ones included."""
        rows = matching(self.game.sign_offs.select_related("player__merged_into"), seat=query.seat)
        if query.stands is not None:
            rows = (rows.filter if query.stands else rows.exclude)(entries__gte=last_change(self.game))
        return self.paged(rows, query, _shown, "-id")

    @operation(Role.PLAYER, body=SignOffAsked, answer=SignOffShown, status=201, name="sign_offs_create")
    def post(self, body: SignOffAsked) -> SignOffShown:
        """Confirm the result signed in, or by pass. A token is nobody in person, so it needs a player's `link`."""
        if body.link is None:
            return _shown(signing_off.confirm(self.game, self.caller, body.version))
        link = signing_off.find_link(body.link)
        if link.game != self.game:
            raise Http404
        return _shown(signing_off.confirm_by_link(link, body.version))


class SignOffLinks(Endpoint):
    @operation(Role.SCOREKEEPER, body=SignOffLinkAsked, answer=SignOffLinkIssued, status=201, name="sign_off_link")
    def post(self, body: SignOffLinkAsked) -> SignOffLinkIssued:
        """Make a link for a player without an account, in place of any earlier one. It is shown only here."""
        secret = signing_off.issue_link(self.game, self.caller, body.seat)
        return SignOffLinkIssued(absolute_url(self.request._request, reverse("sign-off-link", args=[secret])), secret)


class SigningKeys(Endpoint):
    @operation(answer=list[SigningKey], name="signing_keys")
    def get(self) -> list[SigningKey]:
        """The key that signs logs and receipts, then those that it replaced."""
        return [SigningKey(*key) for key in listed_keys()]
