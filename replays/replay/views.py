import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from replays.replay.frames import WINDOW, frames
from replays.replay.pins import Pin, find_step


@game_page()
def replay(request: GameRequest) -> HttpResponse:
    """The page holds the one frame that it opens on. The rest is fetched once that is drawn."""
    game = request.game
    if game.result_only:
        return render(request, "replay/result_only.html")
    pin = _pinned(request)
    move = pin.move if pin else _position(request)
    [frame] = frames(game, move, 1)
    opening = {"version": game.version, "status": game.status, "moves": game.moves, "window": WINDOW, "frame": frame}
    return render(request, "replay/replay.html", {"frame": frame, "pin": pin, "opening": msgspec.to_builtins(opening)})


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
