from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.access.pages import GameRequest, game_page
from games.engine.rules import rulebook
from games.engine.rules.record import write_record
from games.engine.rules.table import Box
from games.store.log.keys import fingerprint
from games.store.projector import reading
from replays.audit.entries import AuditedEntry, AuditedLog
from replays.audit.flags import flags_of
from replays.shared.actors import labels
from replays.shared.responses import download

ENTRIES_TO_A_PAGE = 500

BOX_SCORE = {
    "Basestack slams": "{0.base_slams}",
    "Flipped from the Basestack": "{0.base_flipped} of {0.base_faced}",
    "Chills": "{0.chills}",
    "Flipped from Battlestacks": "{0.battle_flipped} of {0.battle_faced}",
    "Attacks won": "{0.attacks_won} of {0.attacks}",
    "Defences won": "{0.defenses_won} of {0.defenses}",
    "Confrontations won": "{0.confrontations_won} of {0.confrontations}",
}


@game_page()
def audit(request: GameRequest) -> HttpResponse:
    """`?entry=N` opens the page that holds that entry, and `?only=corrections` leaves out plain moves."""
    game, asked = request.game, request.GET.get("entry", "")[:9]
    number = -(-int(asked) // ENTRIES_TO_A_PAGE) if asked.isdecimal() else request.GET.get("page")
    corrections_only = request.GET.get("only") == "corrections"
    log = AuditedLog(game)
    found, listed = log.found, log.entries(request.caller)
    if corrections_only:
        listed = [each for each in listed if each.kind != "move" or not each.verified]
    page = Paginator(listed, ENTRIES_TO_A_PAGE).get_page(number)
    who = labels(game, request.caller, (each.actor for each in found.sign_offs))
    sound = not found.faults
    table = found.history.line.table() if sound else None
    context = {
        "found": found,
        "flags": flags_of(game, found),
        "page": page,
        "entries": [(each, each.at and _byline(each)) for each in page],
        "corrections_only": corrections_only,
        "receipts": [(each, who[each.actor]) for each in found.sign_offs] if sound else [],
        "box_score": _box_score([seat.box for seat in table.seats]) if table else [],
        "by_score": table and table.given_score,
        "options": [(each.label, each.chosen(game.options).label) for each in rulebook.OPTIONS],
        "fingerprint": fingerprint(),
        "now": timezone.now(),
    }
    return render(request, "audit/audit.html", context)


def _byline(entry: AuditedEntry) -> SafeString:
    """Not left to the template, whose date filter costs more than verifying the entry does."""
    at = timezone.localtime(entry.offline_at or entry.at)
    when = f"{at.day} {at:%b %Y, %H:%M:%S}"
    byline = format_html('<span>{}</span> <time datetime="{}">{}</time>', entry.who, at.isoformat(), when)
    if not entry.offline_at:
        return byline
    saved = f"{timezone.localtime(entry.at):%H:%M:%S}"
    offline = '{} <span title="The phone’s own clock said {}">Entered offline, saved at {}</span>'
    return format_html(offline, byline, entry.phone_at and entry.phone_at.isoformat(" ", "seconds"), saved)


def _box_score(boxes: list[Box]) -> list[tuple[str, list[str]]]:
    return [(label, [figure.format(box) for box in boxes]) for label, figure in BOX_SCORE.items()]


@game_page()
def record_file(request: GameRequest) -> HttpResponse:
    if request.game.result_only:
        raise Http404("Only this game's result was entered, so it has no record.")
    return download(request.game, "record.json", write_record(reading.record_of(request.game)))
