"""Decorators for pages. `Role.VISITOR` is anyone who may see the league; `watch` adds a watch link's holder."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone

from games.access.lookup import find_game, find_league, sees_league
from games.access.network import View, may_send_password
from games.common.idempotency.requests import once_per_form
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.service.callers import Caller


class LeagueRequest(HttpRequest):
    """Templates get these attributes too, as `league`, `caller` and `game`."""

    league: League
    caller: Caller


class GameRequest(LeagueRequest):
    game: Game


def league_page(role: Role = Role.VISITOR, *, watch: bool = False) -> Callable[[View], View]:
    """For addresses with `<slug:league>`."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        request.league, request.caller = find_league(request, kwargs.pop("league"), watch=watch)

    return _guard(role, find)


def game_page(role: Role = Role.VISITOR, *, watch: bool = False) -> Callable[[View], View]:
    """For addresses with `<uuid:game>`."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        request.game, request.caller = find_game(request, kwargs.pop("game"), role=role, watch=watch)
        request.league = request.game.league

    return _guard(role, find)


def _guard(role: Role, find: Callable[[Any, dict[str, Any]], None]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        view = once_per_form(view)

        @wraps(view)
        def guarded(request: LeagueRequest, **kwargs: Any) -> HttpResponseBase:
            try:
                find(request, kwargs)
                if request.caller.role < role:
                    raise PermissionDenied(f"This page needs the {role.word} role.")
            except (Http404, PermissionDenied):
                if request.user.is_authenticated:
                    raise
                return redirect_to_login(request.get_full_path())
            with timezone.override(request.league.zone):
                return view(request, **kwargs)

        return guarded

    return decorate


def context(request: HttpRequest) -> dict[str, object]:
    """`league_closed` is true for a link's holder, who sees what it opens and nothing else of the league."""
    found = {name: getattr(request, name) for name in ("league", "caller", "game") if hasattr(request, name)}
    closed = "caller" in found and not sees_league(found["caller"], found["league"])
    return found | {"league_closed": closed, "may_send_password": lambda: may_send_password(request)}
