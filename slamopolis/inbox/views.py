from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from games.common.idempotency.requests import once_per_form
from games.leagues.models import Account
from games.leagues.readers import as_member
from slamopolis.inbox import finding, mail, readers


def _own_mailbox(request: HttpRequest) -> str | None:
    address = request.user.email if isinstance(request.user, Account) else ""
    return mail.mailbox_of(address) if address else None


@require_safe
@never_cache
@as_member()
def inbox(request: HttpRequest) -> HttpResponse:
    everyone = readers.of_request(request)
    found = [(reader, finding.items_of(reader)) for reader in everyone]
    mailbox = _own_mailbox(request)
    context = {
        "readers": everyone,
        "inbox_version": finding.version([item for _, items in found for item in items]),
        "groups": [(reader, [(item, item.words()) for item in items]) for reader, items in found if items],
        "sends_mail": settings.SENDS_MAIL,
        "subscribed": mailbox and mail.is_subscribed(mailbox),
    }
    return render(request, "inbox/inbox.html", context)


@require_safe
@never_cache
def count(request: HttpRequest) -> HttpResponse:
    """Pages ask once they are shown, so that none of them waits for it."""
    items = finding.all_items(readers.of_request(request))
    return JsonResponse({"version": finding.version(items), "count": len(items)})


@require_POST
@once_per_form
def mark_read(request: HttpRequest) -> HttpResponse:
    finding.mark_read(readers.of_request(request), request.POST.get("item", ""))
    return redirect("inbox")


@require_POST
@login_required
@once_per_form
def choose_mail(request: HttpRequest) -> HttpResponse:
    if mailbox := _own_mailbox(request):
        mail.subscribe(mailbox, wanted := "start" in request.POST)
        messages.success(request, "Your inbox will come by mail too." if wanted else "Your inbox is no longer mailed.")
    return redirect("inbox")


@csrf_exempt  # RFC 8058: the mail provider posts it, with no cookie. The signed address is the proof.
@never_cache
@once_per_form
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening it changes nothing, since mail scanners open links."""
    if not (mailbox := mail.mailbox_in(secret)):
        raise Http404
    if request.method == "POST":
        mail.subscribe(mailbox, "start" in request.POST)
    return render(request, "inbox/unsubscribe.html", {"subscribed": mail.is_subscribed(mailbox)})
