"""Merging and unmerging players."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.paging import page_of
from games.leagues.roles import Role
from games.people import merging
from games.people.players import people_of


class MergeForm(forms.Form):
    def __init__(self, request: LeagueRequest) -> None:
        super().__init__(request.POST or None, initial={"duplicate": request.GET.get("duplicate")})
        people = people_of(request.league).order_by("search_name")
        for name, label in (("duplicate", "The duplicate"), ("into", "The name to keep")):
            self.fields[name] = forms.ModelChoiceField(people, label=label, empty_label="Choose a player")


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
