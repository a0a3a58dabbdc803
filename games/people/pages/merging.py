"""Merging, unmerging and erasing players."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.paging import page_of
from games.engine.rejections import Rejected
from games.leagues.names import MAX_NAME, name_key
from games.leagues.roles import Role
from games.people import erasing, merging
from games.people.players import people_of, person_in
from games.people.traces import traces_of


class MergeForm(forms.Form):
    def __init__(self, request: LeagueRequest) -> None:
        super().__init__(request.POST or None, initial={"duplicate": request.GET.get("duplicate")})
        people = people_of(request.league).order_by("search_name")
        for name, label in (("duplicate", "The duplicate"), ("into", "The name to keep")):
            self.fields[name] = forms.ModelChoiceField(people, label=label, empty_label="Choose a player")


class EraseForm(forms.Form):
    name = forms.CharField(
        label="Type their name to confirm", max_length=MAX_NAME, widget=forms.TextInput({"autocomplete": "off"})
    )


@league_page(Role.ORGANISER)
def merges(request: LeagueRequest) -> HttpResponse:
    league, form = request.league, MergeForm(request)
    if form.is_valid():
        with refusal_on(form):
            alias = merging.merge(league, form.cleaned_data["duplicate"].pk, form.cleaned_data["into"].pk)
            messages.success(request, f"{alias}’s games now count for {alias.person}.")
            return redirect("merges", league.slug)
    page = page_of(request, merging.aliases_of(league), "search_name", "id")
    return render(request, "people/merges.html", {"form": form, "page": page, "pairs": merging.suggestions(league)})


@league_page(Role.ORGANISER)
@require_POST
def unmerge(request: LeagueRequest, player: UUID) -> HttpResponse:
    with refusal_as_message(request):
        messages.success(request, f"{merging.unmerge(request.league, player)} is a separate player again.")
    return redirect("merges", request.league.slug)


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
    return render(request, "people/erase.html", context)
