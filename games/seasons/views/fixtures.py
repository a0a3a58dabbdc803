"""One fixture, the page that its table's code opens, and the form for a result alone."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import grants
from games.access.lookup import sees_live
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.leagues.roles import Role
from games.seasons import codes, playing
from games.seasons.forms import ResultForm, roll
from games.seasons.models import Fixture
from games.seasons.results import enter_result
from games.seasons.schedule import Match, State, find_fixture, match_of
from games.seasons.views.acting import posted_id, toss_winner


@require_safe
@league_page()
def fixture(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    match = match_of(find_fixture(request.league, fixture))
    day = min(match.fixture.round.night, timezone.localdate())
    return _page(request, match, ResultForm(names=_names(match), initial={"day": day}))


def _names(match: Match) -> list[str]:
    return [entrant.person.name for entrant in match.present]


def _page(request: LeagueRequest, match: Match, form: ResultForm) -> HttpResponse:
    to_score = match.state == State.READY and request.caller.may_score
    context = {
        "season": match.season,
        "match": match,
        "form": form,
        "candidates": playing.candidates(match) if to_score else [],
        "sees_live": sees_live(request.caller, request.league),
    }
    return render(request, "seasons/fixture.html", context)


def _to_round(request: LeagueRequest, fixture: Fixture) -> HttpResponse:
    return redirect("season-round", request.league.slug, fixture.round.season_id, fixture.round.number)


@require_POST
@league_page(Role.SCOREKEEPER)
def start(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    with refusal_as_message(request):
        return redirect("score", playing.start(found, request.caller, toss_winner(request)).uuid)
    return _to_round(request, found)


@require_POST
@league_page(Role.SCOREKEEPER)
def result(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    form = ResultForm(request.POST, names=_names(match_of(found)))
    if form.is_valid():
        with refusal_on(form):
            playing.record(found, request.caller, form.result)
            messages.success(request, f"Table {found.table}’s result is saved.")
            return _to_round(request, found)
    return _page(request, match_of(found), form)


@require_POST
@league_page(Role.SCOREKEEPER)
def change(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    """Each button names what to do. All but `attach` are refused to anyone below an organiser."""
    found, caller = find_fixture(request.league, fixture), request.caller
    with refusal_as_message(request):
        if "attach" in request.POST:
            playing.attach(found, caller, get_object_or_404(request.league.games, uuid=posted_id(request, "attach")))
        elif "detach" in request.POST:
            playing.detach(found, caller)
        else:
            absent = "absent" in request.POST
            playing.mark_absent(found, caller, posted_id(request, "absent" if absent else "present"), absent)
    return redirect("fixture", request.league.slug, fixture)


@never_cache
def table_code(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening it changes nothing, since a phone's camera may fetch the address just to preview it."""
    code = codes.opened_by(secret)
    if request.method == "POST":
        with refusal_as_message(request):
            link, game = codes.start_scoring(code, toss_winner(request))
            grants.hold(request, link)
            return redirect("score", game.uuid)
    match = match_of(code.fixture)
    return render(request, "seasons/table_code.html", {"match": match, "season": match.season})


@league_page(Role.SCOREKEEPER)
def new_result(request: LeagueRequest) -> HttpResponse:
    form = ResultForm(request.POST or None, initial={"day": timezone.localdate()})
    if form.is_valid():
        with refusal_on(form):
            game = enter_result(request.league, request.caller, form.result)
            messages.success(request, "The result is saved.")
            return redirect("new-result", request.league.slug) if "another" in request.POST else redirect(game)
    names = roll(request.league).values_list("name", flat=True)
    return render(request, "seasons/new_result.html", {"form": form, "names": names})
