from collections.abc import Callable
from secrets import randbelow
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, ensure_csrf_cookie
from django.views.decorators.http import require_POST
from msgspec import json, to_builtins
from rest_framework.exceptions import UnsupportedMediaType

from games.access.pages import GameRequest, game_page
from games.api.endpoints import handle
from games.engine.messages import AnyAsk, Look, PracticeAsk
from games.engine.practice.session import Memo, PracticeSession
from games.engine.practice.starts import packed_start
from games.engine.rejections import Rejected
from games.engine.rules.record import Record, decode
from games.leagues.roles import Role
from games.scoring import delivery
from games.scoring.api import entry_session


class PracticeForm(forms.Form):
    opponents = forms.TypedChoiceField(
        choices=[(1, "One bot"), (2, "Two bots"), (3, "Three bots")], coerce=int, initial=1, widget=forms.RadioSelect
    )
    tube_size = forms.TypedChoiceField(
        label="Kaps in each tube",
        choices=[(12, "12, a first taste"), (20, "20, a short game"), (30, "30, a full game")],
        coerce=int,
        initial=20,
        widget=forms.RadioSelect,
    )
    level = forms.TypedChoiceField(
        label="How well they play",
        choices=[(1, "Gentle"), (2, "Strong"), (3, "The analyst, which thinks ahead")],
        coerce=int,
        initial=1,
        required=False,
        widget=forms.RadioSelect,
    )

    def clean_level(self) -> int:
        """Addresses from before there were levels name none."""
        return int(self.cleaned_data["level"] or 1)


class SeededPracticeForm(PracticeForm):
    seed = forms.IntegerField(min_value=0, max_value=10**9)


def answering(request: HttpRequest, shape: Any, answer: Callable[[Any], object]) -> HttpResponse:
    """Fails in the API's words and statuses, without the cost of its machinery at every move."""
    try:
        if request.content_type == "multipart/form-data":  # its body is gone once it has been read as a form
            raise UnsupportedMediaType(request.content_type)
        body, status = json.encode(answer(decode(request.body, shape))), 200
    except Exception as error:
        if not (problem := handle(error, {})):
            raise
        body, status = json.encode(problem.data), problem.status_code
    return HttpResponse(body, "application/json", status, headers={"Slamopolis-Desk": delivery.release()})


@never_cache
@ensure_csrf_cookie
@game_page(Role.SCOREKEEPER)
def score(request: GameRequest) -> HttpResponse:
    screen = entry_session(request.game, request.caller).look(request.game.version)
    return render(request, "scoring/score.html", {"screen": to_builtins(screen), "engine": delivery.addresses()})


@require_POST
@game_page(Role.SCOREKEEPER)
def score_session(request: GameRequest) -> HttpResponse:
    return answering(request, AnyAsk, entry_session(request.game, request.caller).answer)


def on_this_phone(request: HttpRequest) -> HttpResponse:
    """The service worker keeps this page, so it is rendered without the request and holds nothing of any account."""
    return HttpResponse(render_to_string("scoring/on_this_phone.html", {"engine": delivery.addresses()}))


def practice(request: HttpRequest) -> HttpResponse:
    form = PracticeForm(request.GET or None)
    if form.is_valid():
        return redirect(reverse("practice-table", query=form.cleaned_data | {"seed": randbelow(10**6)}))
    return render(request, "scoring/practice.html", {"form": form})


def practice_table(request: HttpRequest) -> HttpResponse:
    form = SeededPracticeForm(request.GET)
    if not form.is_valid():
        return redirect("practice")
    return _practice_page(request, form.cleaned_data)


def practice_from(request: HttpRequest, record: Record, moves: int, seat: int, back: str) -> HttpResponse:
    """The practice table after a record's first `moves`, with the visitor in `seat`. The caller checks access."""
    try:
        memo = json.encode(Memo(start=packed_start(record, moves, seat))).decode()
    except Rejected as rejection:
        raise Http404(rejection.message) from None
    # The start overrules all but the seed.
    return _practice_page(request, {"seed": randbelow(10**6), "opponents": 1, "tube_size": 20}, memo, back)


def _practice_page(request: HttpRequest, table: dict[str, Any], memo: str = "", back: str = "") -> HttpResponse:
    context = {
        "screen": to_builtins(PracticeSession(**table, memo=memo).answer(Look(version=0))),
        "session": reverse("practice-session", query=table),
        "engine": delivery.addresses(),
        "back": back,
    }
    return render(request, "scoring/practice_table.html", context)


@csrf_exempt  # it reads no cookie and stores nothing
@require_POST
def practice_session(request: HttpRequest) -> HttpResponse:
    """Until the engine has started on the phone, or if it cannot."""

    def answer(ask: PracticeAsk) -> object:
        form = SeededPracticeForm(request.GET)
        if not form.is_valid():
            raise Rejected("bad_practice", "This address names no practice game. Start a new one.")
        return PracticeSession(**form.cleaned_data, memo=ask.memo).respond(ask)

    return answering(request, PracticeAsk, answer)
