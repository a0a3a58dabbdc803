"""The pages and buttons that add to a draft. Each leads to the preview."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest
from games.engine.corrections.correcting import lay_with
from games.engine.corrections.kinds import TITLES, choices_at, kaps_brought_in, kind_of, with_kap
from games.engine.display.scene import named_kaps
from games.engine.rejections import Rejected
from games.engine.rules.moves import Move
from games.engine.rules.table import Table
from replays.disputes.drawing import drawing
from replays.rulings import edits as e
from replays.rulings.editor import RulingEditor, editor_page
from replays.rulings.forms import FORMS
from replays.rulings.forms.base import KapValues, id_of
from replays.rulings.forms.game import ResultForm, SetupForm
from replays.rulings.repairs import closing_passes, rejoining

SELDOM_MISSED = {"concede", "call_time", "penalty", "forfeit", "set_table", "award_score"}


def _sent(request: GameRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _form_page(
    request: GameRequest,
    editor: RulingEditor,
    form: forms.Form,
    edits: Callable[[], Sequence[e.Edit]],
    page: str,
    **context: Any,
) -> HttpResponse:
    if form.is_valid():
        try:
            editor.add(*edits())
            return redirect("ruling-preview", request.game.uuid)
        except Rejected as rejection:
            form.add_error(None, rejection.message)
    return render(request, page, {"editor": editor, "form": form, **context})


@editor_page
def move(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """Changes the move `step`, or inserts one `before` a move or at the end. `rejoin` fills in a `set_table`.

    With `missed`, a move goes in before `step`.
    """
    revision, asked = editor.revision, request.GET
    step, before = asked.get("step") or None, asked.get("before") or None
    if "missed" in asked:  # the replay cites its move as `step`
        step, before = None, step
    index = revision.index(step or before)
    table, old, replaced = revision.table_before(index), revision.items[index].move if step else None, list[str]()
    if "rejoin" in asked and before and (rejoined := rejoining(editor.proposal, index)):
        old, replaced = rejoined
    kinds = choices_at(table)
    kind = _kind(asked.get("kind"), old, table, kinds)
    same_kind = old if old and kind_of(old) == kind else None
    form = FORMS[kind](_sent(request), table, revision.names, same_kind, revision.kap_names)
    decided = next(revision.play_from(index))[0] if step else None

    def edits() -> list[e.Edit]:
        if step:
            return [e.ChangeMove(step, form.move)]
        return [e.InsertMove(form.move, before), *([e.RemoveMoves(replaced)] if replaced else [])]

    context: dict[str, Any] = {"step": step, "before": before, "number": index + 1, "replaced": len(replaced)}
    context |= {"kind": kind, "kinds": kinds, "title": TITLES[kind], "drawing": drawing(table, revision.names)}
    context |= {
        "missable": {name: title for name, title in kinds.items() if name not in SELDOM_MISSED},
        "decided": decided,
        "why_illegal": decided and decided.refusal and decided.refusal.message(revision.names),
    }
    return _form_page(request, editor, form, edits, form.page, **context)


def _kind(asked: str | None, old: Move | None, table: Table, possible: dict[str, str]) -> str:
    kind = asked or (kind_of(old) if old else "")
    if kind not in FORMS or (kind in ("battle_slam", "confront") and not table.battle):
        return next(iter(possible))
    return kind


@editor_page
def kap(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """Corrects a Kap's values, in the move that brought it in: the latest such, up to `step`.

    If the move `step` names the Kap, the page also offers those that lay with it and may have been meant.
    """
    revision, wanted = editor.revision, request.GET.get("kap", "")
    index = revision.index(request.GET.get("step") or None)
    item = revision.items[origin := revision.origin(wanted, index + 1)]
    old = next(kap for kap in kaps_brought_in(item.move) if kap.id == wanted)
    form = KapValues(_sent(request), old, revision.kap_names)
    form.fields["attack"].widget.attrs["autofocus"] = True
    decided, table = next(revision.play_from(revision.index(item.key)))
    shown = drawing(table, revision.names) | {"changed": [old.id]}

    def edits() -> list[e.Edit]:
        return [e.ChangeMove(item.key, with_kap(item.move, form.kap()))]

    context: dict[str, Any] = {"kap": old, "decided": decided, "drawing": shown}
    if index < len(revision.items) and wanted in named_kaps(next(revision.play_from(index))[0].events):
        start, others = lay_with(revision, wanted, origin, index)
        context |= {"number": index + 1, "swap_from": revision.items[start].key, "others": others}
    return _form_page(request, editor, form, edits, "rulings/kap.html", **context)


@editor_page
def setup(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    form = (ResultForm if request.game.result_only else SetupForm)(_sent(request), editor.revision)
    known = (
        request.league.players.filter(merged_into=None, erased=False).order_by("name").values_list("name", flat=True)
    )
    shown = None if request.game.result_only else drawing(editor.revision.table_before(0), editor.revision.names)
    return _form_page(
        request, editor, form, lambda: [form.edit()], "rulings/setup.html", known=known[:1000], drawing=shown
    )


@editor_page
@require_POST
def press(request: GameRequest, editor: RulingEditor) -> HttpResponse:
    """The edits that need no form."""
    do = request.POST.get("do")
    try:
        if do == "discard":
            editor.discard()
            messages.info(request, "The draft is discarded. The game has not changed.")
            return redirect("new-ruling", request.game.uuid)
        if do == "take_back":
            editor.take_back()
        else:
            editor.add(*_edits(request.POST, editor))
    except Rejected as rejection:
        messages.error(request, rejection.message)
    return redirect("ruling-preview", request.game.uuid)


def _edits(sent: QueryDict, editor: RulingEditor) -> Sequence[e.Edit]:
    editor.require_seen()
    match sent.get("do"):
        case "remove" if steps := sent.getlist("step"):
            return [e.RemoveMoves(_known(editor, steps))]
        case "remove":
            raise Rejected("nothing_ticked", "Tick the moves to remove.")
        case "remove_illegal" if illegal := [
            decided.key for decided in editor.revision.decided(editor.revision.kept) if decided.refusal
        ]:
            return [e.RemoveMoves(illegal)]
        case "swap" if "other" in sent:
            [step] = _known(editor, [sent.get("step", "")])
            return [e.SwapKaps(step, id_of(sent.get("kap", "")), id_of(sent.get("other", "")))]
        case "drop_from":
            return [e.DropFrom(*_known(editor, [sent.get("step", "")]))]
        case "passes" if passes := closing_passes(editor.revision):
            return [e.InsertMove(each) for each in passes]
        case "void":
            return [e.VoidGame()]
        case "overturn" if (entry := sent.get("entry", "")[:9]).isdecimal() and int(entry):
            return [e.Overturn(int(entry))]
    raise Rejected("nothing_to_do", "There is nothing for that button to do now.")


def _known(editor: RulingEditor, steps: list[str]) -> list[str]:
    return [editor.revision.items[editor.revision.index(step)].key for step in steps]
