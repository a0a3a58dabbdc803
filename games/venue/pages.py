"""The venue's pages: a live game, the scoreboard, the clock, and scoring and watch links."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from msgspec import json, to_builtins

from games.access import grants
from games.access.lookup import find_league, sees_game, sees_league
from games.access.models import Scope
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.qr import qr_image
from games.leagues.names import MAX_NAME
from games.leagues.readers import as_visitor
from games.leagues.roles import Role
from games.store.log.models import Game
from games.venue import clocks, live, scoreboard
from games.venue.links import MAX_HOURS, USUAL_HOURS, issue, links_to
from games.venue.live import ANYONE, tagged, watched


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
    with as_visitor(request.league):  # the whole room sees it, whoever's laptop drives it
        state = to_builtins(scoreboard.state(request.league))
    context = {"state": state, "invitation": _qr_to_watch(request, sees_league(ANYONE, request.league))}
    return render(request, "venue/scoreboard.html", context)


@require_safe
def scoreboard_state(request: HttpRequest, league: str) -> HttpResponse:
    found, _ = find_league(request, league, watch=True)
    with as_visitor(found):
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


class LinkForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?",
        max_length=MAX_NAME,
        required=False,
        help_text="Such as “Table 3”. The game’s history shows this beside every move that the link records.",
    )
    hours = forms.IntegerField(label="Hours until it expires", min_value=1, max_value=MAX_HOURS, initial=USUAL_HOURS)


class WatchLinkForm(LinkForm):
    label = forms.CharField(
        label="What is it for?", max_length=MAX_NAME, required=False, help_text="Such as “Finals night”."
    )


@require_safe
@never_cache
def open_link(request: HttpRequest, secret: str, scope: Scope) -> HttpResponse:
    """Redirects, so that the secret is not left in the address bar for the next person to photograph."""
    if not (link := grants.find(scope, secret)):
        return render(request, "venue/dead_link.html", {"scope": scope}, status=404)
    grants.hold(request, link)
    return redirect("score", link.game.uuid) if link.game else redirect("scoreboard", link.league.slug)


@never_cache
@game_page(Role.ORGANISER)
def game_links(request: GameRequest) -> HttpResponse:
    return _links_page(request, request.game, LinkForm, "venue/links.html")


@never_cache
@league_page(Role.ORGANISER)
def watch_links(request: LeagueRequest) -> HttpResponse:
    return _links_page(request, None, WatchLinkForm, "venue/watch_links.html")


def _links_page(request: LeagueRequest, game: Game | None, form_of: type[LinkForm], template: str) -> HttpResponse:
    form, made = form_of(request.POST or None), None
    if form.is_valid():
        with refusal_on(form):
            link, path = issue(request.league, game, request.caller, **form.cleaned_data)
            url = absolute_url(request, path)
            form, made = form_of(), {"link": link, "url": url, "qr": qr_image(url, "QR code of the link")}
    links = links_to(request.league, game).order_by("-created_at")
    listed = [(link, None if game else grants.watch_secret(link.pk)) for link in links]
    context = {"form": form, "made": made, "links": listed, "reachable": reaches_other_devices(request)}
    return render(request, template, context)


@require_POST
@game_page(Role.ORGANISER)
def revoke_link(request: GameRequest, link: UUID) -> HttpResponse:
    revoked = grants.revoke_one(links_to(request.league, request.game), link)
    messages.success(request, f"{revoked} no longer works. What it recorded stays.")
    return redirect("scoring-links", request.game.uuid)


@require_POST
@league_page(Role.ORGANISER)
def revoke_watch_link(request: LeagueRequest, link: UUID) -> HttpResponse:
    messages.success(request, f"{grants.revoke_one(links_to(request.league, None), link)} no longer works.")
    return redirect("watch-links", request.league.slug)
