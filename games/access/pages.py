"""Decorators for pages. `Role.VISITOR` is anyone who may see the league; `watch` adds a watch link's holder."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from games.access.lookup import find_game, find_league, find_player, sees_league
from games.access.network import View, may_send_password
from games.common.idempotency.requests import once_per_form
from games.leagues.models import League, Player
from games.leagues.readers import short_names
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.service.callers import Caller


class LeagueRequest(HttpRequest):
    """Templates get these attributes too, as `league`, `caller` and `game`."""

    league: League
    caller: Caller


class GameRequest(LeagueRequest):
    game: Game


class PlayerRequest(LeagueRequest):
    player: Player


def league_page(role: Role = Role.VISITOR, *, watch: bool = False) -> Callable[[View], View]:
    """For addresses with `<slug:league>`."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        request.league, request.caller = find_league(request, kwargs.pop("league"), watch=watch)

    return guard(role, find)


def game_page(role: Role = Role.VISITOR, *, watch: bool = False) -> Callable[[View], View]:
    """For addresses with `<uuid:game>`."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        request.game, request.caller = find_game(request, kwargs.pop("game"), role=role, watch=watch)
        request.league = request.game.league

    return guard(role, find)


def player_page(view: View) -> View:
    """For addresses with `<slug:league>` and `<uuid:player>`, which only that player opens, by pass or signed in."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        request.league, _ = find_league(request, kwargs.pop("league"))
        request.player, request.caller = find_player(request.league, request, kwargs.pop("player"))

    return guard(Role.VISITOR, find, _ask_for_pass)(view)


def _ask_for_pass(request: HttpRequest) -> HttpResponseBase:
    return render(request, "access/no_pass.html", status=404)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    return redirect_to_login(request.get_full_path())


def guard(
    role: Role, find: Callable[[Any, dict[str, Any]], None], turn_away: View = _ask_to_sign_in
) -> Callable[[View], View]:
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
                return turn_away(request)
            with timezone.override(request.league.zone):
                return view(request, **kwargs)

        return guarded

    return decorate


def context(request: HttpRequest) -> dict[str, object]:
    """`league_closed` is true for a link's holder, who sees what it opens and nothing else of the league."""
    found = {name: getattr(request, name) for name in ("league", "caller", "game", "player") if hasattr(request, name)}
    closed = "caller" in found and not sees_league(found["caller"], found["league"])
    return found | {
        "league_closed": closed,
        "short_names": short_names,
        "may_send_password": lambda: may_send_password(request),
    }
