"""A league's players, their claims and their merges."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import download, wants_download
from games.common.paging import page_of
from games.leagues.models import MAX_EMAIL
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.leagues.short_names import MAX_SHORT
from games.people import merging
from games.people.choices import PlayerChoice
from games.people.claims import make_claim, unlink_account, withdraw_claim
from games.people.pages.support import ask_first
from games.people.players import (
    MAX_ADDED_AT_ONCE,
    add_player,
    add_players,
    change_player,
    email_of,
    people_of,
    person_in,
    search_people,
)


class PlayerForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, widget=forms.TextInput({"autocomplete": "off"}))
    email = forms.EmailField(
        label="E-mail (optional)", max_length=MAX_EMAIL, required=False, help_text="Only organisers see it."
    )


class EditPlayerForm(PlayerForm):
    field_order = ["name", "short_name"]
    short_name = forms.CharField(
        max_length=MAX_SHORT,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="What visitors and the big screen see. Empty it to have it made from the name again.",
    )


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Names, one on each line",
        widget=forms.Textarea({"rows": 10, "autofocus": True}),
        max_length=MAX_ADDED_AT_ONCE * (MAX_NAME + 2),
        help_text="If two children share a name, add an initial: Sam B and Sam K.",
    )


@league_page()
def players(request: LeagueRequest) -> HttpResponse:
    league, caller = request.league, request.caller
    found = search_people(league, request.GET.get("q", "")).order_by("search_name", "id")
    if wants_download(request):
        if caller.may_organise:
            return download(request, "players", ["name", "email"], ((each.name, email_of(each)) for each in found))
        return download(request, "players", ["name"], found.values_list("name"))
    page = page_of(request, found, "search_name", "id", size=50)
    context = {
        "page": page,
        "rows": [(each, email_of(each) if caller.may_organise else "") for each in page.items],
        "may_claim": caller.is_member and not league.archived and not people_of(league).filter(account=caller.account),
        "claim": caller.is_member and league.claims.filter(account=caller.account).first(),
        "waiting": caller.may_organise and league.claims.filter(refused=False).count(),
    }
    return render(request, "people/players.html", context)


@league_page(Role.ORGANISER)
def new_player(request: LeagueRequest) -> HttpResponse:
    form = PlayerForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            messages.success(request, f"{add_player(request.league, **form.cleaned_data)} is added.")
            return redirect("new-player" if "another" in request.POST else "players", request.league.slug)
    return render(request, "people/new_player.html", {"form": form})


@league_page(Role.ORGANISER)
def new_players(request: LeagueRequest) -> HttpResponse:
    form = NamesForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            added = add_players(request.league, list(filter(str.strip, form.cleaned_data["names"].splitlines())))
            messages.success(request, f"{added} new player{pluralize(added, ' is,s are')} added.")
            return redirect("players" if request.league.games.exists() else "league", request.league.slug)
    return render(request, "people/new_players.html", {"form": form})


@league_page(Role.ORGANISER)
def edit_player(request: LeagueRequest, player: UUID) -> HttpResponse:
    person = person_in(request.league, player)
    form = EditPlayerForm(
        request.POST or None, initial={"name": person.name, "short_name": person.short_name, "email": email_of(person)}
    )
    if form.is_valid():
        with refusal_on(form):
            saved = change_player(request.league, player, **form.cleaned_data)
            differs = saved.short_name != saved.name and not request.league.full_names
            messages.success(request, f"{saved} is saved." + f" Visitors see “{saved.short_name}”." * differs)
            return redirect("players", request.league.slug)
    return render(request, "people/edit_player.html", {"form": form, "player": person})


@league_page(Role.ORGANISER)
def unlink(request: LeagueRequest, player: UUID) -> HttpResponse:
    back = reverse("edit-player", args=[request.league.slug, player])
    if request.method != "POST":
        person = person_in(request.league, player)
        outcome = "The account stays a member, but can no longer sign off or dispute as this player, and can never "
        outcome += "rule on their games. Linking it again needs a new claim or invitation."
        return ask_first(request, f"Unlink {person} from their account?", outcome, "Unlink account", back)
    with refusal_as_message(request, "The account is unlinked. It stays a member, and cannot rule on their games."):
        unlink_account(request.league, player)
    return redirect(back)


@league_page(Role.PLAYER)
@require_POST
def claim(request: LeagueRequest, player: UUID) -> HttpResponse:
    with refusal_as_message(request):
        make_claim(request.league, request.caller, player)
    return redirect("players", request.league.slug)


@league_page(Role.PLAYER)
@require_POST
def withdraw(request: LeagueRequest, claim: UUID) -> HttpResponse:
    withdraw_claim(request.league, request.caller, claim)
    return redirect("players", request.league.slug)


class MergeForm(forms.Form):
    def __init__(self, request: LeagueRequest) -> None:
        super().__init__(request.POST or None, initial={"duplicate": request.GET.get("duplicate")})
        people = people_of(request.league)
        for name, label in (("duplicate", "The duplicate"), ("into", "The name to keep")):
            self.fields[name] = PlayerChoice(request.league, people, "Choose a player", label=label)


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
