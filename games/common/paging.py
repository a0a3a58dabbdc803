"""Pages through a list by cursor, so that a late page of a long list costs no more than the first."""

from typing import Any, Generic, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

M = TypeVar("M", bound=Model)


class Page(NamedTuple, Generic[M]):
    items: list[M]
    next: str | None
    previous: str | None


def page_of(request: HttpRequest, rows: QuerySet[M, Any], *ordering: str, size: int = 30) -> Page[M]:
    """`parts/pager.html` draws the links. The first field of `ordering` should be indexed and nearly unique."""
    paginator = CursorPagination()
    paginator.ordering, paginator.page_size = ordering, size
    # Games imported with one and the same time are told apart by offset, which must not be cut short.
    paginator.offset_cutoff = 1_000_000
    try:
        items = paginator.paginate_queryset(rows, Request(request)) or []
    except (NotFound, ValidationError, ValueError, OverflowError, DataError):
        raise Http404("That page of the list does not exist.") from None
    return Page(items, paginator.get_next_link(), paginator.get_previous_link())
