"""The pages on which a player proposes a correction: say what is wrong, see what it would change, and ask."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from msgspec import UNSET

from games.access.pages import PlayerRequest, player_page
from games.access.refusals import refusal_as_message
from games.engine.corrections.edits import ChangeKap, RemoveMoves
from games.engine.rejections import Rejected, Stale
from games.engine.rules.kaps import Kap
from games.leagues.names import MAX_NAME
from games.nights.reports.forms import ScoreForm
from games.store.log.models import Game
from games.store.projector import reading
from replays.agreements import agreeing
from replays.agreements.agreeing import Change
from replays.rulings.revision import GameRevision, revision_of
from slamopolis.mynight.views import GAME_CHANGED, back, own_game, version_sent


class KapForm(forms.Form):
    """What one of the game's Kaps really was."""

    name = forms.CharField(label="Its name", max_length=MAX_NAME, required=False)
    attack = forms.IntegerField(min_value=0, max_value=99)
    defense = forms.IntegerField(min_value=0, max_value=99)
    action = forms.BooleanField(label="It is an Action Kap", required=False)

    def change(self, was: Kap) -> ChangeKap:
        given = self.cleaned_data
        if given["action"] == was.is_action:
            kind, statement = was.kind, was.statement
        else:
            kind, statement = "action" if given["action"] else UNSET, UNSET
        return ChangeKap(Kap(was.id, given["name"], given["attack"], given["defense"], kind, statement))


def _asked(request: PlayerRequest, game: Game, recorded: GameRevision) -> tuple[Change | None, dict[str, Any]]:
    """The change that the address describes, if it is complete, and what the page needs to ask for the rest."""
    query, people = request.GET, [each.person for each in reading.players(game)]
    if (wrong := "score" if game.result_only else query.get("wrong", "")) == "score":
        now = {seat.player.person.pk.hex: seat.circle for seat in game.seats.all()}
        score = ScoreForm(people, query if "show" in query else None, initial=now)
        return agreeing.new_score(game, score.score) if score.is_valid() else None, {"wrong": wrong, "form": score}
    if wrong == "kap" and (kap := recorded.kaps.get(query.get("kap", ""))):
        was = {"name": kap.name, "attack": kap.attack, "defense": kap.defense, "action": kap.is_action}
        form = KapForm(query if "show" in query else None, initial=was, label_suffix="")
        return form.change(kap) if form.is_valid() else None, {"wrong": wrong, "form": form, "kap": kap}
    if wrong == "kap":
        table = recorded.table_before(len(recorded.items))
        kaps = [(people[table.owners[id]], table.kaps[id]) for id in recorded.kaps if id in table.kaps]
        return None, {"wrong": wrong, "kaps": sorted(kaps, key=lambda each: (each[0].name, each[1].name))}
    if wrong == "move":
        step = query.get("step")
        return (RemoveMoves([step]), {}) if step else (None, {"wrong": wrong, "moves": recorded.decided()[::-1]})
    return None, {}


@player_page
def correct(request: PlayerRequest, game: UUID) -> HttpResponse:
    found = own_game(request, game)
    context: dict[str, Any] = {"played": found, "refusal": agreeing.why_refused(found)}
    try:
        if not context["refusal"]:
            change, asking = _asked(request, found, revision_of(found, found.version))
            context |= asking
            if change and request.method == "POST":
                agreeing.propose(found, request.caller, version_sent(request), [change])
                messages.success(request, "You have asked for the change. It happens when every player agrees.")
                return back(request)
            if change:
                context["preview"] = agreeing.try_out(found, found.version, [change])
    except Rejected as refusal:
        messages.error(request, GAME_CHANGED if isinstance(refusal, Stale) else refusal.message)
    return render(request, "mynight/correct.html", context)


@require_POST
@player_page
def answer(request: PlayerRequest, game: UUID, proposal: UUID) -> HttpResponse:
    agrees = "agree" in request.POST
    with refusal_as_message(request):
        if agreeing.answer(own_game(request, game), request.caller, proposal, agrees):
            messages.success(request, "Everyone agrees, so the game is corrected.")
        elif not agrees:
            messages.success(request, "The game stays as it is.")
    return back(request)
