"""Following games live, the clock, scoring links and the rules."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.access import links
from games.access.models import ScoringLink
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.rules import rulebook
from games.venue import clocks, scoreboard
from games.venue.clocks import MAX_MINUTES, ClockFace
from games.venue.polling import GameVersion, tagged, version_of
from games.venue.scoreboard import Scoreboard

Minutes = Annotated[int, Meta(ge=1, le=MAX_MINUTES)]


class Version(Endpoint):
    @operation(answer=GameVersion, name="game_version")
    def get(self) -> HttpResponse:
        """The cheapest way to learn that a game has changed. Send the ETag as `If-None-Match` to get 304 until then."""
        return version_of(self.request._request, self.game)


class LeagueScoreboard(Endpoint):
    @operation(answer=Scoreboard, name="scoreboard")
    def get(self) -> HttpResponse:
        """The games in play and those that have just ended. It answers `If-None-Match` with 304."""
        return tagged(self.request._request, scoreboard.tag(self.league), lambda: scoreboard.state(self.league))


class ClockState(Struct):
    """`clock` is null for a game that has none, or is not in play."""

    version: str
    clock: ClockFace | None


class ClockSetting(Struct, forbid_unknown_fields=True):
    minutes: Minutes


class ClockRunning(Struct, forbid_unknown_fields=True):
    running: bool


class GameClock(Endpoint):
    def _state(self) -> ClockState:
        clock = clocks.of(self.game)
        return ClockState(f"{self.game.status}-{clocks.stamp(clock)}", clocks.face(self.game, clock))

    @operation(answer=ClockState, name="clock_read")
    def get(self) -> HttpResponse:
        """The game's clock. It answers `If-None-Match` with 304 until it is set, started, paused or runs out."""
        state = self._state()
        return tagged(self.request._request, state.version, lambda: state)

    @operation(Role.SCOREKEEPER, body=ClockSetting, answer=ClockState, name="clock_set")
    def post(self, body: ClockSetting) -> ClockState:
        """Set or reset the clock. It waits to be started."""
        clocks.set_to(self.game, self.caller, body.minutes)
        return self._state()

    @operation(Role.SCOREKEEPER, body=ClockRunning, answer=ClockState, name="clock_run")
    def patch(self, body: ClockRunning) -> ClockState:
        """Start or pause the clock."""
        clocks.run(self.game, self.caller, body.running)
        return self._state()

    @operation(Role.SCOREKEEPER, status=204, name="clock_remove")
    def delete(self) -> None:
        """Play on without a clock."""
        clocks.remove(self.game, self.caller)


class ScoringLinkListed(Struct):
    id: UUID
    label: str
    works: bool
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None


class ScoringLinkIssued(Struct):
    """`url` is shown this once."""

    link: ScoringLinkListed
    url: str


class NewScoringLink(Struct, forbid_unknown_fields=True):
    label: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    hours: Annotated[int, Meta(ge=1, le=links.MAX_HOURS)] = links.USUAL_HOURS


class ScoringLinkFilters(Paging):
    works: bool | None = None


def _listed(link: ScoringLink) -> ScoringLinkListed:
    return ScoringLinkListed(link.pk, link.label, link.works, link.created_at, link.expires_at, link.revoked_at)


class ScoringLinks(Endpoint):
    @operation(Role.ORGANISER, query=ScoringLinkFilters, answer=Paged[ScoringLinkListed], name="scoring_links_list")
    def get(self, query: ScoringLinkFilters) -> Paged[ScoringLinkListed]:
        """The game's scoring links, latest first."""
        rows = self.game.scoring_links.all()
        if query.works is not None:
            rows = rows.filter(links.working() if query.works else ~links.working())
        return self.paged(rows, query, _listed, "-created_at")

    @operation(Role.ORGANISER, body=NewScoringLink, answer=ScoringLinkIssued, status=201, name="scoring_links_create")
    def post(self, body: NewScoringLink) -> ScoringLinkIssued:
        """Make a link that lets its holder score this game in a browser, with no account."""
        link, path = links.issue(self.game, self.caller, body.label, links.in_hours(body.hours))
        return ScoringLinkIssued(_listed(link), absolute_url(self.request._request, path))


class OneScoringLink(Endpoint):
    @operation(Role.ORGANISER, status=204, name="scoring_link_revoke")
    def delete(self, link: UUID) -> None:
        """Revoke the link at once. What it recorded stays."""
        get_object_or_404(self.game.scoring_links, pk=link)
        links.revoke(self.game.scoring_links.filter(pk=link))


class Rulebook(Struct):
    """A point with `reading` is decided by Slamopolis, where the leaflet is silent or unclear."""

    sections: tuple[rulebook.Section, ...]
    options: tuple[rulebook.LeagueOption, ...]


class Rules(Endpoint):
    @operation(answer=Rulebook, name="rules")
    def get(self) -> Rulebook:
        """The rules, numbered as refusals cite them, and the options that a league may set."""
        return Rulebook(rulebook.SECTIONS, rulebook.OPTIONS)
