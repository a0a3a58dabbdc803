"""The preview, and confirming what it shows."""

from collections.abc import Sequence

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.access.pages import GameRequest
from games.engine.rejections import Rejected
from games.store.service.append import Request
from replays.disputes.disputing import open_disputes
from replays.disputes.moments import drawing
from replays.rulings.desk import Desk, at_desk
from replays.rulings.edits import Edit
from replays.rulings.forms.game import ConfirmForm
from replays.rulings.kinds import choices_at
from replays.rulings.preview import RulingPreview, preview
from replays.rulings.repairs import closing_passes, rejoining
from replays.rulings.ruling import make_ruling


@at_desk
def review(request: GameRequest, desk: Desk) -> HttpResponse:
    game = request.game
    if "carry_over" in request.POST:
        desk.carry_over()
        desk = Desk(request)
    shown, disputes = preview(desk.proposal), list(open_disputes(game))
    touched = {each.step for each in shown.edited} | {each.step for each in shown.confrontations}
    if shown.before != shown.after:
        touched.add("")  # a dispute of a bare result
    ticked = [each.id for each in disputes if each.step in touched]
    confirming = request.method == "POST" and "carry_over" not in request.POST
    initial = {"version": desk.draft.version, "reason": request.POST.get("reason", "")}
    form = ConfirmForm(request.POST if confirming else None, disputes, ticked, initial=initial)
    if _confirmed(request, form, desk.draft.edits, desk):
        if shown.kind == "stand":
            return redirect("disputes", game.uuid)
        return redirect(f"{reverse('compare', args=[game.uuid])}?ruling={game.version}")
    context = {"desk": desk, "preview": shown, "form": form, "names": desk.script.names}
    return render(request, "rulings/preview.html", context | _ways_on(desk, shown))


def _confirmed(request: GameRequest, form: ConfirmForm, edits: Sequence[Edit], desk: Desk | None = None) -> bool:
    if not form.is_valid():
        return False
    said = form.cleaned_data
    try:
        with transaction.atomic():
            if desk:
                desk.require_seen()
                desk.discard()
            make_ruling(request.game, Request(request.caller, said["version"]), edits, said["reason"], said["settles"])
    except Rejected as rejection:
        request.game.refresh_from_db()
        form.add_error(None, rejection.message)
        return False
    messages.success(request, "The ruling is made.")
    return True


def _ways_on(desk: Desk, shown: RulingPreview) -> dict[str, object]:
    """What the page draws, and what it offers for the first illegal move or for an unfinished game."""
    script = desk.script
    if desk.game.result_only:
        return {}
    index = shown.illegal[0].number - 1 if shown.illegal else len(script.items)
    table = script.table_before(index)
    ways = {"drawing": drawing(table, script.names), "kinds": choices_at(table)}
    if shown.illegal:
        return ways | {"rejoining": rejoining(desk.proposal, index), "later": len(script.items) - index}
    return ways | {"passes": closing_passes(script) if shown.left_unfinished else []}


@at_desk
def stand(request: GameRequest, desk: Desk) -> HttpResponse:
    """It leaves any draft alone."""
    game = request.game
    disputes = list(open_disputes(game))
    asked = request.GET.get("dispute")
    ticked = [each.id for each in disputes if (str(each.id) == asked if asked else len(disputes) == 1)]
    form = ConfirmForm(request.POST if request.method == "POST" else None, disputes, ticked)
    if _confirmed(request, form, []):
        return redirect("disputes", game.uuid)
    return render(request, "rulings/stand.html", {"form": form})
