"""Which answers a script on another site may read: those that a public league gives to anyone."""

from typing import Any

from corsheaders.middleware import CorsMiddleware
from corsheaders.signals import check_request_enabled
from django.dispatch import receiver
from django.http import HttpRequest

from games.leagues.readers import league_is_public

READS = ("GET", "HEAD")


class CrossOriginReads(CorsMiddleware):
    """A write passes by, which spares a move the cost of being told no."""

    def __call__(self, request: HttpRequest) -> Any:
        return super().__call__(request) if request.method in (*READS, "OPTIONS") else self.get_response(request)


@receiver(check_request_enabled)
def may_be_read(request: HttpRequest, **kwargs: Any) -> bool:
    """django-cors-headers asks once the view has answered, and so has found its league."""
    if not request.path_info.startswith("/api/") or request.COOKIES or "HTTP_AUTHORIZATION" in request.META:
        return False
    if request.method == "OPTIONS":  # no view runs, so the answer is the same for a league that is private or unknown
        return request.headers.get("Access-Control-Request-Method") in READS
    return request.method in READS and league_is_public()
