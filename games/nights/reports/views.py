"""The referee's pages: which tables are waiting, and one table's reports."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.leagues.roles import Role
from games.nights import hall
from games.nights.pages import tonight_page
from games.nights.reports import reporting
from games.nights.reports.forms import ScoreForm
from games.seasons.schedule import find_fixture


def _back(request: LeagueRequest) -> HttpResponse:
    return redirect("tonight" if hall.current(request.league) else "reports", request.league.slug)


@league_page(Role.REFEREE)
def waiting(request: LeagueRequest) -> HttpResponse:
    return render(request, "reports/waiting.html", {"tables": reporting.waiting(request.league)})


@tonight_page(Role.REFEREE)
def table_reports(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    table = reporting.state_of(found)
    form = ScoreForm([each.person for each in table.match.present], request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            reporting.settle(found, request.caller, form.score)
            messages.success(request, "The result is in.")
            return _back(request)
    return render(request, "reports/table.html", {"table": table, "fixture": found, "form": form})


@require_POST
@tonight_page(Role.REFEREE)
def discard(request: LeagueRequest, fixture: UUID, player: UUID) -> HttpResponse:
    with refusal_as_message(request, "The report is thrown away."):
        reporting.withdraw(find_fixture(request.league, fixture), request.caller, player)
    return redirect("table-reports", request.league.slug, fixture)


@require_POST
@tonight_page(Role.REFEREE)
def answer_call(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    with refusal_as_message(request, "The call is answered."):
        reporting.answer_call(find_fixture(request.league, fixture), request.caller)
    return _back(request)
