"""The preview, and confirming what it shows."""

from collections.abc import Sequence

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.access.pages import GameRequest
from games.engine.corrections.kinds import choices_at
from games.engine.rejections import Rejected
from games.engine.rules.moves import AwardScore, Override
from games.store.service.append import Request
from replays.disputes.disputing import open_disputes
from replays.disputes.drawing import drawing
from replays.rulings.editor import RulingEditor, editor_page
from replays.rulings.edits import ChangeMove, Edit, InsertMove, RemoveMoves, SwapKaps
from replays.rulings.forms.game import ConfirmForm
from replays.rulings.forms.turns import AwardScoreForm
from replays.rulings.preview import RulingPreview, preview
from replays.rulings.proposal import make_ruling
from replays.rulings.repairs import closing_passes, mended, rejoining
from replays.rulings.revision import revision_of


@editor_page
def review(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    game = request.game
    if "carry_over" in request.POST:
        editor.carry_over()
        editor = RulingEditor(request)
    shown, disputes = preview(editor.proposal), list(open_disputes(game))
    mend = mended(editor.proposal) if shown.illegal else None
    outcome = preview(mend) if mend else shown
    touched = {each.step for each in outcome.edited} | {each.step for each in outcome.confrontations}
    if outcome.before != outcome.after:
        touched.add("")  # a dispute of a bare result
    ticked = [each.id for each in disputes if each.step in touched]
    confirming = request.method == "POST" and "carry_over" not in request.POST
    initial = {"version": editor.draft.version, "reason": request.POST.get("reason", "")}
    form = ConfirmForm(request.POST if confirming else None, disputes, ticked, initial=initial)
    if _confirmed(request, form, mend.edits if mend and "mend" in request.POST else editor.draft.edits, editor):
        if shown.kind == "stand":
            return redirect("disputes", game.uuid)
        return redirect(f"{reverse('compare', args=[game.uuid])}?ruling={game.version}")
    context = {"editor": editor, "preview": outcome, "form": form, "names": editor.revision.names}
    context |= {"illegal": shown.illegal, "mended": bool(mend)}
    context["suggested"] = _usual_reason(editor.draft.edits)
    return render(request, "rulings/preview.html", context | _next_steps(editor, shown))


def _usual_reason(edits: Sequence[Edit]) -> str:
    """For a draft that puts right one of the commonest slips. The referee can change it."""
    match edits:
        case [InsertMove(AwardScore())]:
            return "The score was entered wrong."
        case [InsertMove(move)] if not isinstance(move, Override):
            return "This move was played, but not entered."
        case [RemoveMoves([_])]:
            return "This move was entered, but not played."
        case [SwapKaps()]:
            return "The wrong Kap was entered."
        case [ChangeMove()]:
            return "This move was entered wrong."
    return ""


def _confirmed(
    request: GameRequest, form: ConfirmForm, edits: Sequence[Edit], editor: RulingEditor | None = None
) -> bool:
    if not form.is_valid():
        return False
    said = form.cleaned_data
    try:
        with transaction.atomic():
            if editor:
                editor.require_seen()
                editor.discard()
            make_ruling(request.game, Request(request.caller, said["version"]), edits, said["reason"], said["settles"])
    except Rejected as rejection:
        request.game.refresh_from_db()
        form.add_error(None, rejection.message)
        return False
    messages.success(request, "The ruling is made.")
    return True


def _next_steps(editor: RulingEditor, shown: RulingPreview) -> dict[str, object]:
    """What the page draws, and what it offers for the first illegal move or for an unfinished game."""
    revision = editor.revision
    if editor.game.result_only:
        return {}
    index = shown.illegal[0].number - 1 if shown.illegal else len(revision.items)
    table = revision.table_before(index)
    ways = {"drawing": drawing(table, revision.names), "kinds": choices_at(table)}
    if shown.illegal:
        return ways | {"rejoining": rejoining(editor.proposal, index), "later": len(revision.items) - index}
    return ways | {"passes": closing_passes(revision) if shown.left_unfinished else []}


@editor_page
def stand(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """It leaves any draft alone."""
    game = request.game
    disputes = list(open_disputes(game))
    asked = request.GET.get("dispute")
    ticked = [each.id for each in disputes if (str(each.id) == asked if asked else len(disputes) == 1)]
    form = ConfirmForm(request.POST if request.method == "POST" else None, disputes, ticked)
    if _confirmed(request, form, []):
        return redirect("disputes", game.uuid)
    return render(request, "rulings/stand.html", {"form": form})


@editor_page
def award(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """The scores and the reason in one form. It leaves any draft alone."""
    game, sent = request.game, request.POST if request.method == "POST" else None
    if game.result_only:
        return redirect("ruling-setup", game.uuid)
    revision, disputes = revision_of(game), list(open_disputes(game))
    scores = AwardScoreForm(sent, revision.table_before(len(revision.items)), revision.names, None)
    form = ConfirmForm(sent, disputes, [each.id for each in disputes])
    if scores.is_valid() and _confirmed(request, form, [InsertMove(scores.move)]):
        return redirect("disputes", game.uuid)
    return render(request, "rulings/award.html", {"form": form, "scores": scores})
