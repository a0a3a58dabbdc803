"""Registered tubes. They are for the league's members only, even where the league is public."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.catalogue import tubes
from games.catalogue.forms import TubeForm
from games.catalogue.models import MAX_TUBE, Tube
from games.common.paging import page_of
from games.leagues.models import Player
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.people.players import people_of

NAMES_SUGGESTED = 300


def _own_player(request: LeagueRequest) -> Player | None:
    found = request.league.players.filter(account=request.user.pk).first()
    return found.person if found else None


@league_page(Role.PLAYER)
def registered(request: LeagueRequest) -> HttpResponse:
    text = tidy(request.GET.get("q", "")[:MAX_NAME])
    page = page_of(request, tubes.search(request.league, text), "-used_at")
    may_add = request.caller.may_score or _own_player(request) is not None
    return render(request, "catalogue/tubes.html", {"page": page, "text": text, "may_add": may_add})


@league_page(Role.PLAYER)
def new(request: LeagueRequest) -> HttpResponse:
    if request.caller.may_score:
        return _edit(request, Tube())
    if player := _own_player(request):
        return _edit(request, Tube(player=player))
    messages.warning(request, "Your account is not linked to a player yet. Claim your record under Players.")
    return redirect("tubes", request.league.slug)


@league_page(Role.PLAYER)
def one(request: LeagueRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_league(request.league), pk=tube)
    if request.method == "POST":
        _require_keeper(request, found)
    elif request.league.archived or not tubes.may_change(request.caller, found.player):
        return render(request, "catalogue/tube.html", {"tube": found, "counts": tubes.counts_of(found).items()})
    return _edit(request, found)


def _edit(request: LeagueRequest, tube: Tube) -> HttpResponse:
    league, stored = request.league, not tube._state.adding
    form = TubeForm(league, tube, request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            form.save(request.caller)
            messages.success(request, f"{tube} is saved, with {tube.size} Kap{pluralize(tube.size)}.")
            return redirect("tubes", league.slug)
    players = people_of(league).order_by("search_name")[:NAMES_SUGGESTED]
    context = {
        "form": form,
        "tube": tube,
        "stored": stored,
        "players": players,
        "most": MAX_TUBE,
        "contents": [
            {"id": kap.pk, "name": kap.name, "attack": kap.attack, "defense": kap.defense, "kind": kap.kind, "count": n}
            for kap, n in form.counts.items()
        ],
    }
    return render(request, "catalogue/edit_tube.html", context)


@require_POST
@league_page(Role.PLAYER)
def remove(request: LeagueRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_league(request.league), pk=tube)
    _require_keeper(request, found)
    with refusal_as_message(request):
        tubes.remove(found)
        messages.success(request, f"{found} is deleted. Games that it was brought to are unchanged.")
    return redirect("tubes", request.league.slug)


def _require_keeper(request: LeagueRequest, tube: Tube) -> None:
    if not tubes.may_change(request.caller, tube.player):
        raise PermissionDenied(tubes.NOT_YOURS)
