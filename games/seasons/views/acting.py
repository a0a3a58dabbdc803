"""Reads what a button chose."""

from uuid import UUID

from django.http import HttpRequest

from games.engine.rejections import Rejected


def posted_id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.POST.get(name, ""))
    except ValueError:
        raise Rejected("nothing_chosen", "Nothing was chosen, so nothing has changed.") from None


def toss_winner(request: HttpRequest) -> UUID | None:
    return posted_id(request, "first") if request.POST.get("first") else None
