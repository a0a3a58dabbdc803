"""Opens a shared thing for whoever has its address. No cookie is read, and the names are a visitor's."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from games.access import grants
from games.access.lookup import sees_league, sees_live
from games.access.models import Scope
from games.leagues.models import League
from games.leagues.readers import as_visitor
from games.store.log.models import Game, Status
from games.venue.live import ANYONE
from slamopolis.sharing.shares import kind_and_key
from slamopolis.sharing.things import Kind, Thing, find_thing

ThingView = Callable[[HttpRequest, Thing[Any]], HttpResponse]


def page(template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """Rendered without the request, so that no template can tell who is looking."""
    return HttpResponse(render_to_string(template, context), status=status)


def _named(secret: str = "", kind: str = "", key: UUID | None = None) -> tuple[League, str, str]:
    if secret:
        if grant := grants.find(Scope.SHARE, secret):
            return grant.league, *kind_and_key(grant)
    else:
        league = League.objects.filter(**{"games__uuid" if kind == Kind.REPLAY else "seasons": key}).first()
        if league and sees_league(ANYONE, league):
            return league, kind, str(key)
    raise Http404


def _is_hidden(thing: Thing[object]) -> bool:
    in_play = isinstance(thing.subject, Game) and thing.subject.status == Status.PLAYING
    return in_play and not sees_live(ANYONE, thing.league)


def shared(kinds: Collection[Kind]) -> Callable[[ThingView], Callable[..., HttpResponse]]:
    """For an address with a grant's `secret`, or with the `kind` and `key` of a public league's thing."""

    def decorate(view: ThingView) -> Callable[..., HttpResponse]:
        def answer(request: HttpRequest, league: League, kind: str, key: str) -> HttpResponse:
            with as_visitor(league), timezone.override(league.zone):
                if kind not in kinds or _is_hidden(thing := find_thing(league, kind, key)):
                    raise Http404
                return view(request, thing)

        @csrf_exempt  # nothing is written, and the check would read a cookie
        @require_safe
        @wraps(view)
        def opened(request: HttpRequest, **path: Any) -> HttpResponse:
            try:
                response = answer(request, *_named(**path))
            except Http404:
                response = page("sharing/gone.html", {}, 404)
            response["Cache-Control"] = "private, no-cache"  # or a proxy could serve it after it is revoked
            return response

        return opened

    return decorate
