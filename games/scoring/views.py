from collections.abc import Callable
from secrets import randbelow

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt, ensure_csrf_cookie
from django.views.decorators.http import require_POST
from msgspec import json, to_builtins

from games.access.pages import GameRequest, game_page
from games.api.errors import handle
from games.engine.rejections import Rejected
from games.engine.rules.record import decode
from games.leagues.roles import Role
from games.scoring.desk import GameDesk
from games.scoring.forms import PracticeForm, SeededPracticeForm
from games.scoring.messages import AnyAsk, Desk, answer
from games.scoring.practice import PracticeDesk


def _answering(request: HttpRequest, desk_for: Callable[[AnyAsk], Desk]) -> HttpResponse:
    """Fails in the API's words and statuses, without the cost of its machinery at every move."""
    try:
        ask: AnyAsk = decode(request.body, AnyAsk)  # type: ignore[arg-type]
        body, status = json.encode(answer(desk_for(ask), ask)), 200
    except Exception as error:
        if not (problem := handle(error, {})):
            raise
        body, status = json.encode(problem.data), problem.status_code
    return HttpResponse(body, "application/json", status, headers={"Slamopolis-Desk": "1"})


@never_cache
@ensure_csrf_cookie
@game_page(Role.SCOREKEEPER)
def score(request: GameRequest) -> HttpResponse:
    screen = GameDesk(request.game, request.caller).look(request.game.version)
    return render(request, "scoring/score.html", {"screen": to_builtins(screen)})


@require_POST
@game_page(Role.SCOREKEEPER)
def score_desk(request: GameRequest) -> HttpResponse:
    return _answering(request, lambda ask: GameDesk(request.game, request.caller))


@cache_control(public=True, max_age=7 * 24 * 3600)
def waiting(request: HttpRequest) -> HttpResponse:
    """Browsers keep this page, so it is rendered without the request and holds nothing of any game or account."""
    return HttpResponse(render_to_string("scoring/waiting.html"))


def practice(request: HttpRequest) -> HttpResponse:
    form = PracticeForm(request.GET or None)
    if form.is_valid():
        return redirect(reverse("practice-table", query=form.cleaned_data | {"seed": randbelow(10**6)}))
    return render(request, "scoring/practice.html", {"form": form})


def practice_table(request: HttpRequest) -> HttpResponse:
    form = SeededPracticeForm(request.GET)
    if not form.is_valid():
        return redirect("practice")
    context = {
        "screen": to_builtins(PracticeDesk(**form.cleaned_data).look(0)),
        "desk": reverse("practice-desk", query=form.cleaned_data),
    }
    return render(request, "scoring/practice_table.html", context)


@csrf_exempt  # it reads no cookie and stores nothing
@require_POST
def practice_desk(request: HttpRequest) -> HttpResponse:
    def desk_for(ask: AnyAsk) -> Desk:
        form = SeededPracticeForm(request.GET)
        if not form.is_valid():
            raise Rejected("bad_practice", "This address names no practice game. Start a new one.")
        return PracticeDesk(**form.cleaned_data, memo=ask.memo, version=ask.version)

    return _answering(request, desk_for)
