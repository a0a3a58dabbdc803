"""A season's rounds and their fixtures, the table codes' pages, and the form for a result alone."""

from collections.abc import Iterator
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access import grants
from games.access.lookup import sees_live
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import Cell, download, wants_download
from games.common.qr import qr_image
from games.engine.rejections import Rejected
from games.leagues.names import searchable
from games.leagues.readers import as_member
from games.leagues.roles import Role
from games.people.choices import names_of
from games.people.pages.support import ask_first
from games.people.players import people_of
from games.seasons import codes, drawing, playing, playoffs
from games.seasons.counting import count_of
from games.seasons.forms import NightForm, ResultForm, posted_id, toss_winner
from games.seasons.models import Season
from games.seasons.playing import enter_result
from games.seasons.schedule import (
    DrawnRound,
    Match,
    State,
    find_fixture,
    find_round,
    find_season,
    match_of,
    rounds_of,
    still_in,
)

FIXTURE_COLUMNS = ("round", "night", "table", "state", "player", "absent", "score", "rank")


@league_page()
def rounds(request: LeagueRequest, season: UUID, number: int | None = None) -> HttpResponse:
    """Without a number, the first round that has something left to play."""
    found = find_season(request.league, season)
    if wants_download(request):
        return download(request, f"{found.name} fixtures", FIXTURE_COLUMNS, _download_rows(found))
    count = count_of(found)
    context = {"season": found, "count": count, "sees_live": sees_live(request.caller, request.league)}
    if number is None and not count.rounds:
        return render(request, "seasons/no_rounds.html", context)
    round = find_round(found, count.current.number if number is None else number)
    return render(request, "seasons/round.html", context | _round_context(found, round, len(count.rounds)))


def _round_context(season: Season, round: DrawnRound, drawn: int) -> dict[str, object]:
    number, last = round.number, round.number == drawn
    seated = {person for match in round.matches for person in match.people}
    active = [] if season.is_knockout else still_in(season)
    free = [seat.entrant.person for match in round.matches if not match.game for seat in match.seats]
    goes_on = season.is_swiss and last and not season.playoff
    return {
        "round": round,
        "resting": [entrant.person.name for entrant in active if entrant.person.pk not in seated],
        "bracket": rounds_of(season) if season.is_knockout else None,
        "night_form": NightForm(initial={"night": round.night}),
        "swappable": free if drawing.may_swap(season, number) and not round.complete else [],
        "next_number": number + 1 if goes_on and number < (season.swiss_rounds or number + 1) else 0,
        "may_take_back": not round.begun and (last if season.is_swiss else number == 1),
        "playoff": playoffs.status(season) if season.playoff_of_id else None,
        "has_codes": codes.working(round.row).exists(),
    }


def _download_rows(season: Season) -> Iterator[list[Cell]]:
    for round in rounds_of(season):
        for match in round.matches:
            for entrant, absent, finish, _ in match.lines:
                yield [
                    *(round.number, round.night, match.fixture.table, match.state.label, entrant.person.name),
                    *("yes" if absent else "", finish.circle if finish else None, finish.rank if finish else None),
                ]


@require_POST
@league_page(Role.ORGANISER)
def draw(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
    found = find_season(request.league, season)
    with refusal_as_message(request):
        drawing.draw(found, request.caller, number)
    return redirect("season-rounds", request.league.slug, season)


@require_POST
@league_page(Role.ORGANISER)
def change_round(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
    found, caller = find_season(request.league, season), request.caller
    with refusal_as_message(request, "Done."):
        match request.POST.get("do"):
            case "swap":
                drawing.swap(found, caller, number, posted_id(request, "one"), posted_id(request, "other"))
            case _:
                if not (form := NightForm(request.POST)).is_valid():
                    raise Rejected("bad_date", "That is not a date, so the night has not moved.")
                drawing.move_night(found, caller, number, **form.cleaned_data)
    return redirect("season-round", request.league.slug, season, number)


@league_page(Role.ORGANISER)
def take_back(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
    found = find_season(request.league, season)
    if request.method == "POST":
        with refusal_as_message(request, "The draw is taken back."):
            drawing.take_back(found, request.caller, number)
        if found.playoff_of_id:
            return redirect("season-playoff", request.league.slug, found.playoff_of_id)
        return redirect("season-rounds", request.league.slug, season)
    question = f"Take back the draw of {find_round(found, number).name.lower() if found.is_swiss else found}?"
    outcome = "Its matches go for good, with their dates, absences and table codes. "
    outcome += "The season’s table decides the crown again." if found.playoff_of_id else "The players stay entered."
    return ask_first(request, question, outcome, "Take back the draw", _round_url(request, season, number))


@league_page(Role.ORGANISER)
def revoke(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
    found, back = find_season(request.league, season), _round_url(request, season, number)
    if request.method == "POST":
        with refusal_as_message(request, "The table codes no longer work."):
            codes.revoke(found, request.caller, number)
        return redirect(back)
    outcome = (
        "They stop working at once, on phones that are scoring now too. The games stay, and you can print new codes."
    )
    return ask_first(
        request,
        f"Switch off the table codes of round {find_round(found, number).number}?",
        outcome,
        "Switch off the codes",
        back,
    )


def _round_url(request: LeagueRequest, season: UUID, number: int) -> str:
    return reverse("season-round", args=[request.league.slug, season, number])


@require_POST
@never_cache
@league_page(Role.ORGANISER)
def sheet(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
    found = find_season(request.league, season)
    with refusal_as_message(request):
        issued = codes.issue(found, request.caller, number)
        urls = [absolute_url(request, code.path) for code in issued]
        images = [qr_image(url, "QR code that opens this table") for url in urls]
        round = find_round(found, number)
        seated = [(entrant.person.name, match) for match in round.matches for entrant in match.present]
        by_name = sorted(seated, key=lambda each: searchable(each[0]))
        context = {"season": found, "round": round, "by_name": by_name, "reaches": reaches_other_devices(request)}
        return render(request, "seasons/sheet.html", context | {"codes": list(zip(issued, urls, images, strict=True))})
    return redirect("season-round", request.league.slug, season, number)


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


@require_POST
@league_page(Role.SCOREKEEPER)
def start(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    with refusal_as_message(request):
        return redirect("score", playing.start(found, request.caller, toss_winner(request)).uuid)
    return redirect(_round_url(request, found.round.season_id, found.round.number))


@require_POST
@league_page(Role.SCOREKEEPER)
def result(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    form = ResultForm(request.POST, names=_names(match_of(found)))
    if form.is_valid():
        with refusal_on(form):
            playing.record(found, request.caller, form.result)
            messages.success(request, f"Table {found.table}’s result is saved.")
            return redirect(_round_url(request, found.round.season_id, found.round.number))
    return _page(request, match_of(found), form)


@require_POST
@league_page(Role.SCOREKEEPER)
def change_fixture(request: LeagueRequest, fixture: UUID) -> HttpResponse:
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
@as_member()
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
    names = names_of(people_of(request.league).order_by("search_name"))
    return render(request, "seasons/new_result.html", {"form": form, "names": names})
