"""Every failure is answered as `{code, message}`."""

from typing import Any

from django.http import Http404
from msgspec import Struct
from rest_framework.exceptions import NotFound
from rest_framework.response import Response
from rest_framework.views import exception_handler

from games.engine.rejections import Rejected
from games.engine.rules.record import Malformed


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
    if response := exception_handler(NotFound() if isinstance(error, Http404) else error, context):
        detail = response.data["detail"]
        response.data = {"code": detail.code, "message": str(detail)}
    return response
