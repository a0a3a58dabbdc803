"""Tonight and the big screen. Every change answers with the night as it then stands."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import Http404, HttpResponse
from msgspec import UNSET, Meta, Struct, UnsetType

from games.access.lookup import find_player
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, operation
from games.leagues.roles import Role
from games.nights import attendance, board, hall, phones, running, screen, timing
from games.nights.board import Tonight
from games.nights.models import MAX_TABLES, Night
from games.nights.screen import Screen
from games.people.players import person_in
from games.seasons.api.rounds import RoundNumber
from games.seasons.playoffs import MAX_PLAYOFF, Plan
from games.seasons.schedule import find_season
from games.seasons.shapes import Name
from games.venue.clocks import MAX_MINUTES
from games.venue.live import tagged

Tables = Annotated[int, Meta(ge=1, le=MAX_TABLES)]
Minutes = Annotated[int, Meta(ge=1, le=MAX_MINUTES)]


class NightToOpen(Struct, forbid_unknown_fields=True):
    """With no `season` it is a casual night. With no `tables` there is no limit, and with no `minutes` no clock."""

    season: UUID | None = None
    tables: Tables | None = None
    minutes: Minutes | None = None


class NightSettings(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    tables: Tables | UnsetType | None = UNSET
    minutes: Minutes | UnsetType | None = UNSET


class Newcomer(Struct, forbid_unknown_fields=True):
    name: Name


class RoundToCall(Struct, forbid_unknown_fields=True):
    number: RoundNumber


class CasualPairing(Struct, forbid_unknown_fields=True):
    """With `again`, players who have met tonight may meet again."""

    again: bool = False


class RoundClockRunning(Struct, forbid_unknown_fields=True):
    running: bool


class MoreTime(Struct, forbid_unknown_fields=True):
    minutes: Annotated[int, Meta(ge=1, le=timing.MOST_EXTRA)]


class PlayoffTonight(Struct, forbid_unknown_fields=True):
    """Without `lots`, a tie for the last place is refused."""

    size: Annotated[int, Meta(ge=2, le=MAX_PLAYOFF)] = 4
    third_place: bool = False
    lots: bool = False


class NightEndpoint(Endpoint):
    @property
    def night(self) -> Night:
        return hall.find_night(self.league)

    def shown(self) -> Tonight:
        return board.tonight(self.night)


class OneNight(NightEndpoint):
    @operation(Role.REFEREE, answer=Tonight, name="night_get")
    def get(self) -> HttpResponse:
        """Who is here, each table's state and the next thing to do. Not found while no night is on."""
        state = self.shown()
        return tagged(self.request._request, state.version, lambda: state)

    @operation(Role.ORGANISER, body=NightToOpen, answer=Tonight, status=201, name="night_open")
    def post(self, body: NightToOpen) -> Tonight:
        """Start a match night. If the same one is on already, it stands."""
        season = find_season(self.league, body.season) if body.season else None
        return board.tonight(running.open_night(self.league, self.caller, season, body.tables, body.minutes))

    @operation(Role.ORGANISER, body=NightSettings, answer=Tonight, name="night_change")
    def patch(self, body: NightSettings) -> Tonight:
        """Change the number of tables, or the minutes that a game has."""
        night = self.night
        tables = night.tables if body.tables is UNSET else body.tables
        running.change(night, self.caller, tables, night.minutes if body.minutes is UNSET else body.minutes)
        return self.shown()

    @operation(Role.ORGANISER, status=204, name="night_close")
    def delete(self) -> None:
        """End the night. Games in play go on, and unplayed fixtures wait for another night."""
        running.close(self.night, self.caller)


class Newcomers(NightEndpoint):
    @operation(Role.ORGANISER, body=Newcomer, answer=Tonight, status=201, name="night_add_player")
    def post(self, body: Newcomer) -> Tonight:
        """Check someone in by name, adding them to the league and the season if they are new to it."""
        attendance.add(self.night, self.caller, body.name)
        return self.shown()


