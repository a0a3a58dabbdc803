"""The referee's starting page: find the move, then choose what to do about it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest
from games.engine.display.scene import changed_kaps
from games.engine.log.entries import Step
from games.engine.rules.events import Confronted
from games.engine.rules.kaps import Kap
from games.leagues.names import folded
from replays.disputes.disputing import open_disputes
from replays.disputes.moments import drawing, moment
from replays.rulings.desk import Desk, at_desk
from replays.rulings.kinds import choices_at
from replays.rulings.preview import words_for
from replays.rulings.repairs import before_the_end
from replays.rulings.script import Script, Told

LISTED = 120
MOST_KAPS = 12


@at_desk
def new_ruling(request: GameRequest, desk: Desk) -> HttpResponse:
    script, disputes = desk.script, list(open_disputes(request.game))
    told = script.told()
    context = {"desk": desk, "names": script.names, "disputes": disputes, "end": before_the_end(told)}
    if told:
        chosen = told[_asked(request, script)]
        illegal = any(each.refusal for each in told)
        recorded = {each.key: each for each in desk.proposal.recorded.told(script.kept)} if illegal else {}
        words = {each.key: words_for(each, recorded) for each in told}
        listed = _listed(told, words, chosen, request.GET.get("find", ""))
        context |= _about(script, chosen) | {
            "words": words[chosen.key],
            "listed": [(each, words[each.key]) for each in listed],
            "disputed": {dispute.step for dispute in disputes},
        }
    elif not request.game.result_only:
        context["drawing"] = drawing(script.table_before(0), script.names)
    return render(request, "rulings/choose.html", context)


def _asked(request: GameRequest, script: Script) -> int:
    """The index of the move asked for by step id, or by number, or else the latest."""
    step, find = request.GET.get("step"), request.GET.get("find", "").strip()[:9]
    if find.isdecimal():
        return min(max(int(find), 1), len(script.items)) - 1
    if step and step not in script.positions:
        messages.warning(request, "That move is not in the game as your draft has it. Here is the latest one.")
    return script.positions.get(step or "", len(script.items) - 1)


def _listed(told: list[Told], words: dict[str, str], chosen: Told, find: str) -> list[Told]:
    if (wanted := folded(find)) and not wanted.isdecimal():
        return [each for each in told if wanted in folded(words[each.key])][-LISTED:]
    start = max(min(chosen.number - LISTED // 2, len(told) - LISTED), 0)
    return told[start : start + LISTED]


def _about(script: Script, chosen: Told) -> dict[str, object]:
    table = script.table_before(chosen.number - 1)
    kinds = choices_at(table)
    shown = moment(table, Step(chosen.key, chosen.events), script.names, script.kap_names)
    return {
        "chosen": chosen,
        "kinds": kinds,
        "moment": shown,
        "kaps": _kaps_in(chosen, shown.table.kaps),
        "why_illegal": chosen.refusal and chosen.refusal.message(script.names),
    }


def _kaps_in(told: Told, known: dict[str, Kap]) -> list[Kap]:
    plays = [
        play for event in told.events if isinstance(event, Confronted) for play in (event.attacker, event.defender)
    ]
    ids = [*changed_kaps(told.events), *(kap for play in plays for kap in play.spent)]
    return [known[kap] for kap in ids if kap in known][:MOST_KAPS]
