"""Pages through a list by cursor, so that a late page of a long list costs no more than the first.

A cursor holds every field that the list is ordered by. One that held only the first, as DRF's does, would have to count
its way through the thousands of games that an import may give one time.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import parse_qs, urlencode

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from rest_framework.utils.urls import replace_query_param

M = TypeVar("M", bound=Model)


class Page(NamedTuple, Generic[M]):
    items: list[M]
    next: str | None
    previous: str | None


def page_of(request: HttpRequest, rows: QuerySet[M, Any], *ordering: str, size: int = 30) -> Page[M]:
    """`parts/pager.html` draws the links. The fields of `ordering` should be indexed, and never null."""
    if ordering[-1].lstrip("-") != "id":
        ordering += ("-pk" if ordering[-1].startswith("-") else "pk",)
    try:
        cursor = parse_qs(b64decode(request.GET.get("cursor", ""), validate=True).decode(), keep_blank_values=True)
        place, backwards = cursor["p"] if cursor else [], "r" in cursor
        if place and len(place) != len(ordering):
            raise ValueError
        turned = [field[1:] if field.startswith("-") else f"-{field}" for field in ordering]
        found = _after(rows, turned if backwards else ordering, place, size + 1)
    except (KeyError, ValidationError, ValueError, OverflowError, DataError):
        raise Http404("That page of the list does not exist.") from None

    def link(beside: list[M], **way: int) -> str:
        values = [getattr(row, field.lstrip("-")) for row in beside for field in ordering] or place
        text = b64encode(urlencode({**way, "p": values}, doseq=True).encode()).decode()
        return replace_query_param(request.build_absolute_uri(), "cursor", text)

    items, more = found[:size], len(found) > size
    if backwards:
        return Page(items[::-1], link(items[:1]), link(items[-1:], r=1) if more else None)
    return Page(items, link(items[-1:]) if more else None, link(items[:1], r=1) if place else None)


def _after(rows: QuerySet[M, Any], ordering: Sequence[str], place: Sequence[str], count: int) -> list[M]:
    """Those that tie with `place` on the most fields come first. Each query is then one step into an index."""
    rows, names = rows.order_by(*ordering), [field.lstrip("-") for field in ordering]
    found: list[M] = [] if place else list(rows[:count])
    for at in reversed(range(len(place))):
        if len(found) < count:
            beyond = f"{names[at]}__{'lt' if ordering[at].startswith('-') else 'gt'}"
            tied = dict(zip(names[:at], place, strict=False))
            found += rows.filter(**tied, **{beyond: place[at]})[: count - len(found)]
    return found
