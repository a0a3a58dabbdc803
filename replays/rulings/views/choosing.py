"""The referee's starting page: find the move, then choose what to do about it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from games.access.pages import GameRequest
from games.engine.corrections.changes import DecidedMove
from games.engine.corrections.consequences import words_for
from games.engine.corrections.kinds import choices_at
from games.engine.display.scene import named_kaps
from games.engine.log.entries import Step
from games.engine.rules.kaps import Kap
from games.leagues.names import folded
from replays.disputes.disputing import open_disputes
from replays.disputes.drawing import draw_move, drawing
from replays.rulings.editor import RulingEditor, editor_page
from replays.rulings.repairs import before_the_end
from replays.rulings.revision import GameRevision

LISTED = 120


@editor_page
def new_ruling(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    revision, disputes = editor.revision, list(open_disputes(request.game))
    decided = revision.decided()
    context = {"editor": editor, "names": revision.names, "disputes": disputes, "end": before_the_end(decided)}
    if decided:
        chosen = decided[_asked(request, revision)]
        illegal = any(each.refusal for each in decided)
        recorded = {each.key: each for each in editor.proposal.recorded.decided(revision.kept)} if illegal else {}
        words = {each.key: words_for(each, recorded) for each in decided}
        listed = _listed(decided, words, chosen, request.GET.get("find", ""))
        context |= _about(revision, chosen) | {
            "words": words[chosen.key],
            "listed": [(each, words[each.key]) for each in listed],
            "disputed": {dispute.step for dispute in disputes},
        }
    elif not request.game.result_only:
        context["drawing"] = drawing(revision.table_before(0), revision.names)
    return render(request, "rulings/choose.html", context)


@editor_page
def which_kap(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """The Kaps of one move, for a referee who has come from the replay to correct one of them."""
    revision = editor.revision
    if not (decided := revision.decided()):
        return redirect("new-ruling", request.game.uuid)
    chosen = decided[_asked(request, revision)]
    return render(request, "rulings/which_kap.html", _about(revision, chosen) | {"names": revision.names})


def _asked(request: GameRequest, revision: GameRevision) -> int:
    """The index of the move asked for by step id, or by number, or else the latest."""
    step, find = request.GET.get("step"), request.GET.get("find", "").strip()[:9]
    if find.isdecimal():
        return min(max(int(find), 1), len(revision.items)) - 1
    if step and step not in revision.positions:
        messages.warning(request, "That move is not in the game as your draft has it. Here is the latest one.")
    return revision.positions.get(step or "", len(revision.items) - 1)


def _listed(decided: list[DecidedMove], words: dict[str, str], chosen: DecidedMove, find: str) -> list[DecidedMove]:
    if (wanted := folded(find)) and not wanted.isdecimal():
        return [each for each in decided if wanted in folded(words[each.key])][-LISTED:]
    start = max(min(chosen.number - LISTED // 2, len(decided) - LISTED), 0)
    return decided[start : start + LISTED]


def _about(revision: GameRevision, chosen: DecidedMove) -> dict[str, object]:
    table = revision.table_before(chosen.number - 1)
    kinds = choices_at(table)
    shown = draw_move(table, Step(chosen.key, chosen.events), revision.names, revision.kap_names)
    return {
        "chosen": chosen,
        "kinds": kinds,
        "drawn": shown,
        "kaps": _kaps_in(chosen, shown.table.kaps),
        "why_illegal": chosen.refusal and chosen.refusal.message(revision.names),
    }


def _kaps_in(decided: DecidedMove, known: dict[str, Kap]) -> list[Kap]:
    return [known[kap] for kap in named_kaps(decided.events) if kap in known]
