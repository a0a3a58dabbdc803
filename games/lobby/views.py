"""The new-game form, what it looks up as names are typed, and the rematch."""

from typing import Any, get_args

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rules.options import TubeSize
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import League
from games.leagues.names import MAX_NAME, name_key, searchable, tidy
from games.leagues.roles import Role
from games.people.players import people_of
from games.seasons.models import Season
from games.store.log.models import Game
from games.store.projector.reading import with_seats
from games.store.service.callers import Caller
from games.venue import starting
from games.venue.clocks import MAX_MINUTES
from games.venue.starting import from_toss, start_with_tubes

SEATS = range(len(SEAT_IDS))
NO_TUBE = "none"
_SIZES = get_args(TubeSize)[1]


class NewGameForm(forms.Form):
    """Players are entered as they sit round the table. A tube left blank is the player's usual one."""

    toss = forms.IntegerField(min_value=0, max_value=SEATS[-1], initial=0, required=False)
    tube_size = forms.IntegerField(label="Kaps in each tube", min_value=_SIZES.ge, max_value=_SIZES.le, initial=30)
    minutes = forms.IntegerField(
        label="Clock, in minutes",
        min_value=1,
        max_value=MAX_MINUTES,
        required=False,
        widget=forms.NumberInput({"placeholder": "No clock"}),
    )

    def __init__(self, league: League, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.league = league
        for seat in SEATS:
            hint = "Name" if seat < 2 else "Name, if playing"
            widget = forms.TextInput({"list": "known-players", "autocomplete": "off", "placeholder": hint})
            self.fields[f"player{seat}"] = forms.CharField(
                label=f"Player {seat + 1}", max_length=MAX_NAME, required=False, widget=widget
            )
            self.fields[f"tube{seat}"] = forms.CharField(max_length=36, required=False)

    def rows(self) -> list[tuple[int, forms.BoundField, forms.BoundField]]:
        return [(seat, self[f"player{seat}"], self[f"tube{seat}"]) for seat in SEATS]

    def clean(self) -> None:
        data = self.cleaned_data
        seated = [seat for seat in SEATS if data.get(f"player{seat}")]
        if len(seated) < 2:
            raise forms.ValidationError("A game needs two players at least.")
        if (toss := data.get("toss") or 0) not in seated:
            raise forms.ValidationError("The winner of the toss must be one of the players.")
        rows = [seated[index] for index in from_toss(len(seated), seated.index(toss))]
        self.names = [data[f"player{row}"] for row in rows]
        self.tubes = {seat: self._tube(tube) for seat, row in enumerate(rows) if (tube := data.get(f"tube{row}"))}

    def _tube(self, chosen: str) -> Tube | None:
        if chosen == NO_TUBE:
            return None
        if tube := tubes.of_league(self.league).filter(pk=forms.UUIDField().clean(chosen)).first():
            return tube
        raise forms.ValidationError("That tube is no longer registered. Choose another.")

    def start(self, caller: Caller) -> Game:
        data = self.cleaned_data
        return start_with_tubes(self.league, caller, self.names, data["tube_size"], self.tubes, data["minutes"])


RECENT_GAMES = 30
TO_TAP = 16
SUGGESTED = 8


@never_cache  # so that going back gives a new form, and not the game that the old one started
@league_page(Role.SCOREKEEPER)
def new_game(request: LeagueRequest) -> HttpResponse:
    league = request.league
    recent = list(with_seats(league.games.order_by("-played_at", "-id"))[:RECENT_GAMES])
    size = next((game.tube_size for game in recent if game.tube_size), None)
    form = NewGameForm(league, request.POST or None, initial={"tube_size": size} if size else None)
    if form.is_valid():
        with refusal_on(form):
            return redirect("score", form.start(request.caller).uuid)
    context = {"form": form, "regulars": _regulars(league, recent), "tonight": seasons_tonight(league)}
    return render(request, "lobby/new_game.html", context)


def _regulars(league: League, recent: list[Game]) -> list[str]:
    """Whoever played last, then others, in the order of the alphabet so that a name is easy to find."""
    played = [seat.player.person for game in recent for seat in game.seats.all()]
    others = people_of(league).order_by("search_name")[:TO_TAP]
    names = dict.fromkeys(player.name for player in [*played, *others] if not player.erased)
    return sorted(list(names)[:TO_TAP], key=searchable)


@league_page(Role.SCOREKEEPER)
def look_up(request: LeagueRequest) -> HttpResponse:
    """Names like the one typed and, where it is a player's, their tubes with the latest used first."""
    typed, players = tidy(request.GET.get("name", "")[:MAX_NAME]), request.league.players.filter(erased=False)
    known = min(players.filter(key=name_key(typed)), key=lambda each: each.merged_into_id is not None, default=None)
    like = players.filter(merged_into=None, search_name__contains=searchable(typed)).order_by("search_name")
    theirs = list(tubes.of_player(known).values("id", "name", "size")) if known else []
    return JsonResponse({"known": known is not None, "like": [each.name for each in like[:SUGGESTED]], "tubes": theirs})


@require_POST
@game_page(Role.SCOREKEEPER)
def rematch(request: GameRequest) -> HttpResponse:
    first = next((seat for seat in SEATS if request.POST.get("first") == str(seat)), None)
    with refusal_as_message(request):
        game = starting.rematch(request.game, request.caller, first)
        for tube in request.game.tubes.all():
            if not tubes.find(tube.player, tube.name):
                messages.warning(request, f"{tube.player.person.name}’s tube {tube.name} is no longer registered.")
        return redirect("score", game.uuid)
    return redirect(request.game)


def seasons_tonight(league: League) -> QuerySet[Season]:
    """A game counts for a scheduled season only through its fixture, so on match night the pages lead there."""
    return league.seasons.filter(ended=False, rounds__night=timezone.localdate(timezone=league.zone)).distinct()
