"""The list of match nights, and each one's recap as a page, as text and as a picture."""

from datetime import date
from itertools import islice

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.access.network import absolute_url
from games.access.pages import LeagueRequest, league_page
from games.leagues.models import League
from games.leagues.readers import short_names
from slamopolis.recaps import days
from slamopolis.recaps.picture import picture_response, recap_picture
from slamopolis.recaps.recap import MOST_GAMES, find_recap, recap_to_share
from slamopolis.recaps.text import text_of

DAYS_A_PAGE = 12


def recap_url(request: HttpRequest, league: League, day: date) -> str:
    return absolute_url(request, reverse("recap", args=[league.slug, day]))


@require_safe
@league_page()
def recaps(request: LeagueRequest) -> HttpResponse:
    try:
        before = date.fromisoformat(request.GET.get("before") or str(date.max))
    except ValueError:
        raise Http404("That page of the list does not exist.") from None
    found = list(islice(days.days_before(request.league, before), DAYS_A_PAGE + 1))
    nights = [(day, days.games_on(request.league, day)[: MOST_GAMES + 1].count()) for day in found[:DAYS_A_PAGE]]
    earlier = nights[-1][0] if len(found) > DAYS_A_PAGE else None
    return render(request, "recaps/list.html", {"nights": nights, "earlier": earlier, "most": MOST_GAMES})


@require_safe
@league_page()
def latest(request: LeagueRequest) -> HttpResponse:
    day = days.day_before(request.league)
    return redirect("recap", request.league.slug, day) if day else redirect("recaps", request.league.slug)


@require_safe
@league_page()
def recap(request: LeagueRequest, day: date) -> HttpResponse:
    league = request.league
    context = {
        "recap": find_recap(league, day),
        "previous": days.day_before(league, day),
        "next": days.day_after(league, day),
        "url": recap_url(request, league, day),
        "picture_url": absolute_url(request, reverse("recap-picture", args=[league.slug, day])),
    }
    return render(request, "recaps/recap.html", context)


@require_safe
@league_page()
def post(request: LeagueRequest, day: date) -> HttpResponse:
    """The text and the picture, ready to copy."""
    found = recap_to_share(request.league, day)
    text = text_of(found, recap_url(request, request.league, day))
    shortened = not (short_names() or request.league.full_names)
    return render(request, "recaps/post.html", {"day": day, "recap": found, "text": text, "shortened": shortened})


@require_safe
@league_page()
def sheet(request: LeagueRequest, day: date) -> HttpResponse:
    """It is pinned up where anyone may read it, so it has a visitor's names."""
    return render(request, "recaps/sheet.html", {"recap": recap_to_share(request.league, day)})


@require_safe
@league_page()
def picture(request: LeagueRequest, day: date) -> HttpResponse:
    return picture_response(recap_picture(recap_to_share(request.league, day)))
