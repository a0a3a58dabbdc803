"""The organiser's Share pages."""

from datetime import date
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import grants
from games.access.models import Scope
from games.access.network import reaches_other_devices
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.people.choices import options_of
from games.people.pages.support import ask_first
from games.people.players import people_of
from games.seasons.forms import DayInput
from games.store.log.models import Status
from games.store.projector.reading import with_seats
from slamopolis.recaps import days
from slamopolis.recaps.recap import recap_to_share
from slamopolis.recaps.text import text_of
from slamopolis.sharing import shares, times
from slamopolis.sharing.things import CALENDARS, find_thing

SEASONS_OFFERED = 4


@require_safe
@league_page(Role.ORGANISER)
def share(request: LeagueRequest) -> HttpResponse:
    league = request.league
    games = with_seats(league.games.filter(status=Status.FINISHED)).order_by("-played_at", "-id")
    context = {
        "seasons": league.seasons.filter(playoff_of=None).order_by("ended", "-starts_on")[:SEASONS_OFFERED],
        "day": days.day_before(league),
        "latest": games.first(),
        "players": options_of(people_of(league).order_by("search_name")),
        "usual": league.night_times.filter(day=None).first(),
        "shares": list(shares.listed(league)),
    }
    return render(request, "sharing/share.html", context)


@never_cache  # it shows a secret
@league_page(Role.ORGANISER)
def share_one(request: LeagueRequest) -> HttpResponse:
    league = request.league
    thing = find_thing(league, request.GET.get("kind", ""), request.GET.get("key", ""))
    if request.method == "POST":
        with refusal_as_message(request):
            shares.share(thing, request.caller)
        return redirect(request.get_full_path())
    grant = None if league.public else shares.grant_for(thing)
    context: dict[str, object] = {"thing": thing, "grant": grant, "is_calendar": thing.kind in CALENDARS}
    if (league.public or grant) and not league.archived:
        found = shares.addresses(request, thing, grant)
        context |= {"addresses": found, "reaches": reaches_other_devices(request)}
        # The page may show pictures only from its own address, which need not be the one that is handed out.
        context |= {"picture": "/" + found.picture.split("/", 3)[-1], "webcal": "webcal:" + found.url.partition(":")[2]}
        if isinstance(thing.subject, date):
            context["text"] = text_of(recap_to_share(league, thing.subject), found.url)
    return render(request, "sharing/share_one.html", context)


@league_page(Role.ORGANISER)
def stop_sharing(request: LeagueRequest, grant: UUID) -> HttpResponse:
    among = request.league.grants.of(Scope.SHARE)
    get_object_or_404(among, pk=grant)
    if request.method == "POST":
        grants.revoke_one(among, grant)
        messages.success(request, "That link no longer works.")
        return redirect("share", request.league.slug)
    outcome = (
        "Its link stops working at once, on every site and calendar that has it. Sharing it again makes a new link."
    )
    return ask_first(
        request, "Stop sharing this?", outcome, "Stop sharing", reverse("share", args=[request.league.slug])
    )


class TimeInput(forms.TimeInput):
    input_type = "time"


class TimeForm(forms.Form):
    starts = forms.TimeField(label="Starts at", widget=TimeInput(format="%H:%M"))
    ends = forms.TimeField(label="Ends at", widget=TimeInput(format="%H:%M"))
    place = forms.CharField(
        max_length=MAX_NAME,
        required=False,
        help_text="Whoever can see the matches or a calendar sees this and the times.",
    )
    day = forms.DateField(
        label="Only on this day", widget=DayInput, required=False, help_text="Leave it empty to set the usual time."
    )


@league_page(Role.ORGANISER)
def night_times(request: LeagueRequest) -> HttpResponse:
    rows = request.league.night_times
    usual = rows.filter(day=None).first()
    form = TimeForm(request.POST or None, initial=forms.model_to_dict(usual) if usual else None)
    if form.is_valid():
        with refusal_on(form):
            times.set_time(request.league, request.caller, times.NightTimeGiven(**form.cleaned_data))
            messages.success(request, "Saved. Calendars follow when they next look.")
            return redirect("night-times", request.league.slug)
    return render(request, "sharing/times.html", {"form": form, "times": rows.all()})


@require_POST
@league_page(Role.ORGANISER)
def remove_night_time(request: LeagueRequest, time: UUID) -> HttpResponse:
    with refusal_as_message(request, "Removed."):
        times.remove_time(get_object_or_404(request.league.night_times, pk=time), request.caller)
    return redirect("night-times", request.league.slug)
