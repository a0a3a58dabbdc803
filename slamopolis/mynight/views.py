"""The page, and its buttons. Each leads back to it, with what happened in a line at the top."""

from time import monotonic
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from msgspec import to_builtins

from games.access import grants
from games.access.lookup import players_in_person
from games.access.models import Grant
from games.access.pages import LeagueRequest, PlayerRequest, league_page, player_page
from games.access.refusals import refusal_as_message
from games.catalogue import tubes
from games.common.paging import page_of
from games.engine.rejections import Rejected, Stale
from games.leagues.models import Player
from games.nights import attendance, hall
from games.nights.reports import reporting
from games.nights.reports.forms import ScoreForm
from games.seasons.schedule import find_fixture, match_of
from games.store.log.models import Game
from games.store.projector.reading import with_seats
from games.venue.live import tagged
from replays.receipts import signing_off
from slamopolis.mynight import night
from slamopolis.mynight.night import MyNight
from slamopolis.mynight.version import MOST_PHONES, version_of

GAME_CHANGED = "The game has changed. Look at it again."
GONE_HOME = "Bye! You get no more games tonight. Staying after all? Press “I am here”."
ADMITTED_FOR = 20  # seconds

_admitted: dict[object, tuple[float, Player | None]] = {}


class VersionForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31)


def version_sent(request: HttpRequest) -> int:
    """The version of the game that the player was shown. No game has version 0."""
    form = VersionForm(request.POST)
    return int(form.cleaned_data["version"]) if form.is_valid() else 0


def back(request: PlayerRequest) -> HttpResponse:
    return redirect("my-night", request.league.slug, request.player.pk)


def own_game(request: PlayerRequest, game: UUID) -> Game:
    return get_object_or_404(MyNight(request.player, request.caller).all_games, uuid=game)


@league_page()
def whose_night(request: LeagueRequest) -> HttpResponse:
    for caller in players_in_person(request.league, request):
        return redirect("my-night", request.league.slug, caller.player)
    return render(request, "mynight/nobody.html")


def _passes(request: PlayerRequest) -> list[Grant]:
    held = grants.held_passes(request, request.league)
    return [each for each in held if each.player and each.player.person == request.player]


@require_safe
@never_cache
@player_page
def my_night(request: PlayerRequest) -> HttpResponse:
    # The replay and the disputes are now this player's, and the phone keeps the pass for another two weeks.
    for held in _passes(request):
        grants.put_first(request, held)
    mine = MyNight(request.player, request.caller)
    on_phone = [each.player for each in players_in_person(request.league, request) if each.player]
    context = {
        "version": mine.version,  # before the rest is read, so that a change in between is not missed
        "night": mine,
        "on_phone": request.league.players.filter(pk__in=on_phone).order_by("search_name"),
    }
    if match := mine.match:
        context["form"] = ScoreForm([each.person for each in match.present], auto_id=f"%s-{match.fixture.pk.hex}")
    context["clock"] = to_builtins(mine.seat.clock) if mine.seat else None
    return render(request, "mynight/night.html", context)


@require_safe
def version(request: HttpRequest, league: str, player: UUID) -> HttpResponseBase:
    """Working out who is asking is half of a poll's cost. So a phone that was let in a moment ago is told "no change"
    on the strength of that, and nothing more."""
    until, known = _admitted.get((request.session.session_key, player), (0, None))
    if known and monotonic() < until and request.headers.get("If-None-Match") == f'"{version_of(known)}"':
        return HttpResponseNotModified()
    return _version(request, league=league, player=player)


@player_page
def _version(request: PlayerRequest) -> HttpResponse:
    if len(_admitted) >= MOST_PHONES:
        _admitted.clear()
    _admitted[request.session.session_key, request.player.pk] = monotonic() + ADMITTED_FOR, request.player
    tag = version_of(request.player)
    return tagged(request, tag, lambda: {"version": tag})


@player_page
def games(request: PlayerRequest) -> HttpResponse:
    own = with_seats(MyNight(request.player, request.caller).all_games)
    return render(request, "mynight/games.html", {"page": page_of(request, own, "-played_at", "-id")})


@require_POST
@player_page
def put_away(request: PlayerRequest) -> HttpResponse:
    for held in _passes(request):
        grants.put_away(request, held)
    messages.success(request, "The pass is off this phone. Scan the card to use it again.")
    others = players_in_person(request.league, request)
    return redirect("whose-night", request.league.slug) if others else redirect("home")


@require_POST
@player_page
def check_in(request: PlayerRequest) -> HttpResponse:
    leaving = "leave" in request.POST
    with refusal_as_message(request, GONE_HOME if leaving else ""):
        if not (tonight := hall.current(request.league)):
            raise Rejected("no_night", "The match night is over.")
        (attendance.leave if leaving else attendance.check_in)(tonight, request.caller, request.player)
    return back(request)


@require_POST
@player_page
def choose_tube(request: PlayerRequest, tube: UUID) -> HttpResponse:
    found = get_object_or_404(tubes.of_player(request.player), pk=tube)
    with refusal_as_message(request, f"You will play with {found}."):
        tubes.choose(found, request.caller)
    return back(request)


class TossForm(forms.Form):
    first = forms.UUIDField()


@require_POST
@player_page
def start(request: PlayerRequest, fixture: UUID) -> HttpResponse:
    form = TossForm(request.POST)
    first = form.cleaned_data["first"] if form.is_valid() else None
    with refusal_as_message(request):
        return redirect("score", night.start(find_fixture(request.league, fixture), request.caller, first).uuid)
    return back(request)


@require_POST
@player_page
def report(request: PlayerRequest, fixture: UUID) -> HttpResponse:
    found = find_fixture(request.league, fixture)
    reporting.seat_at(match := match_of(found), request.caller)
    form = ScoreForm([each.person for each in match.present], request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise Rejected("bad_result", "Type how many Kaps each player has.")
        if reporting.report(found, request.caller, form.score).match.fixture.game != match.fixture.game:
            messages.success(request, "You agree, so the result counts.")
    return back(request)


@require_POST
@player_page
def withdraw_report(request: PlayerRequest, fixture: UUID) -> HttpResponse:
    with refusal_as_message(request, "Your score is taken back."):
        reporting.withdraw(find_fixture(request.league, fixture), request.caller, request.player.pk)
    return back(request)


@require_POST
@player_page
def call_referee(request: PlayerRequest, fixture: UUID) -> HttpResponse:
    act = reporting.answer_call if "end" in request.POST else reporting.call_referee
    with refusal_as_message(request):
        act(find_fixture(request.league, fixture), request.caller)
    return back(request)


@require_POST
@player_page
def sign_off(request: PlayerRequest, game: UUID) -> HttpResponse:
    with refusal_as_message(request, "You have signed off. Your receipt is under My games."):
        try:
            signing_off.confirm(own_game(request, game), request.caller, version_sent(request))
        except Stale:
            raise Rejected("stale", GAME_CHANGED) from None
    return back(request)
