"""The list of seasons, and a season's standings, settings and players."""

from copy import copy
from random import sample
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import Cell, download, wants_download
from games.common.paging import page_of
from games.leagues.roles import Role
from games.people.pages.support import ask_first
from games.seasons import entries, organising, playoffs
from games.seasons.counting import count_of
from games.seasons.forms import EntryForm, SeasonForm, posted_id
from games.seasons.models import Entrant, Format, Season
from games.seasons.ranking import MEASURES
from games.seasons.schedule import entrants_of, find_season, one_each, rounds_of
from games.seasons.standings import Standings, standings

STANDINGS_COLUMNS = (
    *("place", "player", "points", "played", "wins", "draws", "losses", "byes and walkovers"),
    *("Kap difference", "strength of schedule", "provisional", "dropped out", "why"),
)


@league_page()
def seasons(request: LeagueRequest) -> HttpResponse:
    page = page_of(request, request.league.seasons.filter(playoff_of=None), "-starts_on", "name", size=12)
    return render(request, "seasons/list.html", {"page": page, "tables": [standings(each) for each in page.items]})


@league_page()
def season(request: LeagueRequest, season: UUID) -> HttpResponse:
    table = standings(found := find_season(request.league, season))
    if wants_download(request):
        return download(request, f"{found.name} standings", STANDINGS_COLUMNS, _download_rows(table))
    if found.playoff_of_id:
        return redirect("season-rounds", request.league.slug, season)
    knockout = table.playoff.season if table.playoff else found
    bracket = rounds_of(knockout) if knockout.is_knockout else []
    context = {
        "season": found,
        "table": table,
        "playoff": playoffs.status(knockout) if table.playoff else None,
        "tie_breaks": [MEASURES[name] for name in found.parted_by],
        "clashing": [match for round in bracket for match in round.matches if match.clashes],
    }
    return render(request, "seasons/standings.html", context)


def _download_rows(table: Standings) -> list[list[Cell]]:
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
    """With `like`, the form starts from that season's settings, and offers its players."""
    seasons = request.league.seasons.filter(playoff_of=None)
    last = next((each for each in seasons if str(each.pk) == request.GET.get("like")), None)
    usual = {"starts_on": timezone.localdate(), "format": Format.ROUND_ROBIN}
    blank = Season(league=request.league, **(organising.settings_like(last) if last else usual))
    form = SeasonForm(request.POST or None, instance=blank)
    players = organising.players_like(last) if last else []
    same_players = "same_players" in request.POST or not form.is_bound
    if form.is_valid():
        with refusal_on(form):
            entered = players if same_players and form.settings["format"] != Format.OPEN else []
            made = organising.create_season(request.league, request.caller, form.settings, entered)
            return redirect("season-players" if made.scheduled else "season", request.league.slug, made.pk)
    latest = seasons.exclude(format=Format.CASUAL).first()
    context = {"form": form, "last": last, "latest": latest, "players": players, "same_players": same_players}
    return render(request, "seasons/new.html", context)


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


@require_safe
@league_page()
def players(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    if wants_download(request):
        rows = [(each.seed, each.person.name, "yes" if each.withdrawn else "") for each in _entrants(found)]
        return download(request, f"{found.name} players", ["seed", "player", "dropped out"], rows)
    return _players_page(request, found, EntryForm(found))


def _entrants(season: Season) -> list[Entrant]:
    """Of two entries that were merged, one that is still playing stands for both."""
    shown = one_each(sorted(entrants_of(season), key=lambda entrant: entrant.withdrawn))
    return sorted(shown, key=lambda entrant: entrant.seed)


def _players_page(request: LeagueRequest, season: Season, form: EntryForm) -> HttpResponse:
    context = {"season": season, "entrants": _entrants(season), "form": form, "drawn": season.rounds.exists()}
    return render(
        request,
        "seasons/players.html",
        context | {"others": request.league.seasons.filter(playoff_of=None).exclude(pk=season.pk)},
    )


@require_POST
@league_page(Role.ORGANISER)
def enter(request: LeagueRequest, season: UUID) -> HttpResponse:
    found = find_season(request.league, season)
    form = EntryForm(found, request.POST)
    if form.is_valid():
        with refusal_on(form):
            entries.enter(found, request.caller, form.chosen(everyone="everyone" in request.POST))
            return redirect("season-players", request.league.slug, season)
    return _players_page(request, found, form)


@require_POST
@league_page(Role.ORGANISER)
def change_players(request: LeagueRequest, season: UUID) -> HttpResponse:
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
    outcome = _after_drop_out(found) if drawn else "They can be entered again, at the end of the list."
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
