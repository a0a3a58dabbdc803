"""As recorded and as ruled, side by side, with each move beside itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from games.engine.corrections.changes import DecidedMove
from replays.disputes.drawing import drawing
from replays.rulings.history import PastRuling, rulings_of
from replays.rulings.preview import result_in
from replays.rulings.revision import GameRevision, revision_of

ROWS = 40


@dataclass
class Pair:
    """`played` is how many moves of each version have been made by the end of this row."""

    recorded: DecidedMove | None
    ruled: DecidedMove | None
    played: tuple[int, int]
    changes: Sequence[str] = ()

    @property
    def key(self) -> str:
        decided = self.recorded or self.ruled
        assert decided
        return decided.key

    @property
    def how(self) -> str:
        if not self.recorded or not self.ruled:
            return "Removed" if self.recorded else "Inserted"
        if self.recorded.move != self.ruled.move:
            return "Changed"
        return "Turns out differently" if self.recorded.events != self.ruled.events else ""


def aligned(recorded: GameRevision, ruled: GameRevision) -> list[Pair]:
    """Two stored versions by step id, without words. No ruling reorders moves, so one pass down both does it."""
    left, right = _unworded(recorded), _unworded(ruled)
    pairs, was, now = [], 0, 0
    while was < len(left) or now < len(right):
        if was < len(left) and (left[was].key not in ruled.positions or now == len(right)):
            one, other = left[was], None
        elif was == len(left) or right[now].key not in recorded.positions:
            one, other = None, right[now]
        else:
            one, other = left[was], right[now]
        was, now = was + bool(one), now + bool(other)
        pairs.append(Pair(one, other, (was, now)))
    return pairs


def _unworded(revision: GameRevision) -> list[DecidedMove]:
    steps = zip(revision.stored, revision.line.steps, strict=True)
    return [DecidedMove(key, number, move, step.events) for number, ((key, move), step) in enumerate(steps, 1)]


def _side(revision: GameRevision, played: list[int]) -> tuple[dict[str, DecidedMove], list[dict[str, Any]]]:
    """The moves in words, and the table after each of these numbers of moves, which rise by one at most."""
    start, worded = max(played[0] - 1, 0), {}
    tables = {} if played[0] else {0: drawing(revision.table_before(0), revision.names)}
    for decided, table in islice(revision.play_from(start), played[-1] - start):
        worded[decided.key], tables[decided.number] = decided, drawing(table, revision.names, decided.events)
    return worded, [tables[number] for number in played]


@game_page()
def compare(request: GameRequest) -> HttpResponse:
    """The game just before one ruling and just after it. `ruling=all` spans from before the first until now."""
    game = request.game
    rulings = [each for each in rulings_of(game).values() if each.kind != "stand"]
    if not rulings:
        return render(request, "rulings/compare.html")
    ruling = _asked_ruling(request, rulings)
    recorded = revision_of(game, (ruling or rulings[0]).entry - 1)
    ruled = revision_of(game, ruling.entry if ruling else game.version)
    context: dict[str, object] = {
        "rulings": rulings,
        "ruling": ruling,
        "agreed": ruling.kind == "agreed" if ruling else game.agreed,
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


def _window(pairs: list[Pair], at: int, recorded: GameRevision, ruled: GameRevision) -> dict[str, object]:
    """The rows around `at`. The page steps through them with no request, and links to those beyond."""
    start = max(min(at - ROWS // 4, len(pairs) - ROWS), 0)
    earlier, shown, later = pairs[:start], pairs[start : start + ROWS], pairs[start + ROWS :]

    def nearest(beyond: list[Pair]) -> dict[str, str | None]:
        differing = [pair for pair in beyond if pair.how]
        return {"move": beyond[0].key if beyond else None, "difference": differing[0].key if differing else None}

    was, recorded_tables = _side(recorded, [pair.played[0] for pair in shown])
    now, ruled_tables = _side(ruled, [pair.played[1] for pair in shown])
    changes = ruled.changes_from(recorded)
    for pair in shown:
        pair.recorded, pair.ruled = was.get(pair.key), now.get(pair.key)
        pair.changes = changes.between(pair.recorded, pair.ruled)
    stepping = {
        "at": at - start,
        "recorded": recorded_tables,
        "ruled": ruled_tables,
        "earlier": nearest(earlier[::-1]),
        "later": nearest(later),
    }
    return {"pairs": shown, "stepping": stepping, "differences": sum(bool(pair.how) for pair in pairs)}
