"""A season's rounds: the draw, each round's tables, and its printed sheet."""

from collections.abc import Iterator
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.access.lookup import sees_live
from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message
from games.common.downloads import Cell, download, wants_download
from games.common.qr import qr_image
from games.engine.rejections import Rejected
from games.leagues.roles import Role
from games.people.pages.support import ask_first
from games.seasons import codes, drawing
from games.seasons.forms import NightForm
from games.seasons.keeping import count_of
from games.seasons.models import Season
from games.seasons.schedule import DrawnRound, entrants_of, find_round, find_season, one_each, rounds_of
from games.seasons.views.acting import posted_id

FIXTURE_COLUMNS = ("round", "night", "table", "state", "player", "absent", "score", "rank")


@league_page()
def rounds(request: LeagueRequest, season: UUID, number: int | None = None) -> HttpResponse:
    """Without a number, the first round that has something left to play."""
    found = find_season(request.league, season)
    if wants_download(request):
        return download(request, f"{found.name} fixtures", FIXTURE_COLUMNS, _cells(found))
    count = count_of(found)
    context = {"season": found, "count": count, "sees_live": sees_live(request.caller, request.league)}
    if number is None and not count.rounds:
        return render(request, "seasons/no_rounds.html", context)
    round = find_round(found, count.current.number if number is None else number)
    return render(request, "seasons/round.html", context | _round_context(found, round, len(count.rounds)))


def _round_context(season: Season, round: DrawnRound, drawn: int) -> dict[str, object]:
    number, last = round.number, round.number == drawn
    seated = {person for match in round.matches for person in match.people}
    active = [] if season.is_knockout else one_each(each for each in entrants_of(season) if not each.withdrawn)
    free = [seat.entrant.person for match in round.matches if not match.game for seat in match.seats]
    return {
        "round": round,
        "resting": [entrant.person.name for entrant in active if entrant.person.pk not in seated],
        "bracket": rounds_of(season) if season.is_knockout else None,
        "night_form": NightForm(initial={"night": round.night}),
        "swappable": free if drawing.may_swap(season, number) and not round.complete else [],
        "next_number": number + 1 if season.is_swiss and last and number < (season.swiss_rounds or number + 1) else 0,
        "may_take_back": not round.begun and (last if season.is_swiss else number == 1),
        "has_codes": codes.working(round.row).exists(),
    }


def _cells(season: Season) -> Iterator[list[Cell]]:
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
def change(request: LeagueRequest, season: UUID, number: int) -> HttpResponse:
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
        return redirect("season-rounds", request.league.slug, season)
    question = f"Take back the draw of {find_round(found, number).name.lower() if found.is_swiss else found}?"
    outcome = "Its fixtures go for good, with their dates, absences and table codes. The players stay entered."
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
        f"Revoke the table codes of round {find_round(found, number).number}?",
        outcome,
        "Revoke the codes",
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
        slips = codes.issue(found, request.caller, number)
        urls = [absolute_url(request, slip.path) for slip in slips]
        images = [qr_image(url, "QR code that opens this table") for url in urls]
        context = {"season": found, "round": find_round(found, number), "reaches": reaches_other_devices(request)}
        return render(request, "seasons/sheet.html", context | {"slips": list(zip(slips, urls, images, strict=True))})
    return redirect("season-round", request.league.slug, season, number)
