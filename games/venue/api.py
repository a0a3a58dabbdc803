"""Following games live, the clock and the rules."""

from typing import Annotated

from django.http import HttpResponse
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.engine.rules import rulebook
from games.leagues.roles import Role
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


class Rulebook(Struct):
    """A point with `reading` is decided by Slamopolis, where the leaflet is silent or unclear."""

    sections: tuple[rulebook.Section, ...]
    options: tuple[rulebook.LeagueOption, ...]


class Rules(Endpoint):
    @operation(answer=Rulebook, name="rules")
    def get(self) -> Rulebook:
        """The rules, numbered as refusals cite them, and the options that a league may set."""
        return Rulebook(rulebook.SECTIONS, rulebook.OPTIONS)
