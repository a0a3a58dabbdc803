"""The front page, a league's overview and its list of games. They lead into every feature."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.access import grants
from games.access.lookup import players_in_person, visible_games
from games.access.pages import LeagueRequest, league_page
from games.common.paging import page_of
from games.leagues.models import League
from games.lobby.views import seasons_tonight
from games.nights.reports import reporting
from games.store.log.models import Status
from games.store.projector.reading import with_seats


def home(request: HttpRequest) -> HttpResponse:
    own = Q(memberships__account=request.user) if request.user.is_authenticated else Q(pk=None)
    leagues = League.objects.order_by("archived", "name")
    mine = leagues.filter(own)
    others = leagues.filter(public=True, archived=False).exclude(pk__in=mine)
    return render(
        request, "overview/home.html", {"mine": mine, "others": others, "passes": grants.held_passes(request)}
    )


@league_page()
def league(request: LeagueRequest) -> HttpResponse:
    league, caller = request.league, request.caller
    games = with_seats(visible_games(caller, league)).order_by("-played_at", "-id")
    recent = list(games.filter(status=Status.FINISHED)[:8])
    featured = next((game for game in recent if not game.result_only), None)
    context = {
        "playing": games.filter(status=Status.PLAYING)[:12],
        "recent": recent,
        "featured": featured,
        "tonight": seasons_tonight(league),
        "plays": bool(players_in_person(league, request)),
        "tables_waiting": sum(each.needs_referee for each in reporting.waiting(league)) if caller.may_referee else 0,
        "disputed": league.games.filter(disputed=True).count() if caller.may_referee else 0,
        "claims": league.claims.filter(refused=False).count() if caller.may_organise else 0,
    }
    return render(request, "overview/league.html", context)


@league_page()
def games(request: LeagueRequest) -> HttpResponse:
    page = page_of(request, with_seats(visible_games(request.caller, request.league)), "-played_at", "-id")
    return render(request, "overview/games.html", {"page": page})
