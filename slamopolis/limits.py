"""Refuses what is too large or too frequent, and answers for a database that is away."""

import logging
import time
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from games.access.network import client_address
from games.api.authentication import LeagueToken

WINDOW = 60
MB = 2**20

log = logging.getLogger(__name__)


def problem(request: HttpRequest, status: int, code: str, heading: str, message: str) -> HttpResponse:
    """A page for a browser's address bar, and `{code, message}` for everything else."""
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"code": code, "message": message}, status=status)
    return HttpResponse(render_to_string("error.html", {"heading": heading, "explanation": message}), status=status)


def body_limit(content_type: str) -> int:
    has_files = content_type.partition(";")[0].strip().lower() == "multipart/form-data"
    return settings.MAX_UPLOAD if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


class Limits:
    """Counts are kept in each web process, so they cost no query and hold while Redis is down."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.window, self.requests, self.anonymous_writes = 0, Counter[str | None](), Counter[str | None]()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (window := int(time.time()) // WINDOW) != self.window:
            self.window, self.requests, self.anonymous_writes = window, Counter(), Counter()
        client, writes = client_address(request), request.method not in ("GET", "HEAD")
        self.requests[client] += 1
        if self.requests[client] > settings.RATE_LIMIT:
            return _too_frequent(request, settings.RATE_LIMIT)
        if writes and self.anonymous_writes[client] >= (limit := settings.RATE_LIMIT // 50) and _is_anonymous(request):
            return _too_frequent(request, limit)
        response = _too_large(request) or self.get_response(request)
        # Counted afterwards, when the view has already looked up the token or session.
        if writes and response.status_code != 503 and _is_anonymous(request):
            self.anonymous_writes[client] += 1
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        log.error("The database failed: %s", error)
        message = "The database is unavailable or its disk is full, so this may not be saved. Send it again."
        response = problem(request, 503, "database_unavailable", "Not saved", message)
        response["Retry-After"] = 1
        return response


def _is_anonymous(request: HttpRequest) -> bool:
    """True unless the token or session is one that this installation gave out."""
    try:
        return not (
            getattr(request, "auth", None) or request.session.keys() or LeagueToken().authenticate(Request(request))
        )
    except AuthenticationFailed:
        return True
    except Error:  # the database is away, which the view will say
        return False


def _too_large(request: HttpRequest) -> HttpResponse | None:
    length, limit = request.META.get("CONTENT_LENGTH") or "0", body_limit(request.META.get("CONTENT_TYPE", ""))
    if length.isdecimal() and int(length) > limit:
        message = f"That is larger than the limit of {limit // MB} MB. Nothing was saved."
        return problem(request, 413, "too_large", "Too large", message)
    return None


def _too_frequent(request: HttpRequest, limit: int) -> HttpResponse:
    wait = WINDOW - int(time.time()) % WINDOW
    message = f"One address may make {limit:,} such requests a minute. Nothing was saved. Try again in {wait} s."
    response = problem(request, 429, "too_many_requests", "Too many requests", message)
    response["Retry-After"] = wait
    return response
