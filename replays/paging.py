"""Pages through a list that is read from a game's log, as the API pages through a table."""

from collections.abc import Sequence
from typing import TypeVar

from django.http import Http404
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.api.endpoints import Paged, Paging

T = TypeVar("T")


def paged_list(request: Request, items: Sequence[T], query: Paging) -> Paged[T]:
    """The cursor is a position in the list."""
    cursor = query.cursor or "0"
    if not cursor.isdecimal() or len(cursor) > 9:
        raise Http404("That page of the list does not exist.")
    start, here = int(cursor), request.build_absolute_uri()
    stop = start + query.limit
    return Paged(
        list(items[start:stop]),
        replace_query_param(here, "cursor", stop) if stop < len(items) else None,
        replace_query_param(here, "cursor", max(start - query.limit, 0)) if start else None,
    )
