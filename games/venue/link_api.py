"""Scoring links and watch links."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Meta, Struct

from games.access import links
from games.access.models import Link
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.venue.link_pages import revoked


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


def _listed(link: Link) -> LinkListed:
    return LinkListed(link.pk, link.label, link.works, link.created_at, link.expires_at, link.revoked_at)


class Links(Endpoint):
    def _list(self, rows: QuerySet[links.L], query: LinkFilters) -> Paged[LinkListed]:
        if query.works is not None:
            rows = rows.filter(links.working() if query.works else ~links.working())
        return self.paged(rows, query, _listed, "-created_at")

    def _issued(self, link: Link, path: str) -> LinkIssued:
        return LinkIssued(_listed(link), absolute_url(self.request._request, path))


class ScoringLinks(Links):
    @operation(Role.ORGANISER, query=LinkFilters, answer=Paged[LinkListed], name="scoring_links_list")
    def get(self, query: LinkFilters) -> Paged[LinkListed]:
        """The game's scoring links, latest first."""
        return self._list(self.game.scoring_links.all(), query)

    @operation(Role.ORGANISER, body=NewLink, answer=LinkIssued, status=201, name="scoring_links_create")
    def post(self, body: NewLink) -> LinkIssued:
        """Make a link that lets its holder score this game in a browser, with no account."""
        return self._issued(*links.issue(self.game, self.caller, body.label, links.in_hours(body.hours)))


class OneScoringLink(Endpoint):
    @operation(Role.ORGANISER, status=204, name="scoring_link_revoke")
    def delete(self, link: UUID) -> None:
        """Revoke the link at once. What it recorded stays."""
        revoked(self.game.scoring_links.all(), link)


class WatchLinks(Links):
    @operation(Role.ORGANISER, query=LinkFilters, answer=Paged[LinkListed], name="watch_links_list")
    def get(self, query: LinkFilters) -> Paged[LinkListed]:
        """The league's watch links, latest first. Making one drops those that no longer work."""
        return self._list(self.league.watch_links.all(), query)

    @operation(Role.ORGANISER, body=NewLink, answer=LinkIssued, status=201, name="watch_links_create")
    def post(self, body: NewLink) -> LinkIssued:
        """Make a link that opens the league's scoreboard and live pages in a browser, with no account."""
        return self._issued(*links.issue_watch(self.league, self.caller, body.label, links.in_hours(body.hours)))


class OneWatchLink(Endpoint):
    @operation(Role.ORGANISER, status=204, name="watch_link_revoke")
    def delete(self, link: UUID) -> None:
        """Revoke the link."""
        revoked(self.league.watch_links.all(), link)
