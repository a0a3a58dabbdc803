"""The erase page and its API call."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from msgspec import structs

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_on
from games.api.endpoints import Endpoint, operation
from games.engine.rejections import Rejected
from games.leagues.names import MAX_NAME, name_key
from games.leagues.roles import Role
from games.people.api.players import PlayerShown, player_shown
from games.people.players import person_in
from slamopolis.erasure import erasing
from slamopolis.erasure.traces import Traces, traces_of


class EraseForm(forms.Form):
    name = forms.CharField(
        label="Type their name to confirm", max_length=MAX_NAME, widget=forms.TextInput({"autocomplete": "off"})
    )


@league_page(Role.ORGANISER)
def erase(request: LeagueRequest, player: UUID) -> HttpResponse:
    person, form = person_in(request.league, player), EraseForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            if name_key(form.cleaned_data["name"]) != person.key:
                raise Rejected("not_confirmed", "That is not their name, so nothing was erased.", field="name")
            messages.success(request, f"Erased. Their games now show “{erasing.erase(request.league, player)}”.")
            if person.account_id == request.caller.account:
                return redirect("home")
            return redirect("players", request.league.slug)
    searched = "in-games" in request.GET
    context = {"form": form, "player": person, "traces": traces_of(person, searched), "searched": searched}
    return render(request, "erasure/erase.html", context)


class PlayerErased(PlayerShown, kw_only=True):
    """`left` is where their name may still be."""

    left: Traces


class Erasure(Endpoint):
    @operation(Role.ORGANISER, answer=PlayerErased, name="player_erase")
    def post(self, player: UUID) -> PlayerErased:
        """Erase a person from the league for good. Their games stay, and every log still verifies."""
        left = traces_of(person_in(self.league, player))
        return PlayerErased(**structs.asdict(player_shown(erasing.erase(self.league, player), self.caller)), left=left)


urlpatterns = [
    path("leagues/<slug:league>/players/<uuid:player>/erase/", erase, name="erase-player"),
    path("api/v1/leagues/<slug:league>/players/<uuid:player>/erasure/", Erasure.as_view(), name="api-erasure"),
]
