"""A phone's line of moves that was not chosen: reading it, and the referee's choice between it and the game's."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.dispatch import receiver
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from games.access.pages import GameRequest, game_page
from games.access.refusals import refusal_on
from games.engine.corrections.kinds import title_of
from games.engine.display.narrator import narrate
from games.engine.log.entries import Aside, Entry, RulingKind, Step
from games.engine.rejections import Rejected
from games.engine.rules.decide import decide
from games.engine.rules.evolve import fold
from games.engine.rules.narration import sentence
from games.engine.rules.readback import move_of
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import SEAT_IDS
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import tables
from games.store.projector.signals import referee_asked
from games.store.service import rulings
from games.store.service.append import Plan, Request
from games.store.service.callers import Caller
from replays.disputes.disputing import open_dispute, open_disputes, settle
from replays.rulings.forms.game import ConfirmForm


def title(aside: Aside) -> str:
    what = f"had other moves from move {aside.after + 1} on" if aside.moves else f"had only {aside.after} moves"
    return f"A phone {what}. {'A referee was asked to choose.' if aside.for_referee else 'The saved game was kept.'}"


def _names(game: Game, entry: Entry) -> list[str]:
    """Of those who were seated then."""
    ids = [seated.player for seated in tables.setup_of(game, entry.number).players]
    players = game.league.players.select_related("merged_into").in_bulk(ids)
    return [players[id].person.name if id in players else "Someone" for id in ids]


def _decided(game: Game, entry: Entry) -> tuple[list[Step], list[str]]:
    """The moves as far as the rules allow them, and all of them in words. A ruling may have changed the seats."""
    assert entry.aside
    table, steps, words = tables.table_at(game, entry.aside.after, entry.number), [], []
    table.ids, names = list(SEAT_IDS[: len(table.seats)]), _names(game, entry)
    with suppress(Refusal):
        for move in entry.aside.moves:
            events = decide(table, move)
            words.append(sentence(table, events, names))
            steps.append(Step("", events))
            fold(table, events)
    return steps, words + [f"{title_of(move)}, which cannot follow." for move in entry.aside.moves[len(steps) :]]


def in_words(game: Game, entry: Entry) -> list[str]:
    return _decided(game, entry)[1]


@receiver(referee_asked)
def open_a_dispute(game: Game, caller: Caller, **_: Any) -> None:
    """So that it is in the referees' queue. If no dispute can be opened, the audit still flags it."""
    [entry] = repository.entries(game, game.version)
    assert entry.aside
    move = min(entry.aside.after + 1, game.moves)
    claim = f"This phone’s moves and the saved game part after move {entry.aside.after}. Please choose between them."
    with suppress(Rejected):
        open_dispute(game, caller, tables.stretch(game, move - 1, move)[1][0].id if move else "", claim)


@game_page()
def two_lines(request: GameRequest, entry: int) -> HttpResponse:
    game = request.game
    found = repository.entries(game, entry, entry) if entry <= game.version else []
    if not (found and (aside := found[0].aside)):
        raise Http404("No line of moves was set aside at that entry.")
    steps, words = _decided(game, found[0])
    then = tables.line(game, entry)
    saved = narrate(then.table(aside.after), then.steps[aside.after :], _names(game, found[0]))
    context = {"aside": aside, "title": title(aside), "phone": words, "saved": [move.sentence for move in saved]}
    context["later"] = game.version - entry
    may_rule = request.caller.may_rule_on(game)
    if request.method == "POST" and not may_rule:
        raise PermissionDenied("Only a referee who did not play in this game can choose.")
    if may_rule and not game.league.archived:
        disputes = list(open_disputes(game))
        ticked = [each.id for each in disputes if each.version == entry]
        form = context["form"] = ConfirmForm(request.POST or None, disputes, ticked, initial={"version": game.version})
        context["whole"] = len(steps) == len(aside.moves)
        if form.is_valid():
            with refusal_on(form), transaction.atomic():
                _rule(
                    request,
                    form.cleaned_data,
                    [*then.steps[: aside.after], *steps] if "phone" in request.POST else None,
                )
                messages.success(request, "The ruling is made.")
                return redirect("disputes", game.uuid)
    return render(request, "audit/two_lines.html", context)


def _rule(request: GameRequest, said: dict[str, Any], line: list[Step] | None) -> None:
    """Makes `line` the game's, or lets the game stand."""
    game, plan = request.game, Plan(request.game.moves)
    if line is not None:
        now, ids = tables.line(game).steps, [*game.player_ids, *SEAT_IDS[len(game.player_ids) :]]
        differing = (
            place for place, (one, other) in enumerate(zip(line, now, strict=False)) if one.events != other.events
        )
        kept = next(differing, min(len(line), len(now)))
        plan = Plan(kept, [(None, move_of(step.events, ids)) for step in line[kept:]])
    kind: RulingKind = "amend" if plan.moves else "stand" if plan.after == game.moves else "go_back"
    asked = Request(request.caller, said["version"])
    rulings.rule(game, asked, kind, said["reason"], plan, dispute=next(iter(said["settles"]), None))
    settle(game, said["settles"])
