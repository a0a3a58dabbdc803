"""Handing out scoring links, and opening one."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import links
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, game_page
from games.leagues.roles import Role
from games.people.pages.support import refusal_on
from games.qr import qr_image
from games.venue.forms import LinkForm


@require_safe
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Redirects, so that the secret is not left in the address bar for the next person to photograph."""
    if not (link := links.opened_by(secret)):
        return render(request, "venue/dead_link.html", status=404)
    links.hold(request, link)
    return redirect("score", link.game.uuid)


@never_cache
@game_page(Role.ORGANISER)
def game_links(request: GameRequest) -> HttpResponse:
    form, made = LinkForm(request.POST or None), None
    if form.is_valid():
        with refusal_on(form):
            until = links.in_hours(form.cleaned_data["hours"])
            link, path = links.issue(request.game, request.caller, form.cleaned_data["label"], until)
            url = absolute_url(request, path)
            form, made = LinkForm(), {"link": link, "url": url, "qr": qr_image(url, "QR code of the scoring link")}
    context = {
        "form": form,
        "made": made,
        "links": request.game.scoring_links.order_by("-created_at"),
        "reachable": reaches_other_devices(request),
    }
    return render(request, "venue/links.html", context)


@require_POST
@game_page(Role.ORGANISER)
def revoke_link(request: GameRequest, link: UUID) -> HttpResponse:
    found = get_object_or_404(request.game.scoring_links, pk=link)
    links.revoke(request.game.scoring_links.filter(pk=link))
    messages.success(request, f"{found} no longer works. What it recorded stays.")
    return redirect("scoring-links", request.game.uuid)
