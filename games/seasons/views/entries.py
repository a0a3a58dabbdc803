"""A season's players."""

from random import sample
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import download, wants_download
from games.leagues.roles import Role
from games.people.pages.support import ask_first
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
        if "reinstate" in request.POST:
            entries.reinstate(found, request.caller, posted_id(request, "reinstate"))
        else:
            entries.reseed(found, request.caller, _new_order(request, found))
    return redirect("season-players", request.league.slug, season)


@league_page(Role.ORGANISER)
def drop_out(request: LeagueRequest, season: UUID, player: UUID) -> HttpResponse:
    found, back = find_season(request.league, season), reverse("season-players", args=[request.league.slug, season])
    if request.method == "POST":
        with refusal_as_message(request):
            entries.withdraw(found, request.caller, player)
        return redirect(back)
    name, drawn = entries.entrants_for(found, player)[0].person.name, found.rounds.exists()
    question, action = (f"Is {name} dropping out of", "Drop out") if drawn else (f"Remove {name} from", "Remove")
    outcome = _after_drop_out(found) if drawn else "They can be entered again, as the last seed."
    return ask_first(request, f"{question} {found}?", outcome, action, back)


def _after_drop_out(season: Season) -> str:
    if entries.drop_out_redraws(season):
        return (
            "No game has begun, so the draw is made again without them, and table codes must be printed again. "
            "Bring them back before the first game, and the draw is as it is now."
        )
    if season.is_swiss:
        next_up = "Their table in this round goes on without them, and they are not drawn again."
    else:
        next_up = (
            f"{'Their next opponent' if season.is_knockout else 'Everyone they have still to play'} gets a walkover."
        )
    return f"They keep their results. {next_up} You can bring them back, but rounds that finish without them stand."


def _new_order(request: LeagueRequest, season: Season) -> list[UUID]:
    order = [entrant.person.pk for entrant in _entrants(season)]
    if "up" in request.POST:
        player = posted_id(request, "up")
        return [*order[: max(order.index(player) - 1, 0)], player] if player in order else []
    if request.POST.get("like"):
        return [place.player for place in count_of(find_season(request.league, posted_id(request, "like"))).places]
    return sample(order, len(order))
