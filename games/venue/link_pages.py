"""Opening, making and revoking scoring links and watch links."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import grants
from games.access.models import Scope
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_on
from games.common.qr import qr_image
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.store.log.models import Game
from games.venue.links import MAX_HOURS, USUAL_HOURS, issue, links_to


class LinkForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?",
        max_length=MAX_NAME,
        required=False,
        help_text="Such as “Table 3”. The audit page shows this beside every move that the link records.",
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
