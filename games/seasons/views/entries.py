"""A season's players."""

from random import sample
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import download, wants_download
from games.leagues.roles import Role
from games.seasons import entries
from games.seasons.forms import EntryForm
from games.seasons.keeping import count_of
from games.seasons.models import Entrant, Season
from games.seasons.schedule import entrants_of, find_season, one_each
from games.seasons.views.acting import posted_id


@require_safe
@league_page()
def players(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    if wants_download(request):
        rows = [(each.seed, each.person.name, "yes" if each.withdrawn else "") for each in _entrants(found)]
        return download(request, f"{found.name} players", ["seed", "player", "dropped out"], rows)
    return _page(request, found, EntryForm(found))


def _entrants(season: Season) -> list[Entrant]:
    """Of two entries that were merged, one that is still playing stands for both."""
    shown = one_each(sorted(entrants_of(season), key=lambda entrant: entrant.withdrawn))
    return sorted(shown, key=lambda entrant: entrant.seed)


def _page(request: LeagueRequest, season: Season, form: EntryForm) -> HttpResponse:
    context = {"season": season, "entrants": _entrants(season), "form": form, "drawn": season.rounds.exists()}
    return render(request, "seasons/players.html", context | {"others": request.league.seasons.exclude(pk=season.pk)})


@require_POST
@league_page(Role.ORGANISER)
def enter(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    form = EntryForm(found, request.POST)
    if form.is_valid():
        with refusal_on(form):
            entries.enter(found, request.caller, form.chosen(everyone="everyone" in request.POST))
            return redirect("season-players", request.league.slug, season)
    return _page(request, found, form)


@require_POST
@league_page(Role.ORGANISER)
def change(request: LeagueRequest, season: UUID) -> HttpResponse:
    """Each button names what to do, and to whom."""
    found = find_season(request.league, season)
    with refusal_as_message(request):
        if "withdraw" in request.POST:
            entries.withdraw(found, request.caller, posted_id(request, "withdraw"))
        elif "reinstate" in request.POST:
            entries.reinstate(found, request.caller, posted_id(request, "reinstate"))
        else:
            entries.reseed(found, request.caller, _new_order(request, found))
    return redirect("season-players", request.league.slug, season)


def _new_order(request: LeagueRequest, season: Season) -> list[UUID]:
    order = [entrant.person.pk for entrant in _entrants(season)]
    if "up" in request.POST:
        player = posted_id(request, "up")
        return [*order[: max(order.index(player) - 1, 0)], player] if player in order else []
    if request.POST.get("like"):
        return [place.player for place in count_of(find_season(request.league, posted_id(request, "like"))).places]
    return sample(order, len(order))