class CheckIn(NightEndpoint):
    def admit(self, role: Role, path: dict[str, Any]) -> None:
        """The player whom the address names needs no role."""
        whole = dict(path)
        super().admit(Role.VISITOR, path)
        if self.caller.role < role:
            try:
                _, self.caller = find_player(self.league, self.request._request, path["player"], self.token)
            except Http404:
                super().admit(role, whole)

    @operation(Role.ORGANISER, status=204, name="night_check_in")
    def post(self, player: UUID) -> None:
        """Check a player in, as they may themselves. A latecomer gets a game in this round if one is left for them."""
        attendance.check_in(self.night, self.caller, person_in(self.league, player))

    @operation(Role.ORGANISER, status=204, name="night_check_out")
    def delete(self, player: UUID) -> None:
        """Say that a player has left, as they may themselves. They miss a game that is not begun or reported."""
        attendance.leave(self.night, self.caller, person_in(self.league, player))


class Rounds(NightEndpoint):
    @operation(Role.ORGANISER, body=RoundToCall, answer=Tonight, name="night_call_round")
    def post(self, body: RoundToCall) -> Tonight:
        """Send the next round to the tables, drawing it from who is here. One that is called already stands."""
        running.call_round(self.night, self.caller, body.number)
        return self.shown()


class OneRound(NightEndpoint):
    @operation(Role.ORGANISER, status=204, name="night_take_back_round")
    def delete(self, number: int) -> None:
        """Take back the round being played, or the last pairings, while no game is begun or reported."""
        running.take_back(self.night, self.caller, number)


class Pairings(NightEndpoint):
    @operation(Role.ORGANISER, body=CasualPairing, answer=Tonight, name="night_pair")
    def post(self, body: CasualPairing) -> Tonight:
        """On a casual night, pair whoever is free and has not met."""
        running.pair(self.night, self.caller, body.again)
        return self.shown()


class RoundClock(NightEndpoint):
    @operation(Role.REFEREE, body=RoundClockRunning, answer=Tonight, name="night_clock_run")
    def patch(self, body: RoundClockRunning) -> Tonight:
        """Start or pause every table's clock."""
        timing.run(self.night, self.caller, body.running)
        return self.shown()

    @operation(Role.REFEREE, body=MoreTime, answer=Tonight, name="night_clock_extend")
    def post(self, body: MoreTime) -> Tonight:
        """Give every table more time, unless time has been called in its game."""
        timing.extend(self.night, self.caller, body.minutes)
        return self.shown()


class Playoff(NightEndpoint):
    @operation(Role.ORGANISER, body=PlayoffTonight, answer=Tonight, name="night_playoff")
    def post(self, body: PlayoffTonight) -> Tonight:
        """Draw a playoff between the top of those who are here, and call its first round."""
        running.start_playoff(self.night, self.caller, Plan(body.size, body.third_place, lots=body.lots))
        return self.shown()


class PhoneCode(Struct):
    url: str
    expires_at: datetime


class Phones(NightEndpoint):
    @operation(Role.ORGANISER, answer=PhoneCode, status=201, name="night_add_phone")
    def post(self) -> PhoneCode:
        """Make an address that lets one browser run Tonight's page, with no password, until the night ends."""
        code, path = phones.new_code(self.night, self.caller)
        assert code.expires_at
        return PhoneCode(absolute_url(self.request._request, path), code.expires_at)

    @operation(Role.ORGANISER, status=204, name="night_stop_phones")
    def delete(self) -> None:
        """Stop every such browser at once."""
        phones.stop(self.league)


class BigScreen(Endpoint):
    @operation(answer=Screen, name="night_screen")
    def get(self) -> HttpResponse:
        """The draw, the tables and the standings, as the hall sees them."""
        night = hall.current(self.league)
        return tagged(self.request._request, screen.tag(night), lambda: screen.state(night))
