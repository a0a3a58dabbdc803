"""A league's catalogue."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.catalogue import kaps
from games.catalogue.forms import KapForm
from games.catalogue.models import CatalogueKap
from games.common import pictures
from games.common.paging import page_of
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role


@league_page()
def catalogue(request: LeagueRequest) -> HttpResponse:
    text = request.GET.get("q", "")[:MAX_NAME]
    page = page_of(request, kaps.search(request.league, text), "folded", size=60)
    return render(request, "catalogue/kaps.html", {"page": page, "text": text})


@league_page(Role.SCOREKEEPER)
def edit(request: LeagueRequest, kap: UUID | None = None) -> HttpResponse:
    league = request.league
    found = get_object_or_404(league.kaps, pk=kap) if kap else CatalogueKap(league=league)
    form = KapForm(found, request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_on(form):
            form.save()
            messages.success(request, f"{found} is saved.")
            return redirect("new-kap" if "another" in request.POST else "kaps", league.slug)
    return render(request, "catalogue/kap.html", {"form": form, "kap": found if kap else None})


@require_POST
@league_page(Role.SCOREKEEPER)
def remove(request: LeagueRequest, kap: UUID) -> HttpResponse:
    found = get_object_or_404(request.league.kaps, pk=kap)
    with refusal_as_message(request):
        kaps.remove(found)
        messages.success(request, f"{found} has left the catalogue. Games that it was played in are unchanged.")
    return redirect("kaps", request.league.slug)


@league_page()
def photo(request: LeagueRequest, kap: UUID) -> HttpResponseBase:
    return photo_of(request.league, kap)


@game_page(Role.SCOREKEEPER)
def photo_in_picker(request: GameRequest, kap: UUID) -> HttpResponseBase:
    return photo_of(request.league, kap)


def photo_of(league: League, kap: UUID) -> HttpResponseBase:
    if not (name := get_object_or_404(league.kaps, pk=kap).photo):
        raise Http404
    return pictures.serve(name)
