"""The pages of the catalogue, of tubes and of one game's Kaps. Only members see tubes, even in a public league."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.catalogue import kaps, naming, tubes
from games.catalogue.models import MAX_POINTS, MAX_STATEMENT, MAX_TUBE, CatalogueKap, Kind, Tube
from games.catalogue.tubes import outside_tube
from games.common import pictures
from games.common.paging import page_of
from games.common.pictures import PictureField
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.leagues.roster import Roster
from games.people.players import people_of
from games.store.projector import table_cache, tables
from games.store.service.callers import Caller

_COUNT = "count-"


class KapForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    attack = forms.IntegerField(min_value=0, max_value=MAX_POINTS)
    defense = forms.IntegerField(min_value=0, max_value=MAX_POINTS)
    kind = forms.ChoiceField(choices=Kind.choices, initial=Kind.CHARACTER, widget=forms.RadioSelect)
    statement = forms.CharField(
        max_length=MAX_STATEMENT,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="The words printed on an Action Kap, if it has any.",
    )
    photo = PictureField(side=kaps.PHOTO_SIDE, required=False)
    remove_photo = forms.BooleanField(label="Remove the photo", required=False)

    def __init__(self, kap: CatalogueKap, data: Any, files: Any) -> None:
        super().__init__(data, files, initial={fact: getattr(kap, fact) for fact in kaps.FACTS})
        self.kap = kap
        if not kap.photo:
            del self.fields["remove_photo"]

    def save(self) -> None:
        data = self.cleaned_data
        kaps.save(kaps.describe(self.kap, *(data[fact] for fact in kaps.FACTS)))
        if data["photo"] or data.get("remove_photo"):
            kaps.set_photo(self.kap, data["photo"])


class TubeForm(forms.Form):
    """Beside its fields it takes a `count-<id>` for each Kap in the tube."""

    player = forms.CharField(
        max_length=MAX_NAME,
        widget=forms.TextInput({"list": "players", "autocomplete": "off"}),
        help_text="A name that the league does not know becomes a new player.",
    )
    name = forms.CharField(label="Name of the tube", max_length=MAX_NAME, initial="Main tube")

    def __init__(self, league: League, tube: Tube, data: Any) -> None:
        super().__init__(data, initial={"name": tube.name} if tube.name else None)
        self.league, self.tube = league, tube
        self.counts = {} if self.is_bound else tubes.counts_of(tube)
        if tube.player_id:
            del self.fields["player"]

    def clean(self) -> None:
        count = forms.IntegerField(min_value=0, max_value=MAX_TUBE, required=False)
        sent: dict[UUID, int] = {
            forms.UUIDField().clean(field.removeprefix(_COUNT)): count.clean(self.data[field]) or 0
            for field in self.data
            if field.startswith(_COUNT)
        }
        # A Kap that has left the catalogue meanwhile drops out, and the rest of the form is shown again.
        found = self.league.kaps.in_bulk(sent)
        self.counts = {found[id]: number for id, number in sent.items() if id in found and number}
        if len(found) < len(sent):
            raise forms.ValidationError(
                "A Kap has left the catalogue since you added it. Check the list and save again."
            )

    @transaction.atomic
    def save(self, caller: Caller) -> None:
        if "player" in self.fields:
            roster = Roster(self.league)
            self.tube.player = roster.player(self.cleaned_data["player"])
            roster.save()
        tubes.require_may_change(caller, self.tube.player)
        tubes.save(self.tube, self.cleaned_data["name"], self.counts)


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
    with refusal_as_message(request, f"{found} has left the catalogue. Games that it was played in are unchanged."):
        kaps.remove(found)
    return redirect("kaps", request.league.slug)


def photo(request: LeagueRequest, kap: UUID) -> HttpResponseBase:
    return pictures.serve(get_object_or_404(request.league.kaps, pk=kap).photo)


photo_in_catalogue, photo_in_picker = league_page()(photo), game_page(Role.SCOREKEEPER)(photo)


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
    contents = [
        {"id": kap.pk, "name": kap.name, "attack": kap.attack, "defense": kap.defense, "kind": kap.kind, "count": n}
        for kap, n in form.counts.items()
    ]
    context = {"form": form, "tube": tube, "stored": stored, "players": players, "most": MAX_TUBE, "contents": contents}
    return render(request, "catalogue/edit_tube.html", context)


@require_POST
@league_page(Role.PLAYER)
def remove_tube(request: LeagueRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_league(request.league), pk=tube)
    _require_may_change(request, found)
    with refusal_as_message(request, f"{found} is deleted. Games that it was brought to are unchanged."):
        tubes.remove(found)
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
    table, brought = table_cache.peek(game), dict(game.tubes.values_list("player", "name"))
    # Those with no name yet come first, so that each save brings the next ones up.
    nameless = sorted(naming.unnamed(table), key=lambda kap: kap.id in names)
    context = {
        "nameless": [
            (kap, seats[table.owners[kap.id]], (names | typed).get(kap.id, "")) for kap in nameless[:NAMED_AT_ONCE]
        ],
        "more": max(len(nameless) - NAMED_AT_ONCE, 0),
        "suggestions": game.league.kaps.order_by("folded")[:SUGGESTED],
        "brought": [(seat, brought.get(seat.player_id)) for seat in seats],
        "outside": [
            (each, seats[each.seat], each.kap.name or names.get(each.kap.id))
            for each in outside_tube(game, tables.line(game))
        ],
    }
    return render(request, "catalogue/game_kaps.html", context)
