"""Refuses what is too large or too frequent before any of it is read, and answers for a database that is away."""

import logging
import time
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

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
        self.window, self.counts = 0, Counter[tuple[str, bool]]()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._too_large(request) or self._too_frequent(request) or self.get_response(request)

    def _too_large(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or "0"
        limit = body_limit(request.META.get("CONTENT_TYPE", ""))
        if length.isdecimal() and int(length) > limit:
            message = f"That is larger than the limit of {limit // MB} MB. Nothing was saved."
            return problem(request, 413, "too_large", "Too large", message)
        return None

    def _too_frequent(self, request: HttpRequest) -> HttpResponse | None:
        window, elapsed = divmod(int(time.time()), WINDOW)
        if window != self.window:
            self.window, self.counts = window, Counter()
        known = "Authorization" in request.headers or settings.SESSION_COOKIE_NAME in request.COOKIES
        stranger_writes = request.method not in ("GET", "HEAD") and not known
        limit = settings.RATE_LIMIT // 50 if stranger_writes else settings.RATE_LIMIT
        client = request.META.get("REMOTE_ADDR", ""), stranger_writes
        self.counts[client] += 1
        if self.counts[client] <= limit:
            return None
        wait = WINDOW - elapsed
        message = f"One address may make {limit:,} such requests a minute. Nothing was saved. Try again in {wait} s."
        response = problem(request, 429, "too_many_requests", "Too many requests", message)
        response["Retry-After"] = wait
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        log.error("The database failed: %s", error)
        message = "The database is unavailable or its disk is full, so this may not be saved. Send it again."
        response = problem(request, 503, "database_unavailable", "Not saved", message)
        response["Retry-After"] = 1
        return response
