"""Drawing a season's playoff. Once drawn, it is shown by the rounds' pages."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.leagues.roles import Role
from games.seasons import playoffs
from games.seasons.drawing import FEWEST_FOR_THIRD
from games.seasons.forms import PlayoffForm
from games.seasons.models import Season
from games.seasons.playoffs import TieAtCut
from games.seasons.schedule import find_season
from games.seasons.standings import standings


@league_page(Role.ORGANISER)
def playoff(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season).whole
    if request.method != "POST" and (drawn := found.playoff):
        return redirect("season-rounds", request.league.slug, drawn.pk)
    table = standings(found)
    names = {row.place.player: row.name for row in table.rows}
    places = playoffs.contenders(found, table.count.places)
    initial = {"size": 4 if len(places) >= FEWEST_FOR_THIRD else 2, "night": found.today}
    players = {place.player: names[place.player] for place in places}
    form = PlayoffForm(players, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusal_on(form):
            try:
                drawn = playoffs.draw(found, request.caller, form.plan(_picked(request), "lots" in request.POST))
            except TieAtCut as tie:
                return _ask_about(request, found, tie, form)
            return redirect("season-rounds", request.league.slug, drawn.pk)
    top = [(place, players[place.player]) for place in places[:8]]
    return render(request, "seasons/playoff.html", {"season": found, "table": table, "form": form, "top": top})


@require_POST
@league_page(Role.ORGANISER)
def draw_again(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    with refusal_as_message(request):
        try:
            playoffs.draw_again(found, request.caller, _picked(request), "lots" in request.POST)
        except TieAtCut as tie:
            return _ask_about(request, found, tie)
        messages.success(request, "The playoff is drawn again from today’s table.")
    return redirect("season-playoff", request.league.slug, season)


def _picked(request: HttpRequest) -> list[UUID]:
    with suppress(ValueError):
        return [UUID(each) for each in request.POST.getlist("picked")]
    return []


def _ask_about(request: LeagueRequest, season: Season, tie: TieAtCut, form: PlayoffForm | None = None) -> HttpResponse:
    return render(request, "seasons/playoff_tie.html", {"season": season, "tie": tie, "form": form})
