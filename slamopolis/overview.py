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
from games.nights import hall
from games.nights.reports import reporting
from games.people import passes
from games.people.players import people_of
from games.store.log.models import Status
from games.store.projector.reading import with_seats
from slamopolis.backups.views import summary as backups_summary


def home(request: HttpRequest) -> HttpResponse:
    own = Q(memberships__account=request.user) if request.user.is_authenticated else Q(pk=None)
    leagues = League.objects.order_by("archived", "name")
    mine = leagues.filter(own)
    others = leagues.filter(public=True, archived=False).exclude(pk__in=mine)
    context = {"mine": mine, "others": others, "passes": grants.held_passes(request)}
    backups = backups_summary() if request.user.is_superuser else None
    return render(request, "overview/home.html", context | {"backups": backups})


@league_page()
def league(request: LeagueRequest) -> HttpResponse:
    league, caller = request.league, request.caller
    games = with_seats(visible_games(caller, league)).order_by("-played_at", "-id")
    recent = list(games.filter(status=Status.FINISHED)[:8])
    featured = next((game for game in recent if not game.result_only), None)
    context = {
        "playing": games.filter(status=Status.PLAYING)[:12],
        "recent": recent[:5],
        "first_steps": _first_steps(league) if caller.may_organise and not league.archived else None,
        "featured": featured,
        "tonight": seasons_tonight(league),
        "night": hall.current(league) if caller.may_referee else None,
        "plays": bool(players_in_person(league, request)),
        "tables_waiting": sum(each.needs_referee for each in reporting.waiting(league)) if caller.may_referee else 0,
        "disputed": league.games.filter(disputed=True).count() if caller.may_referee else 0,
        "claims": league.claims.filter(refused=False).count() if caller.may_organise else 0,
    }
    return render(request, "overview/league.html", context)


def _first_steps(league: League) -> dict[str, int] | None:
    """How far an organiser has come with the checklist. Imported games do not end it, as tonight is still to come."""
    if league.seasons.filter(rounds__fixtures__game__isnull=False).exists() or league.simulated:
        return None
    players, with_pass = people_of(league).count(), len(passes.holders(league))
    steps = {"players": players, "passes": with_pass, "next": 1 if players < 2 else 3 if with_pass else 2}
    return steps | {"folded": league.games.exists()}


@league_page()
def games(request: LeagueRequest) -> HttpResponse:
    page = page_of(request, with_seats(visible_games(request.caller, request.league)), "-played_at", "-id")
    return render(request, "overview/games.html", {"page": page})
