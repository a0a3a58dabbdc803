"""One game's Kaps: those still to be named, the tubes that were brought, and what was played from outside them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from games.access.pages import GameRequest, game_page
from games.access.refusals import refusal_as_message
from games.catalogue import naming
from games.catalogue.flags import outside_tube
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.projector import heads, tables
from games.store.projector.models import Seat

AT_ONCE = 100
SUGGESTED = 300
_NAME = "name-"


@game_page(Role.SCOREKEEPER)
def game_kaps(request: GameRequest) -> HttpResponse:
    game = request.game
    typed = {field.removeprefix(_NAME): name for field, name in request.POST.dict().items() if field.startswith(_NAME)}
    if request.method == "POST":
        with refusal_as_message(request):
            naming.name_kaps(game, request.caller, typed, to_catalogue="to_catalogue" in request.POST)
            messages.success(request, "The names are saved.")
            return redirect("game-kaps", game.uuid)
    seats, names = list(game.seats.select_related("player__merged_into")), naming.later_names(game)
    table = heads.peek(game)
    # Those with no name yet come first, so that each save brings the next ones up.
    nameless = sorted(naming.unnamed(table), key=lambda kap: kap.id in names)
    context = {
        "nameless": [(kap, seats[table.owners[kap.id]], (names | typed).get(kap.id, "")) for kap in nameless[:AT_ONCE]],
        "more": max(len(nameless) - AT_ONCE, 0),
        "suggestions": game.league.kaps.order_by("folded")[:SUGGESTED],
        "brought": _brought(game, seats),
        "outside": [
            (each, seats[each.seat], each.kap.name or names.get(each.kap.id))
            for each in outside_tube(game, tables.line(game))
        ],
    }
    return render(request, "catalogue/game_kaps.html", context)


def _brought(game: Game, seats: list[Seat]) -> list[tuple[Seat, str | None]]:
    names = dict(game.tubes.values_list("player", "name"))
    return [(seat, names.get(seat.player_id)) for seat in seats]
