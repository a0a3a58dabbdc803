from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from analytics.reading.books import Books, Scope
from analytics.reading.summary import league_totals
from games.access.pages import LeagueRequest, league_page


@league_page()
def dashboard(request: LeagueRequest) -> HttpResponse:
    return render(request, "analytics/totals.html", {"players": league_totals(Scope(Books(request.league))).players})


@league_page()
def player(request: LeagueRequest, player: UUID) -> HttpResponse:
    person = get_object_or_404(request.league.players, pk=player).person
    players = [each for each in league_totals(Scope(Books(request.league))).players if each.id == person.pk]
    return render(request, "analytics/totals.html", {"players": players})
