from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_on
from games.common.idempotency.requests import once_per_form
from games.engine.rules.rulebook import OPTIONS
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.people.leagues import MAX_SLUG, change_league, create_league, time_zones
from games.people.pages.support import account_of


class LeagueForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()],
        initial="UTC",
        help_text="It decides which day a late game belongs to.",
    )
    public = forms.BooleanField(
        required=False, help_text="Anyone can read a public league's games and statistics, with short names: Ada L."
    )


class NewLeagueForm(LeagueForm):
    battle_slams = forms.ChoiceField(
        label="In a battle, do you slam until you miss, or take turns?",
        choices=[
            ("until_miss", "We slam until we miss (suggested)"),
            ("alternate", "We take turns, one slam each"),
        ],
        initial="until_miss",
        widget=forms.RadioSelect,
        required=False,  # a form that does not say gets the rulebook's default
        help_text="You can change this later. Games already played stay as they were.",
    )
    slug = forms.CharField(
        label="Address",
        max_length=MAX_SLUG,
        required=False,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
        help_text="The end of the league's link, such as thursday-club. Left empty, it is the name. It cannot change.",
    )


class SettingsForm(LeagueForm):
    full_names = forms.BooleanField(
        label="Show visitors full names",
        required=False,
        help_text="Also on the big screen and in what you share, and with referees' reasons. Ask parents first.",
    )
    search_engines = forms.BooleanField(
        label="Let search engines list it",
        required=False,
        help_text="Only while it is public. Otherwise they are asked to stay away.",
    )
    hide_live = forms.BooleanField(
        label="Hide games until they end",
        required=False,
        help_text="Only scorekeepers, referees and organisers then see a game in play.",
    )
    corrections_need_referee = forms.BooleanField(
        label="Only a referee can correct a finished game",
        required=False,
        help_text="Otherwise its players can, if all of them agree.",
    )

    def __init__(self, league: League, data: Any) -> None:
        initial = {name: getattr(league, name) for name in self.base_fields}
        super().__init__(data, initial=initial)
        for option in OPTIONS:
            values = {str(each.value): each.value for each in option.values}
            self.fields[option.name] = forms.TypedChoiceField(
                label=option.label,
                help_text=f"{option.help} Rule {option.rule}.",
                choices=[(str(each.value), each.label) for each in option.values],
                coerce=values.get,
                initial=str(option.chosen(league.options).value),
            )
        for field in self.fields.values():
            field.disabled = league.archived

    def option_fields(self) -> list[forms.BoundField]:
        return [self[option.name] for option in OPTIONS]


@login_required
@once_per_form
def new_league(request: HttpRequest) -> HttpResponse:
    if not account_of(request).may_start_leagues:
        raise PermissionDenied("Only the installation's owner, or an organiser, can start a league.")
    form = NewLeagueForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            slams = form.cleaned_data.pop("battle_slams")
            options = {"battle_slams": slams} if slams else None
            league = create_league(account_of(request), options=options, **form.cleaned_data)
            messages.success(request, "The league is ready.")
            return redirect(league)
    return render(request, "people/new_league.html", {"form": form})


@league_page(Role.ORGANISER)
def settings(request: LeagueRequest) -> HttpResponse:
    form = SettingsForm(request.league, request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            options = {option.name: form.cleaned_data.pop(option.name) for option in OPTIONS}
            change_league(request.league, options, **form.cleaned_data)
            messages.success(request, "Settings saved.")
            return redirect("manage", request.league.slug)
    return render(request, "people/settings.html", {"form": form})


@league_page(Role.ORGANISER)
@require_POST
def archive(request: LeagueRequest, archived: bool) -> HttpResponse:
    change_league(request.league, archived=archived)
    if not archived:
        messages.success(request, "The league is open again.")
    return redirect("manage", request.league.slug)
