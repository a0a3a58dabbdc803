"""Opening, making and revoking scoring links and watch links."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import links
from games.access.models import Link, ScoringLink, WatchLink
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_on
from games.common.qr import qr_image
from games.leagues.roles import Role
from games.venue.forms import LinkForm, WatchLinkForm


@require_safe
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Redirects, so that the secret is not left in the address bar for the next person to photograph."""
    if not (link := links.opened_by(ScoringLink, secret)):
        return render(request, "venue/dead_link.html", {"kind": "scoring"}, status=404)
    links.hold(request, link)
    return redirect("score", link.game.uuid)


@require_safe
@never_cache
def open_watch_link(request: HttpRequest, secret: str) -> HttpResponse:
    if not (link := links.opened_by(WatchLink, secret)):
        return render(request, "venue/dead_link.html", {"kind": "watch"}, status=404)
    links.hold(request, link)
    return redirect("scoreboard", link.league.slug)


@never_cache
@game_page(Role.ORGANISER)
def game_links(request: GameRequest) -> HttpResponse:
    context = _making(request, LinkForm, partial(links.issue, request.game, request.caller))
    listed = [(link, None) for link in request.game.scoring_links.order_by("-created_at")]
    return render(request, "venue/links.html", context | {"links": listed})


@never_cache
@league_page(Role.ORGANISER)
def watch_links(request: LeagueRequest) -> HttpResponse:
    context = _making(request, WatchLinkForm, partial(links.issue_watch, request.league, request.caller))
    listed = [(link, links.watch_path(link.pk)) for link in request.league.watch_links.order_by("-created_at")]
    return render(request, "venue/watch_links.html", context | {"links": listed})


def _making(
    request: HttpRequest, form_of: type[LinkForm], issue: Callable[[str, datetime], tuple[Link, str]]
) -> dict[str, object]:
    form, made = form_of(request.POST or None), None
    if form.is_valid():
        with refusal_on(form):
            link, path = issue(form.cleaned_data["label"], links.in_hours(form.cleaned_data["hours"]))
            url = absolute_url(request, path)
            form, made = form_of(), {"link": link, "url": url, "qr": qr_image(url, "QR code of the link")}
    return {"form": form, "made": made, "reachable": reaches_other_devices(request)}


@require_POST
@game_page(Role.ORGANISER)
def revoke_link(request: GameRequest, link: UUID) -> HttpResponse:
    messages.success(
        request, f"{revoked(request.game.scoring_links.all(), link)} no longer works. What it recorded stays."
    )
    return redirect("scoring-links", request.game.uuid)


@require_POST
@league_page(Role.ORGANISER)
def revoke_watch_link(request: LeagueRequest, link: UUID) -> HttpResponse:
    messages.success(request, f"{revoked(request.league.watch_links.all(), link)} no longer works.")
    return redirect("watch-links", request.league.slug)


def revoked(among: QuerySet[links.L], link: UUID) -> links.L:
    found = get_object_or_404(among, pk=link)
    links.revoke(among.filter(pk=link))
    return found
