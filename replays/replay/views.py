import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from replays.disputes.models import State
from replays.disputes.parties import Party
from replays.replay.frames import WINDOW, frames
from replays.replay.pins import Pin, find_step

JUMPS = ("turn", "battle", "confrontation")
# Asked for with the page, or the browser would find them one round trip at a time.
MODULES = [
    *(f"replay/{name}.js" for name in ("chart", "controls", "following", "lists", "reel", "sums")),
    *("scoring/dom.js", "scoring/table.js", "venue/follow.js"),
]


@game_page()
def replay(request: GameRequest) -> HttpResponse:
    """The page holds the one frame that it opens on. The rest is fetched once that is drawn."""
    game = request.game
    if game.result_only:
        return render(request, "replay/result_only.html", _offers(request))
    pin = _pinned(request)
    move = pin.move if pin else _position(request)
    [frame] = frames(game, move, 1)
    opening = {"version": game.version, "status": game.status, "moves": game.moves, "window": WINDOW, "frame": frame}
    context = {"frame": frame, "pin": pin, "opening": msgspec.to_builtins(opening), "modules": MODULES, "jumps": JUMPS}
    return render(request, "replay/replay.html", context | _offers(request))


def _offers(request: GameRequest) -> dict[str, object]:
    caller, game, is_open = request.caller, request.game, not request.league.archived
    return {
        "may_dispute": is_open and Party(caller, game).may_open,
        "disputed": game.disputes.filter(state=State.OPEN).order_by("at")[:5] if game.disputed else [],
        "may_rule": is_open and caller.may_rule_on(game),
    }


def _pinned(request: GameRequest) -> Pin | None:
    if "step" not in request.GET:
        return None
    if pin := find_step(request.game, request.GET["step"]):
        return pin
    raise Http404("This game has no such move.")


def _position(request: GameRequest) -> int:
    """A position past the end, as after an undo, opens the end."""
    asked = request.GET.get("move", "")[:9]
    return min(int(asked), request.game.moves) if asked.isdecimal() else request.game.moves
