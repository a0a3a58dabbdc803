"""Opening a pass; the organiser's list of passes, and the cards to print."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import grants
from games.access.models import Scope
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message
from games.common.paging import page_of
from games.common.qr import qr_image
from games.leagues.names import MAX_NAME
from games.leagues.readers import as_member
from games.leagues.roles import Role
from games.people import passes
from games.people.passes import Card
from games.people.players import person_in, search_people


@require_safe
@never_cache
@as_member()
def open_pass(request: HttpRequest, secret: str) -> HttpResponse:
    """Redirects, so that the secret is not left in the address bar."""
    found = grants.find(Scope.PASS, secret)
    if not (found and found.player):
        return render(request, "people/dead_pass.html", status=404)
    grants.hold(request, found)
    return redirect(settings.PASS_REDIRECT_URL, found.league.slug, found.player.person.pk)


@league_page(Role.ORGANISER)
def list_passes(request: LeagueRequest) -> HttpResponse:
    search = request.GET.get("q", "")[:MAX_NAME]
    page = page_of(request, search_people(request.league, search), "search_name", "id")
    context = {"page": page, "search": search, "holders": passes.holders(request.league)}
    return render(request, "people/passes.html", context)


@require_POST
@never_cache
@league_page(Role.ORGANISER)
def print_passes(request: LeagueRequest, player: UUID | None = None) -> HttpResponse:
    with refusal_as_message(request):
        return _sheet(request, passes.cards(request.league, request.caller, player))
    return redirect("passes", request.league.slug)


@never_cache
@league_page(Role.ORGANISER)
def replace_passes(request: LeagueRequest, player: UUID | None = None) -> HttpResponse:
    whose = f"{person_in(request.league, player)}’s pass" if player else "every pass"
    if request.method != "POST":
        outcome = "The old one stops working at once, on every phone. What was done with it stays."
        question = {"question": f"Replace {whose}?", "outcome": outcome, "action": "Replace"}
        return render(request, "ask_first.html", question | {"back": reverse("passes", args=[request.league.slug])})
    with refusal_as_message(request):
        return _sheet(request, passes.replace(request.league, request.caller, player))
    return redirect("passes", request.league.slug)


@require_POST
@league_page(Role.ORGANISER)
def stop_pass(request: LeagueRequest, player: UUID) -> HttpResponse:
    passes.stop(request.league, request.caller, player)
    messages.success(request, f"{person_in(request.league, player)}’s pass no longer works.")
    return redirect("passes", request.league.slug)


def _sheet(request: LeagueRequest, cards: list[Card]) -> HttpResponse:
    urls = [absolute_url(request, card.path) for card in cards]
    drawn = [
        (card, url, qr_image(url, f"QR code of {card.player}’s pass")) for card, url in zip(cards, urls, strict=True)
    ]
    return render(request, "people/pass_cards.html", {"cards": drawn, "reachable": reaches_other_devices(request)})
