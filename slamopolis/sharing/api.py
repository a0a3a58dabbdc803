from datetime import date, datetime, time
from typing import Annotated, Literal
from uuid import UUID

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.access import grants
from games.access.models import Grant, Scope
from games.api.endpoints import Endpoint, Paged, Paging, operation, shaped
from games.leagues.roles import Role
from slamopolis.sharing import shares, times
from slamopolis.sharing.things import find_thing


class ShareWanted(Struct, forbid_unknown_fields=True):
    """`key` is the id of the season, game or player, or the recap's day. The league's calendar has none."""

    kind: Literal["standings", "fixtures", "bracket", "replay", "recap", "calendar", "player_calendar"]
    key: Annotated[str, Meta(max_length=36)] = ""


class ShareMade(Struct):
    """`id` is null in a public league, which needs no grant. `html` is the line that embeds it."""

    id: UUID | None
    url: str
    html: str | None
    picture: str | None


class ShareShown(Struct):
    id: UUID
    kind: str
    key: str
    created_at: datetime


class NightTimeShown(Struct):
    """`day` is null for the usual time."""

    id: UUID
    day: date | None
    starts: time
    ends: time
    place: str


def _shown(grant: Grant) -> ShareShown:
    return ShareShown(grant.pk, *shares.kind_and_key(grant), grant.created_at)


class Shares(Endpoint):
    @operation(Role.ORGANISER, query=Paging, answer=Paged[ShareShown], name="shares_list")
    def get(self, query: Paging) -> Paged[ShareShown]:
        """What is shared by a link that works, without the links."""
        return self.paged(shares.shares_of(self.league), query, _shown, "created_at", "id")

    @operation(Role.ORGANISER, body=ShareWanted, answer=ShareMade, status=201, name="share_make")
    def post(self, body: ShareWanted) -> ShareMade:
        """Get the addresses that share one thing, read-only. One that is shared already keeps its link."""
        thing = find_thing(self.league, body.kind, body.key)
        grant = shares.share(thing, self.caller)
        url, html, picture = shares.addresses(self.request._request, thing, grant)
        return ShareMade(grant.pk if grant else None, url, html or None, picture or None)


class OneShare(Endpoint):
    @operation(Role.ORGANISER, status=204, name="share_stop")
    def delete(self, share: UUID) -> None:
        """Stop sharing it. Its link stops working at once."""
        grants.revoke_one(self.league.grants.of(Scope.SHARE), share)


class NightTimes(Endpoint):
    @operation(answer=list[NightTimeShown], name="night_times_list")
    def get(self) -> list[NightTimeShown]:
        """When and where match nights are held: the usual time, then the days that have their own."""
        return [shaped(NightTimeShown, row) for row in self.league.night_times.all()]

    @operation(Role.ORGANISER, body=times.NightTimeGiven, answer=NightTimeShown, name="night_time_set")
    def post(self, body: times.NightTimeGiven) -> NightTimeShown:
        """Set the usual time and place, or those of one day."""
        return shaped(NightTimeShown, times.set_time(self.league, self.caller, body))


class OneNightTime(Endpoint):
    @operation(Role.ORGANISER, status=204, name="night_time_remove")
    def delete(self, time: UUID) -> None:
        """Without a time, a round is an all-day event."""
        times.remove_time(get_object_or_404(self.league.night_times, pk=time), self.caller)
