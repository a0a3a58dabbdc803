"""Handing out scoring links, and opening one."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.access import links


@require_safe
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Redirects, so that the secret is not left in the address bar for the next person to photograph."""
    if not (link := links.opened_by(secret)):
        raise Http404
    links.hold(request, link)
    return redirect(link.game)
