"""The guard of Tonight's pages, and the pages that put Tonight on the organiser's phone."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from games.access import grants
from games.access.lookup import caller_in, find_league
from games.access.network import View, absolute_url, reaches_other_devices
from games.access.pages import LeagueRequest, guard, league_page
from games.access.refusals import refusal_as_message
from games.common.qr import qr_image
from games.leagues import readers
from games.leagues.models import League
from games.leagues.roles import Role
from games.nights import hall, phones
from games.seasons import calling


def tonight_page(role: Role) -> Callable[[View], View]:
    """As `league_page`, but the organiser's phone gets in too. It reaches only the fixtures that are at the tables."""

    def find(request: Any, kwargs: dict[str, Any]) -> None:
        league = get_object_or_404(League, slug=kwargs.pop("league"))
        phone = phones.holder(request, league)
        if not phone or caller_in(league, request).may_organise:
            request.league, request.caller = find_league(request, league.slug)
            return
        readers.admit(league, known=True)
        if "fixture" in kwargs:
            called = calling.called(hall.find_night(league).season)
            if all(match.fixture.pk != kwargs["fixture"] for match in called):
                raise Http404
        request.league, request.caller = league, phone

    return guard(role, find)


@never_cache
@league_page(Role.ORGANISER)
def add_phone(request: LeagueRequest) -> HttpResponse:
    night = hall.current(request.league)
    if night and request.method == "POST" and "stop" not in request.POST:
        with refusal_as_message(request):
            url = absolute_url(request, phones.new_code(night, request.caller)[1])
            context = {"url": url, "qr": qr_image(url, "QR code for your phone"), "minutes": phones.CODE_MINUTES}
            return render(request, "nights/add_phone.html", context | {"reaches": reaches_other_devices(request)})
    elif request.method == "POST":
        phones.stop(request.league)
        messages.success(request, "No phone can run tonight now.")
    return redirect("tonight", request.league.slug)


@never_cache
def open_code(request: HttpRequest, secret: str) -> HttpResponse:
    """It takes a tap, since a camera or a chat that only looks at the address would use the code up."""
    code = phones.code_of(secret)
    if code and request.method != "POST":
        return render(request, "nights/this_phone.html", {"name": code.league.name})
    if not (link := code and phones.use(code)):
        return render(request, "nights/dead_code.html", {"minutes": phones.CODE_MINUTES}, status=404)
    grants.hold(request, link)
    return redirect("tonight", link.league.slug)
