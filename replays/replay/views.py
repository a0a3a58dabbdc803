import re

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from games.store.log import repository
from games.store.log.models import Status
from games.store.projector import tables
from replays.disputes.disputing import Party, move_numbers
from replays.disputes.models import State
from replays.replay.frames import WINDOW, frames

STEP_ID = re.compile(r"([1-9][0-9]{0,8})(\.[0-9]{1,6})?")
NEARBY = 16  # moves
JUMPS = ("turn", "battle", "confrontation")
# Asked for with the page, or the browser would find them one round trip at a time.
MODULES = [
    *(
        f"replay/{name}.js"
        for name in ("chart", "controls", "following", "lists", "frames", "sums", "mistakes", "better")
    ),
    *("slamopolis/dom.js", "scoring/table.js", "slamopolis/follow.js"),
]


@game_page()
def replay(request: GameRequest) -> HttpResponse:
    """The page holds the one frame that it opens on. The rest is fetched once that is drawn."""
    game = request.game
    if game.result_only:
        return render(request, "replay/result_only.html", _offers(request))
    move, dropped_from = _asked(request)
    [frame] = frames(game, move, 1)
    opening = {"version": game.version, "status": game.status, "moves": game.moves, "window": WINDOW, "frame": frame}
    context = {"frame": frame, "opening": msgspec.to_builtins(opening), "modules": MODULES, "jumps": JUMPS}
    context["dropped_from"] = dropped_from
    context["reviewed"] = game.status == Status.FINISHED and game.moves > 0
    return render(request, "replay/replay.html", context | _offers(request))


def _offers(request: GameRequest) -> dict[str, object]:
    caller, game, is_open = request.caller, request.game, not request.league.archived
    return {
        "may_dispute": is_open and Party(caller, game).may_open,
        "disputed": game.disputes.filter(state=State.OPEN).order_by("at")[:5] if game.disputed else [],
        "may_rule": is_open and caller.may_rule_on(game),
    }


def _asked(request: GameRequest) -> tuple[int, int | None]:
    """The move to open on. If the one asked for is gone: the move before its place, and the entry that recorded it."""
    game, step = request.game, request.GET.get("step")
    if step is None:  # a number past the end, as after an undo, opens the end
        asked = request.GET.get("move", "")[:9]
        return min(int(asked), game.moves) if asked.isdecimal() else game.moves, None
    entry = int(parts[1]) if (parts := STEP_ID.fullmatch(step)) else 0
    recorded = repository.entries(game, entry, min(entry, game.version))
    numbers = {each.id: number for one in recorded for number, each in enumerate(one.steps, one.after + 1)}
    if not (move := numbers.get(step)):
        raise Http404("This game has no such move.")
    # A correction seldom shifts a move far from where it was recorded, which spares reading the whole log.
    start = min(max(move - 1 - NEARBY, 0), game.moves)
    if step in (near := [each.id for each in tables.stretch(game, start, move + NEARBY)[1]]):
        return start + near.index(step) + 1, None
    now = move_numbers(game).get(step)
    return (now, None) if now else (min(move - 1, game.moves), entry)
