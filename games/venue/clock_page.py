from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from games.access.pages import GameRequest, game_page
from games.access.refusals import refusal_as_message, refusal_on
from games.leagues.roles import Role
from games.venue import clocks


class ClockForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=clocks.MAX_MINUTES, initial=30)


@game_page(Role.SCOREKEEPER)
def clock(request: GameRequest) -> HttpResponse:
    game, now = request.game, clocks.of(request.game)
    if "remove" in request.POST:
        with refusal_as_message(request):
            clocks.remove(game, request.caller)
        return redirect("score", game.uuid)
    form = ClockForm(request.POST or None, initial={"minutes": now.minutes} if now else None)
    if form.is_valid():
        with refusal_on(form):
            clocks.set_to(game, request.caller, form.cleaned_data["minutes"])
            return redirect("score", game.uuid)
    return render(request, "venue/set_clock.html", {"form": form, "clock": now})
