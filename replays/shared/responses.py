"""A game's files as downloads, and lists read from its log as pages of the API."""

from collections.abc import Sequence
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.api.endpoints import Paged, Paging
from games.engine.log.entries import covers_names
from games.leagues.readers import short_names
from games.store.log.files import export_log
from games.store.log.models import Game
from games.store.projector import tables


def download(game: Game, suffix: str, content: bytes | str, content_type: str = "application/json") -> HttpResponse:
    """A game's files share the start of their names, so that they sort together in a folder."""
    disposition = content_disposition_header(True, f"game-{game.uuid.hex[:8]}-{suffix}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def log_download(game: Game) -> HttpResponse:
    if short_names() and not game.simulated and covers_names(tables.setup_of(game, version=1).origin):
        raise PermissionDenied("This log could give its players' names away, so it is for members only.")
    return download(game, "log.jsonl", export_log(game), "application/jsonl")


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
