"""The venue's pages: a live game, the scoreboard and the clock."""

from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec import json, to_builtins

from games.access import grants
from games.access.lookup import find_league, sees_game, sees_league
from games.access.models import Scope
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.qr import qr_image
from games.leagues.roles import Role
from games.venue import clocks, live, scoreboard
from games.venue.polling import ANYONE, tagged, watched


@never_cache  # a page from the browser's history would start its clock from an old time
@game_page(watch=True)
def live_game(request: GameRequest) -> HttpResponse:
    game = request.game
    watching = not request.caller.by_link and not sees_league(request.caller, game.league)
    if game.result_only:
        return redirect("scoreboard", game.league.slug) if watching else redirect(game)
    context = {
        "state": json.decode(json.encode(live.state(game, live.tag(game)))),
        "invitation": _qr_to_watch(request, sees_game(ANYONE, game.league, game.status)),
        "watching": watching,
    }
    return render(request, "venue/live.html", context)


@require_safe
def live_state(request: HttpRequest, game: UUID) -> HttpResponse:
    if (found := watched(request, game, watch=True)).result_only:
        raise Http404
    tag = live.tag(found)
    return tagged(request, tag, lambda: live.state(found, tag))


@never_cache
@league_page(watch=True)
def league_scoreboard(request: LeagueRequest) -> HttpResponse:
    context = {
        "state": to_builtins(scoreboard.state(request.league)),
        "invitation": _qr_to_watch(request, sees_league(ANYONE, request.league)),
    }
    return render(request, "venue/scoreboard.html", context)


@require_safe
def scoreboard_state(request: HttpRequest, league: str) -> HttpResponse:
    found, _ = find_league(request, league, watch=True)
    return tagged(request, scoreboard.tag(found), lambda: scoreboard.state(found))


def _qr_to_watch(request: LeagueRequest, is_open: bool) -> dict[str, str] | None:
    """For another phone: this page's address if anyone may see it, or the watch link that this browser holds."""
    link = None if is_open else grants.held(request, Scope.WATCH_LINK, request.league)
    if not (is_open or link) or not reaches_other_devices(request):
        return None
    url = absolute_url(request, reverse("watch-link", args=[grants.watch_secret(link)]) if link else request.path)
    return {"url": url, "qr": qr_image(url, "QR code for watching on a phone")}


class ClockForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=clocks.MAX_MINUTES, initial=30)


@game_page(Role.SCOREKEEPER)
def clock(request: GameRequest) -> HttpResponse:
    game, current = request.game, clocks.of(request.game)
    if "remove" in request.POST:
        with refusal_as_message(request):
            clocks.remove(game, request.caller)
        return redirect("score", game.uuid)
    form = ClockForm(request.POST or None, initial={"minutes": current.minutes} if current else None)
    if form.is_valid():
        with refusal_on(form):
            clocks.set_to(game, request.caller, form.cleaned_data["minutes"])
            return redirect("score", game.uuid)
    return render(request, "venue/set_clock.html", {"form": form, "clock": current})
