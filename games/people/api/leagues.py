from typing import Annotated

from django.db.models import Q
from msgspec import UNSET, Meta, Struct, UnsetType, structs
from rest_framework.exceptions import NotAuthenticated

from games.api.endpoints import Endpoint, Paged, Paging, matching, operation, shaped
from games.engine.rules.options import Options
from games.leagues.models import Account, League
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.people.leagues import SLUG, change_league, create_league, require_may_start_leagues

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Zone = Annotated[str, Meta(max_length=64, examples=["Europe/London"])]


class LeagueShown(Struct):
    """`role` is the caller's own."""

    slug: str
    name: str
    role: str
    public: bool
    time_zone: str
    hide_live: bool
    simulated: bool
    archived: bool
    options: Options
    corrections_need_referee: bool
    full_names: bool
    search_engines: bool


class LeagueFilters(Paging):
    public: bool | None = None
    archived: bool | None = None


class LeagueWanted(Struct, forbid_unknown_fields=True):
    name: Name
    slug: Annotated[str, Meta(pattern=SLUG)] | None = None
    time_zone: Zone = "UTC"
    public: bool = False


class LeagueChanges(Struct, forbid_unknown_fields=True):
    """`options` replaces all eight, so one that is left out of it goes back to its default."""

    name: Name | UnsetType = UNSET
    time_zone: Zone | UnsetType = UNSET
    public: bool | UnsetType = UNSET
    full_names: bool | UnsetType = UNSET
    search_engines: bool | UnsetType = UNSET
    hide_live: bool | UnsetType = UNSET
    corrections_need_referee: bool | UnsetType = UNSET
    archived: bool | UnsetType = UNSET
    options: Options | UnsetType = UNSET


def shown(league: League, role: int | None) -> LeagueShown:
    return shaped(LeagueShown, league, role=Role(role or 0).word)


class Leagues(Endpoint):
    @property
    def account(self) -> Account | None:
        return self.request.user if isinstance(self.request.user, Account) else None

    @operation(query=LeagueFilters, answer=Paged[LeagueShown], name="leagues_list")
    def get(self, query: LeagueFilters) -> Paged[LeagueShown]:
        """The public leagues, and the caller's own."""
        if self.token:
            roles = {self.token.league_id: self.token.role}
        else:
            roles = dict(self.account.memberships.values_list("league", "role")) if self.account else {}
        leagues = League.objects.filter(Q(pk__in=roles) | Q(public=True, archived=False))
        leagues = matching(leagues, public=query.public, archived=query.archived)
        return self.paged(leagues, query, lambda league: shown(league, roles.get(league.pk)), "slug")

    @operation(Role.ORGANISER, body=LeagueWanted, answer=LeagueShown, status=201, name="leagues_create")
    def post(self, body: LeagueWanted) -> LeagueShown:
        """Start a league. It needs a signed-in account, since a token reaches only its own league."""
        organiser = require_may_start_leagues(self.account)
        return shown(create_league(organiser, body.name, body.slug or "", body.time_zone, body.public), Role.ORGANISER)

    def admit(self, role: Role, path: dict[str, object]) -> None:
        if role > Role.VISITOR and not self.request.successful_authenticator:
            raise NotAuthenticated


class OneLeague(Endpoint):
    @operation(answer=LeagueShown, name="league_read")
    def get(self) -> LeagueShown:
        """The league's settings."""
        return shown(self.league, self.caller.role)

    @operation(Role.ORGANISER, body=LeagueChanges, answer=LeagueShown, name="league_change")
    def patch(self, body: LeagueChanges) -> LeagueShown:
        """Change the settings that are given, or archive the league."""
        changes = {name: value for name, value in structs.asdict(body).items() if value is not UNSET}
        if body.options is not UNSET:
            changes["options"] = structs.asdict(body.options)
        return shown(change_league(self.league, **changes), self.caller.role)
