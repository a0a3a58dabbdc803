"""Every failure is answered as `{code, message}`."""

import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import Http404
from msgspec import Struct
from rest_framework.exceptions import NotFound
from rest_framework.response import Response
from rest_framework.views import exception_handler

from games.rules.record import MAX_BYTES, Malformed
from games.service.rejections import Rejected

log = logging.getLogger(__name__)


class Problem(Struct):
    """`code` is stable. An illegal move also has `rule` and `move`, and a stale write the game's `version`."""

    code: str
    message: str


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case Rejected():
            return Response(error.as_dict(), error.status)
        case Malformed():
            return Response(Problem("malformed", f"The request cannot be read: {error}"), 400)
        case RequestDataTooBig():
            return Response(Problem("too_large", f"A request may be {MAX_BYTES // 2**20} MB at most."), 413)
        case OperationalError() | InterfaceError():
            log.error("The database failed: %s", error)
            problem = Problem(
                "database_unavailable", "The database is unavailable or full. Send the same request again."
            )
            return Response(problem, 503, headers={"Retry-After": "1"})
    if response := exception_handler(NotFound() if isinstance(error, Http404) else error, context):
        detail = response.data["detail"]
        response.data = {"code": detail.code, "message": str(detail)}
    return response
