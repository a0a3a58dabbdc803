from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common import pictures
from games.common.paging import page_of
from games.common.pictures import PictureField
from games.leagues.roles import Role
from replays.disputes import disputing
from replays.disputes.disputing import Party
from replays.disputes.drawing import draw_stored_move
from replays.disputes.models import MAX_TEXT, State


class ClaimForm(forms.Form):
    text = forms.CharField(
        label="What was entered wrong, and what really happened?",
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 4}),
    )
    photo = PictureField(label="A photo, if you have one", required=False)


class CommentForm(forms.Form):
    text = forms.CharField(
        label="Add a comment", max_length=MAX_TEXT, required=False, widget=forms.Textarea({"rows": 3})
    )
    photo = PictureField(label="Add a photo", required=False)


@league_page(Role.REFEREE)
def queue(request: LeagueRequest) -> HttpResponse:
    state = request.GET.get("state", State.OPEN.value)
    if state not in State.values:
        raise Http404
    disputes = request.league.disputes.filter(state=state).select_related("game", "player__merged_into")
    disputes = disputes.prefetch_related("game__seats__player__merged_into")
    page = page_of(request, disputes, *(("at", "id") if state == State.OPEN else ("-at", "-id")))
    rows = [
        (dispute, any(seat.player.person.account_id == request.user.pk for seat in dispute.game.seats.all()))
        for dispute in page.items
    ]
    return render(request, "disputes/queue.html", {"page": page, "rows": rows, "state": state, "states": State.choices})


@game_page()
def disputes(request: GameRequest) -> HttpResponse:
    party = Party(request.caller, request.game)
    found = request.game.disputes.select_related("player__merged_into").order_by("-at")
    rows = [(each, party.reads(each)) for each in found]
    return render(request, "disputes/list.html", {"party": party, "rows": rows})


@game_page(Role.PLAYER)
def new_dispute(request: GameRequest) -> HttpResponse:
    game, step = request.game, ""
    form = ClaimForm(request.POST, request.FILES) if request.method == "POST" else ClaimForm()
    if form.is_valid():
        with refusal_on(form):
            claim, photo = form.cleaned_data["text"], form.cleaned_data["photo"]
            return redirect(disputing.open_dispute(game, request.caller, request.POST.get("step", ""), claim, photo))

    context: dict[str, object] = {"form": form, "party": Party(request.caller, game)}
    if game.moves:
        numbers = disputing.move_numbers(game)
        number, steps = _asked_move(request, numbers), ["", *numbers, ""]
        step, drawn, names = draw_stored_move(game, number, game.version)
        context |= {"number": number, "drawn": drawn, "names": names}
        context |= {"earlier": steps[number - 1], "later": steps[number + 1]}
    return render(request, "disputes/new.html", context | {"step": step})


def _asked_move(request: GameRequest, numbers: dict[str, int]) -> int:
    """By step id, or by number, or else the latest."""
    last = request.game.moves
    if step := request.POST.get("step") or request.GET.get("step"):
        if number := numbers.get(step):
            return number
        messages.warning(request, "That move is no longer in the game. Here is the latest one.")
    asked = request.GET.get("move", "")[:9]
    return min(max(int(asked), 1), last) if asked.isdecimal() else last


@game_page(Role.PLAYER)
def dispute(request: GameRequest, dispute: UUID) -> HttpResponse:
    party = Party(request.caller, request.game)
    found = party.dispute(dispute)
    form = CommentForm(request.POST, request.FILES) if request.method == "POST" else CommentForm()
    if form.is_valid():
        with refusal_on(form):
            said = disputing.comment(found, request.caller, form.cleaned_data["text"], form.cleaned_data["photo"])
            return redirect(f"{found.get_absolute_url()}#said-{said.id}")

    comments = found.comments.select_related("player__merged_into").order_by("at", "id")
    context = {"dispute": found, "party": party, "own": party.opened(found), "comments": comments, "form": form}
    if found.move:
        _, context["drawn"], context["names"] = draw_stored_move(request.game, found.move, found.version)
        context["number_now"] = disputing.move_numbers(request.game).get(found.step)
    return render(request, "disputes/dispute.html", context)


@game_page(Role.PLAYER)
@require_POST
def withdraw(request: GameRequest, dispute: UUID) -> HttpResponse:
    found = Party(request.caller, request.game).dispute(dispute)
    with refusal_as_message(request, "You have withdrawn the dispute."):
        disputing.withdraw(found, request.caller)
    return redirect(found)


@game_page(Role.PLAYER)
def photo(request: GameRequest, dispute: UUID, comment: UUID) -> HttpResponse:
    return pictures.serve(Party(request.caller, request.game).photo(dispute, comment))
