from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.access.network import absolute_url, reaches_other_devices
from games.access.pages import GameRequest, game_page
from games.common.idempotency.requests import once_per_form
from games.common.qr import qr_image
from games.engine.rejections import Rejected, Stale
from games.leagues.readers import as_member
from games.leagues.roles import Role
from games.store.log.models import Game, Status
from replays.receipts import signing_off
from replays.receipts.models import LINK_LIFE, SignOff
from replays.receipts.signing_off import SignOffLink
from replays.shared.actors import labels
from replays.shared.responses import download, log_download


@game_page()
def sign_offs(request: GameRequest) -> HttpResponse:
    game, caller = request.game, request.caller
    receipts = list(game.sign_offs.select_related("player__merged_into").order_by("-entries", "seat"))
    who = labels(game, caller, (each.actor for each in receipts))
    seat_statuses = signing_off.seat_statuses(game)
    context = {
        "refusal": signing_off.why_sign_off_refused(game),
        "seat_statuses": seat_statuses,
        "own": next((each for each in seat_statuses if each.is_for(caller)), None),
        "receipts": [(each, who[each.actor]) for each in receipts],
    }
    return render(request, "receipts/sign_offs.html", context)


@require_POST
@game_page(Role.PLAYER)
def confirm(request: GameRequest) -> HttpResponse:
    if sign_off := _confirming(request, lambda version: signing_off.confirm(request.game, request.caller, version)):
        return redirect(sign_off)
    return redirect("sign-offs", request.game.uuid)


def _confirming(request: HttpRequest, sign: Callable[[int], SignOff]) -> SignOff | None:
    given = request.POST.get("version", "")
    try:
        sign_off = sign(int(given) if given.isdecimal() and len(given) < 10 else 0)
    except Stale:
        messages.warning(request, "The game has changed since you opened it. Look at the result again, then confirm.")
    except Rejected as rejection:
        messages.error(request, rejection.message)
    else:
        messages.success(request, "You have confirmed the result. Keep the receipt on a device of your own.")
        return sign_off
    return None


@require_POST
@never_cache
@game_page(Role.SCOREKEEPER)
def new_link(request: GameRequest, seat: int) -> HttpResponse:
    try:
        secret = signing_off.issue_link(request.game, request.caller, seat)
    except Rejected as rejection:
        messages.error(request, rejection.message)
        return redirect("sign-offs", request.game.uuid)
    name = request.game.seats.get(position=seat).name
    url = absolute_url(request, reverse("sign-off-link", args=[secret]))
    context = {"name": name, "url": url, "days": LINK_LIFE.days, "reachable": reaches_other_devices(request)}
    return render(request, "receipts/new_link.html", context | {"qr": qr_image(url, f"QR code of {name}’s link")})


def _shown(sign_off: SignOff, file_url: str, log_url: str | None) -> dict[str, object]:
    qr = qr_image(sign_off.receipt, "QR code of the receipt")
    return {"sign_off": sign_off, "qr": qr, "file_url": file_url, "log_url": log_url}


@game_page()
def receipt(request: GameRequest, entries: int, seat: int) -> HttpResponse:
    game = request.game
    sign_off = get_object_or_404(game.sign_offs, entries=entries, seat=seat)
    urls = reverse("receipt-file", args=[game.uuid, entries, seat]), reverse("log-file", args=[game.uuid])
    return render(request, "receipts/receipt.html", _shown(sign_off, *urls))


def _receipt_download(game: Game, sign_off: SignOff) -> HttpResponse:
    return download(game, f"receipt-{sign_off.entries}-{sign_off.seat + 1}.json", f"{sign_off.receipt}\n")


@game_page()
def receipt_file(request: GameRequest, entries: int, seat: int) -> HttpResponse:
    return _receipt_download(request.game, get_object_or_404(request.game.sign_offs, entries=entries, seat=seat))


def _opens_log(link: SignOffLink) -> bool:
    """Not while play goes on after a ruling, which the league may be hiding, nor once the player is unseated."""
    return link.game.status != Status.PLAYING and link.game.seats.filter(player=link.player).exists()


@never_cache
@once_per_form
@as_member()
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = signing_off.find_link(secret)
    if request.method == "POST":
        _confirming(request, lambda version: signing_off.confirm_by_link(link, version))
        return redirect("sign-off-link", secret)
    game = link.game
    log_url = reverse("sign-off-link-log", args=[secret]) if _opens_log(link) else None
    receipts = [
        _shown(each, reverse("sign-off-link-receipt", args=[secret, each.entries]), log_url)
        for each in game.sign_offs.filter(player=link.player).order_by("-entries")[:10]
    ]
    context = {
        "link": link,
        "game": game,
        "refusal": signing_off.why_sign_off_refused(game),
        "own": signing_off.status_of(game, link.player),
        "receipts": receipts,
    }
    with timezone.override(game.league.zone):
        return render(request, "receipts/by_link.html", context)


@never_cache
def link_receipt(request: HttpRequest, secret: str, entries: int) -> HttpResponse:
    link = signing_off.find_link(secret)
    return _receipt_download(link.game, get_object_or_404(link.game.sign_offs, player=link.player, entries=entries))


@never_cache
@as_member()
def link_log(request: HttpRequest, secret: str) -> HttpResponse:
    link = signing_off.find_link(secret)
    if not _opens_log(link):
        raise Http404
    return log_download(link.game)


@game_page()
def log_file(request: GameRequest) -> HttpResponse:
    return log_download(request.game)
