from django.http import HttpResponse
from django.shortcuts import render

from analytics.reading.measures import GLOSSARY
from games.access.pages import LeagueRequest, league_page


@league_page()
def definitions(request: LeagueRequest) -> HttpResponse:
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name)
    return render(request, "analytics/definitions.html", {"glossary": terms})
