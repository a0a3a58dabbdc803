"""The pages of the catalogue, of tubes and of one game's Kaps. Only members see tubes, even in a public league."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.catalogue import kaps, naming, tubes
from games.catalogue.flags import outside_tube
from games.catalogue.forms import KapForm, TubeForm
from games.catalogue.models import MAX_TUBE, CatalogueKap, Tube
from games.common import pictures
from games.common.paging import page_of
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.people.players import people_of
from games.store.log.models import Game
from games.store.projector import table_cache, tables
from games.store.projector.models import Seat

NAMED_AT_ONCE = 100
SUGGESTED = 300
_NAME = "name-"


@league_page()
def catalogue(request: LeagueRequest) -> HttpResponse:
    text = request.GET.get("q", "")[:MAX_NAME]
    page = page_of(request, kaps.search(request.league, text), "folded", size=60)
    return render(request, "catalogue/kaps.html", {"page": page, "text": text})


@league_page(Role.SCOREKEEPER)
def edit_kap(request: LeagueRequest, kap: UUID | None = None) -> HttpResponse:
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
def remove_kap(request: LeagueRequest, kap: UUID) -> HttpResponse:
    found = get_object_or_404(request.league.kaps, pk=kap)
    with refusal_as_message(request):
        kaps.remove(found)
        messages.success(request, f"{found} has left the catalogue. Games that it was played in are unchanged.")
    return redirect("kaps", request.league.slug)


@league_page()
def photo(request: LeagueRequest, kap: UUID) -> HttpResponseBase:
    return _photo_of(request.league, kap)


@game_page(Role.SCOREKEEPER)
def photo_in_picker(request: GameRequest, kap: UUID) -> HttpResponseBase:
    return _photo_of(request.league, kap)


def _photo_of(league: League, kap: UUID) -> HttpResponseBase:
    if not (name := get_object_or_404(league.kaps, pk=kap).photo):
        raise Http404
    return pictures.serve(name)


def _own_player(request: LeagueRequest) -> Player | None:
    found = request.league.players.filter(account=request.user.pk).first()
    return found.person if found else None


@league_page(Role.PLAYER)
def list_tubes(request: LeagueRequest) -> HttpResponse:
    text = tidy(request.GET.get("q", "")[:MAX_NAME])
    page = page_of(request, tubes.search(request.league, text), "-used_at")
    may_add = request.caller.may_score or _own_player(request) is not None
    return render(request, "catalogue/tubes.html", {"page": page, "text": text, "may_add": may_add})


@league_page(Role.PLAYER)
def new_tube(request: LeagueRequest) -> HttpResponse:
    if request.caller.may_score:
        return _edit_tube(request, Tube())
    if player := _own_player(request):
        return _edit_tube(request, Tube(player=player))
    messages.warning(request, "Your account is not linked to a player yet. Claim your record under Players.")
    return redirect("tubes", request.league.slug)


@league_page(Role.PLAYER)
def show_tube(request: LeagueRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_league(request.league), pk=tube)
    if request.method == "POST":
        _require_may_change(request, found)
    elif request.league.archived or not tubes.may_change(request.caller, found.player):
        return render(request, "catalogue/tube.html", {"tube": found, "counts": tubes.counts_of(found).items()})
    return _edit_tube(request, found)


def _edit_tube(request: LeagueRequest, tube: Tube) -> HttpResponse:
    league, stored = request.league, not tube._state.adding
    form = TubeForm(league, tube, request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            form.save(request.caller)
            messages.success(request, f"{tube} is saved, with {tube.size} Kap{pluralize(tube.size)}.")
            return redirect("tubes", league.slug)
    players = people_of(league).order_by("search_name")[:SUGGESTED]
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
def remove_tube(request: LeagueRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_league(request.league), pk=tube)
    _require_may_change(request, found)
    with refusal_as_message(request):
        tubes.remove(found)
        messages.success(request, f"{found} is deleted. Games that it was brought to are unchanged.")
    return redirect("tubes", request.league.slug)


def _require_may_change(request: LeagueRequest, tube: Tube) -> None:
    if not tubes.may_change(request.caller, tube.player):
        raise PermissionDenied(tubes.NOT_YOURS)


@game_page(Role.SCOREKEEPER)
def game_kaps(request: GameRequest) -> HttpResponse:
    """The Kaps still to be named, the tubes that were brought, and what was played from outside them."""
    game = request.game
    typed = {field.removeprefix(_NAME): name for field, name in request.POST.dict().items() if field.startswith(_NAME)}
    if request.method == "POST":
        with refusal_as_message(request):
            naming.name_kaps(game, request.caller, typed, to_catalogue="to_catalogue" in request.POST)
            messages.success(request, "The names are saved.")
            return redirect("game-kaps", game.uuid)
    seats, names = list(game.seats.select_related("player__merged_into")), naming.later_names(game)
    table = table_cache.peek(game)
    # Those with no name yet come first, so that each save brings the next ones up.
    nameless = sorted(naming.unnamed(table), key=lambda kap: kap.id in names)
    context = {
        "nameless": [
            (kap, seats[table.owners[kap.id]], (names | typed).get(kap.id, "")) for kap in nameless[:NAMED_AT_ONCE]
        ],
        "more": max(len(nameless) - NAMED_AT_ONCE, 0),
        "suggestions": game.league.kaps.order_by("folded")[:SUGGESTED],
        "brought": _brought(game, seats),
        "outside": [
            (each, seats[each.seat], each.kap.name or names.get(each.kap.id))
            for each in outside_tube(game, tables.line(game))
        ],
    }
    return render(request, "catalogue/game_kaps.html", context)


def _brought(game: Game, seats: list[Seat]) -> list[tuple[Seat, str | None]]:
    names = dict(game.tubes.values_list("player", "name"))
    return [(seat, names.get(seat.player_id)) for seat in seats]
