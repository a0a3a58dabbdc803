"""The list of seasons, a season's standings, and its settings."""

from copy import copy
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import Cell, download, wants_download
from games.common.paging import page_of
from games.leagues.roles import Role
from games.seasons import organising
from games.seasons.forms import SeasonForm
from games.seasons.models import Format, Season
from games.seasons.ranking.measures import MEASURES
from games.seasons.schedule import find_season, rounds_of
from games.seasons.standings import Standings, standings

STANDINGS_COLUMNS = (
    *("place", "player", "points", "played", "wins", "draws", "losses", "byes and walkovers"),
    *("Kap difference", "strength of schedule", "provisional", "dropped out", "why"),
)


@league_page()
def seasons(request: LeagueRequest) -> HttpResponse:
    page = page_of(request, request.league.seasons.all(), "-starts_on", "name", size=12)
    return render(request, "seasons/list.html", {"page": page, "tables": [standings(each) for each in page.items]})


@league_page()
def season(request: LeagueRequest, season: UUID) -> HttpResponse:
    table = standings(found := find_season(request.league, season))
    if wants_download(request):
        return download(request, f"{found.name} standings", STANDINGS_COLUMNS, _cells(table))
    bracket = rounds_of(found) if found.is_knockout else []
    context = {
        "season": found,
        "table": table,
        "tie_breaks": [MEASURES[name] for name in found.parted_by],
        "clashing": [match for round in bracket for match in round.matches if match.clashes],
    }
    return render(request, "seasons/standings.html", context)


def _cells(table: Standings) -> list[list[Cell]]:
    return [
        [
            *(row.place.rank, row.name, row.place.points, row.played, row.wins, row.draws, row.losses, row.byes),
            *(row.place.kap_difference, row.place.schedule),
            *("yes" if row.provisional else "", "yes" if row.withdrawn else "", row.reason),
        ]
        for row in table.rows
    ]


@league_page(Role.ORGANISER)
def new_season(request: LeagueRequest) -> HttpResponse:
    blank = Season(league=request.league, starts_on=timezone.localdate(), format=Format.ROUND_ROBIN)
    form = SeasonForm(request.POST or None, instance=blank)
    if form.is_valid():
        with refusal_on(form):
            made = organising.create_season(request.league, request.caller, form.settings)
            return redirect("season-players" if made.scheduled else "season", request.league.slug, made.pk)
    return render(request, "seasons/new.html", {"form": form})


@league_page(Role.ORGANISER)
def settings(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    # Copies, so that what was refused does not show in the page's heading.
    form = SeasonForm(request.POST or None, instance=copy(found))
    if form.is_valid():
        with refusal_on(form):
            organising.change_season(copy(found), request.caller, form.settings)
            return redirect(found)
    return render(request, "seasons/settings.html", {"season": found, "form": form})


@require_POST
@league_page(Role.ORGANISER)
def end(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    with refusal_as_message(request):
        change = organising.reopen_season if "reopen" in request.POST else organising.end_season
        change(found, request.caller)
    return redirect(found)


@require_POST
@league_page(Role.ORGANISER)
def delete(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    with refusal_as_message(request, f"{found.name} is deleted. Its games are still in the league."):
        organising.delete_season(found, request.caller)
    return redirect("seasons", request.league.slug)
