from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import Http404
from msgspec import Struct
from rest_framework.exceptions import NotAuthenticated

from games.api.authentication import SignedIn
from games.api.endpoints import Endpoint, operation
from games.leagues.readers import as_member
from slamopolis.inbox import finding, readers
from slamopolis.inbox.item import Item
from slamopolis.inbox.readers import Reader


class InboxItem(Struct):
    """`player` is whom the reader acts as. `quote` is a claim or a reason, and `address` the page for the action."""

    id: str
    kind: str
    league: str
    player: UUID | None
    urgent: bool
    since: datetime | None
    title: str
    detail: str
    quote: str
    about: str
    action: str
    address: str


def _shown(item: Item[Any]) -> InboxItem:
    league, player = item.reader.league.slug, item.reader.player.pk if item.reader.player else None
    return InboxItem(item.id, item.kind, league, player, item.urgent, item.since, **item.words()._asdict())


class InboxEndpoint(Endpoint):
    def readers(self) -> list[Reader]:
        found = readers.of_request(self.request._request, self.token)
        if not self.request.successful_authenticator:
            if not found:
                raise NotAuthenticated
            SignedIn().enforce_csrf(self.request)  # the passes ride on a cookie
        return found


class Inbox(InboxEndpoint):
    @operation(answer=list[InboxItem], name="inbox_list")
    def get(self) -> list[InboxItem]:
        """What needs you now, the most pressing first. An API token gets what needs its role."""
        with as_member():
            return [_shown(each) for each in finding.all_items(self.readers())]


class OneItem(InboxEndpoint):
    @operation(status=204, name="inbox_read")
    def delete(self, item: str) -> None:
        """Mark a ruling as read. Every other item clears itself when it is dealt with."""
        if not finding.mark_read(self.readers(), item):
            raise Http404
