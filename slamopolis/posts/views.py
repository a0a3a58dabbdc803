"""The owner sets destinations. An organiser only sees where their league is posted."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access.network import asks_for_password
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_on
from games.common import restored
from games.common.idempotency.requests import once_per_form
from games.leagues.models import League
from games.leagues.roles import Role
from games.people.pages.account import require_owner
from games.people.pages.support import ask_first
from slamopolis.posts import posting
from slamopolis.posts.models import MAX_LABEL, Destination

MAX_URL = 2000


class DestinationForm(forms.Form):
    league = forms.ModelChoiceField(
        League.objects.filter(archived=False).order_by("name"), to_field_name="slug", empty_label="Choose a league"
    )
    label = forms.CharField(label="Name", max_length=MAX_LABEL, help_text="Such as “Parents’ chat”.")
    url = forms.CharField(
        label="Address",
        max_length=MAX_URL,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="A Discord or Slack webhook’s address, or an Apprise address such as tgram://token/chat or "
        "jsons://host/path. It is secret, and is never shown again.",
    )
    results = forms.BooleanField(label="Post results as they come", required=False, initial=True)
    recaps = forms.BooleanField(label="Post each match night’s recap", required=False, initial=True)

    def clean(self) -> None:
        if not (self.cleaned_data["results"] or self.cleaned_data["recaps"]):
            raise forms.ValidationError("Choose results, recaps or both.")


@require_safe
@login_required
def destinations(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    found = Destination.objects.select_related("league").order_by("league__name", "label")
    return render(request, "posts/destinations.html", {"destinations": found, "restored": restored.at()})


@never_cache
@login_required
@asks_for_password
@once_per_form
def new_destination(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    form = DestinationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            paused = posting.add(**form.cleaned_data).paused
            messages.success(request, "It is added." if paused else "It is added, and a test post is on its way.")
            return redirect("destinations")
    return render(request, "posts/new_destination.html", {"form": form})


@require_POST
@login_required
@once_per_form
def test_destination(request: HttpRequest, destination: UUID) -> HttpResponse:
    require_owner(request)
    posting.send_test(get_object_or_404(Destination, pk=destination))
    messages.info(request, "A test post will go within a minute.")
    return redirect("destinations")


@login_required
@once_per_form
def remove_destination(request: HttpRequest, destination: UUID) -> HttpResponse:
    require_owner(request)
    found = get_object_or_404(Destination, pk=destination)
    if request.method == "POST":
        found.delete()
        messages.success(request, "Nothing more will be posted there.")
        return redirect("destinations")
    outcome = "Its address is deleted, and nothing more is posted there. What has been posted stays in the chat."
    return ask_first(request, f"Remove {found.label}?", outcome, "Remove", reverse("destinations"))


@require_safe
@league_page(Role.ORGANISER)
def league_destinations(request: LeagueRequest) -> HttpResponse:
    return render(request, "posts/league.html", {"destinations": request.league.destinations.all()})


urlpatterns = [
    path("destinations/", destinations, name="destinations"),
    path("destinations/new/", new_destination, name="new-destination"),
    path("destinations/<uuid:destination>/test/", test_destination, name="test-destination"),
    path("destinations/<uuid:destination>/remove/", remove_destination, name="remove-destination"),
    path("leagues/<slug:league>/manage/posts/", league_destinations, name="league-destinations"),
]
