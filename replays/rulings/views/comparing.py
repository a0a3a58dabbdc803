"""As recorded and as ruled, side by side."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from replays.rulings.comparison import Pair, aligned, shown_side
from replays.rulings.history import PastRuling, rulings_of
from replays.rulings.preview import result_in
from replays.rulings.script import Script, script_of

ROWS = 40


@game_page()
def compare(request: GameRequest) -> HttpResponse:
    """The game just before one ruling and just after it. `ruling=all` spans from before the first until now."""
    game = request.game
    rulings = [each for each in rulings_of(game).values() if each.kind != "stand"]
    if not rulings:
        return render(request, "rulings/compare.html")
    ruling = _asked_ruling(request, rulings)
    recorded = script_of(game, (ruling or rulings[0]).entry - 1)
    ruled = script_of(game, ruling.entry if ruling else game.version)
    context: dict[str, object] = {
        "rulings": rulings,
        "ruling": ruling,
        "before": result_in(recorded),
        "after": result_in(ruled),
    }
    if pairs := aligned(recorded, ruled):
        context |= _window(pairs, _asked_row(request, pairs), recorded, ruled)
    return render(request, "rulings/compare.html", context)


def _asked_ruling(request: GameRequest, rulings: list[PastRuling]) -> PastRuling | None:
    offered = {"all": None, "": rulings[-1], **{str(each.entry): each for each in rulings}}
    if (asked := request.GET.get("ruling", "")) not in offered:
        raise Http404
    return offered[asked]


def _asked_row(request: GameRequest, pairs: list[Pair]) -> int:
    """By step id, or else the first difference."""
    rows = {pair.key: row for row, pair in enumerate(pairs)}
    return rows.get(request.GET.get("step", ""), next((row for row, pair in enumerate(pairs) if pair.how), 0))


def _window(pairs: list[Pair], at: int, recorded: Script, ruled: Script) -> dict[str, object]:
    """The rows around `at`. The page steps through them with no request, and links to those beyond."""
    start = max(min(at - ROWS // 4, len(pairs) - ROWS), 0)
    earlier, shown, later = pairs[:start], pairs[start : start + ROWS], pairs[start + ROWS :]

    def nearest(beyond: list[Pair]) -> dict[str, str | None]:
        differing = [pair for pair in beyond if pair.how]
        return {"move": beyond[0].key if beyond else None, "difference": differing[0].key if differing else None}

    was, recorded_tables = shown_side(recorded, [pair.played[0] for pair in shown])
    now, ruled_tables = shown_side(ruled, [pair.played[1] for pair in shown])
    for pair in shown:
        pair.recorded, pair.ruled = was.get(pair.key), now.get(pair.key)
        pair.changes = ruled.changes(recorded, pair.recorded, pair.ruled) if pair.ruled else []
    stepping = {
        "at": at - start,
        "recorded": recorded_tables,
        "ruled": ruled_tables,
        "earlier": nearest(earlier[::-1]),
        "later": nearest(later),
    }
    return {"pairs": shown, "stepping": stepping, "differences": sum(bool(pair.how) for pair in pairs)}
