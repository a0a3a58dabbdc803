"""Finds what an address names, for whoever asks. What they may not see is not found, just as if it did not exist."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.log.entries import Actor
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log import repository, sql
from games.store.log.models import Game, Status
from games.store.service.callers import Caller

_ROLE = "SELECT role FROM leagues_membership WHERE account_id = %s AND league_id = %s"


def caller_in(league: League, request: HttpRequest, token: Grant | None = None) -> Caller:
    if token:
        role = Role(token.role) if token.league_id == league.pk else Role.VISITOR
        return Caller(role, token.actor, token.issued_by_id)
    if not request.user.is_authenticated:
        return Caller(Role.VISITOR)
    account = request.user.pk
    found = sql.fetch(_ROLE, [account.hex, league.pk])
    return Caller(Role(found[0][0]) if found else Role.VISITOR, Actor("account", account), account)


def find_league(
    request: HttpRequest, slug: str, token: Grant | None = None, watch: bool = False
) -> tuple[League, Caller]:
    """`watch` marks the few addresses that a watch link opens."""
    if league := League.objects.filter(slug=slug).first():
        caller = caller_in(league, request, token)
        if sees_league(caller, league) or (watch and grants.held(request, Scope.WATCH_LINK, league)):
            return league, caller
    raise Http404


def find_game(
    request: HttpRequest, uuid: UUID, token: Grant | None = None, role: Role = Role.VISITOR, watch: bool = False
) -> tuple[Game, Caller]:
    """`role` is what the address needs. A scoring link opens what anyone may see and what a scorekeeper may do,
    but not what is there for the league's members as such."""
    if game := repository.game(uuid):
        league, caller = game.league, caller_in(game.league, request, token)
        may_use_link = not (caller.may_score or token or role == Role.PLAYER)
        if may_use_link and (link := grants.held(request, Scope.SCORING_LINK, league, game)):
            return game, Caller(Role.SCOREKEEPER, Actor("link", link), caller.account, guest=not caller.is_member)
        if sees_game(caller, league, game.status):
            return game, caller
        if watch and not _hidden(caller, league, game.status) and grants.held(request, Scope.WATCH_LINK, league):
            return game, caller
    raise Http404


def sees_game(caller: Caller, league: League, status: str) -> bool:
    return sees_league(caller, league) and not _hidden(caller, league, status)


def _hidden(caller: Caller, league: League, status: str) -> bool:
    return status == Status.PLAYING and not sees_live(caller, league)


def sees_league(caller: Caller, league: League) -> bool:
    return caller.is_member or (league.public and not league.archived)


def sees_live(caller: Caller, league: League) -> bool:
    return caller.may_score or not league.hide_live


def visible_games(caller: Caller, league: League) -> QuerySet[Game]:
    games = league.games.all()
    return games if sees_live(caller, league) else games.exclude(status=Status.PLAYING)
