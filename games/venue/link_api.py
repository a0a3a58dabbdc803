"""Scoring links and watch links."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct, convert

from games.access import grants
from games.access.models import Grant
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.store.log.models import Game
from games.venue import links


class LinkListed(Struct):
    id: UUID
    label: str
    works: bool
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None


class LinkIssued(Struct):
    """`url` is given this once."""

    link: LinkListed
    url: str


class NewLink(Struct, forbid_unknown_fields=True):
    label: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    hours: Annotated[int, Meta(ge=1, le=links.MAX_HOURS)] = links.USUAL_HOURS


class LinkFilters(Paging):
    works: bool | None = None


def _listed(link: Grant) -> LinkListed:
    return convert(link, LinkListed, from_attributes=True)


class Links(Endpoint):
    def _list(self, game: Game | None, query: LinkFilters) -> Paged[LinkListed]:
        return self.paged(links.links_to(self.league, game).working(query.works), query, _listed, "-created_at")

    def _issue(self, game: Game | None, body: NewLink) -> LinkIssued:
        link, path = links.issue(self.league, game, self.caller, body.label, body.hours)
        return LinkIssued(_listed(link), absolute_url(self.request._request, path))


class ScoringLinks(Links):
    @operation(Role.ORGANISER, query=LinkFilters, answer=Paged[LinkListed], name="scoring_links_list")
    def get(self, query: LinkFilters) -> Paged[LinkListed]:
        """The game's scoring links, latest first."""
        return self._list(self.game, query)

    @operation(Role.ORGANISER, body=NewLink, answer=LinkIssued, status=201, name="scoring_links_create")
    def post(self, body: NewLink) -> LinkIssued:
        """Make a link that lets its holder score this game in a browser, with no account."""
        return self._issue(self.game, body)


class OneScoringLink(Endpoint):
    @operation(Role.ORGANISER, status=204, name="scoring_link_revoke")
    def delete(self, link: UUID) -> None:
        """Revoke the link at once, and the sign-off links that were made with it. What it recorded stays."""
        grants.revoke_one(links.links_to(self.league, self.game), link)


class WatchLinks(Links):
    @operation(Role.ORGANISER, query=LinkFilters, answer=Paged[LinkListed], name="watch_links_list")
    def get(self, query: LinkFilters) -> Paged[LinkListed]:
        """The league's watch links, latest first. Making one drops those that no longer work."""
        return self._list(None, query)

    @operation(Role.ORGANISER, body=NewLink, answer=LinkIssued, status=201, name="watch_links_create")
    def post(self, body: NewLink) -> LinkIssued:
        """Make a link that opens the league's scoreboard and live pages in a browser, with no account."""
        return self._issue(None, body)


class OneWatchLink(Endpoint):
    @operation(Role.ORGANISER, status=204, name="watch_link_revoke")
    def delete(self, link: UUID) -> None:
        """Revoke the link."""
        grants.revoke_one(links.links_to(self.league, None), link)
