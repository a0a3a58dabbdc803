"""The venue's calls: following games live, the clock, the rules, and scoring and watch links."""

from datetime import datetime
from functools import partial
from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from msgspec import Meta, Struct

from games.access import grants
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, operation, shaped
from games.engine.rules import rulebook
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.store.log.models import Game
from games.venue import clocks, links, scoreboard
from games.venue.clocks import MAX_MINUTES, ClockFace
from games.venue.live import GameVersion, tagged, version_of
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
    """`seconds_left` is for a device that has kept the time itself, with no connection."""

    running: bool
    seconds_left: Annotated[float, Meta(ge=0, le=MAX_MINUTES * 60)] | None = None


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
        clocks.run(self.game, self.caller, body.running, body.seconds_left)
        return self._state()

    @operation(Role.SCOREKEEPER, status=204, name="clock_remove")
    def delete(self) -> None:
        """Play on without a clock."""
        clocks.remove(self.game, self.caller)


class Rulebook(Struct):
    """A point with `reading` is decided by Slamopolis, where the leaflet is silent or unclear."""

    sections: tuple[rulebook.Section, ...]
    options: tuple[rulebook.LeagueOption, ...]


class Rules(Endpoint):
    @operation(answer=Rulebook, name="rules")
    def get(self) -> Rulebook:
        """The rules, numbered as refusals cite them, and the options that a league may set."""
        return Rulebook(rulebook.SECTIONS, rulebook.OPTIONS)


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


_listed = partial(shaped, LinkListed)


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
