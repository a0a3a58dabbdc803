"""Whom the database is being read for: the league's own people, or a visitor, who is not given full names.

Every request starts as a visitor's, and stays so unless `games.access.lookup` finds that the league knows the caller.
Commands and jobs read everything. The columns in `games.leagues.fields` follow the reader, so a page does nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse


class Settings(Protocol):
    """What a league has chosen."""

    public: Any
    full_names: Any
    search_engines: Any


@dataclass(slots=True)
class _Reader:
    short_names: bool
    of_request: bool = False
    league: Settings | None = None


_reader = ContextVar("reader", default=_Reader(short_names=False))  # noqa: B039 - only a request's own is changed


def short_names() -> bool:
    """Whether this reader gets short names. It belongs in the key of any cache, and any ETag, that covers names."""
    return _reader.get().short_names


def league_is_public() -> bool:
    """Whether the request has turned out to be about a public league."""
    league = _reader.get().league
    return bool(league and league.public)


def admit(league: Settings, known: bool) -> None:
    """Says which league the request is about, and whether the league knows the caller."""
    if (reader := _reader.get()).of_request:
        reader.short_names, reader.league = not (known or league.full_names), league


@contextmanager
def as_visitor(league: Settings) -> Iterator[None]:
    """For what leaves the site, whoever asks. Rows that were loaded before the block keep their full names."""
    with _reading(_Reader(short_names=not league.full_names)):
        yield


@contextmanager
def as_member() -> Iterator[None]:
    """For an address that no league guards, and that makes sure of its caller itself. It is a decorator too."""
    with _reading(_Reader(short_names=False)):
        yield


@contextmanager
def _reading(reader: _Reader) -> Iterator[None]:
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)


class Visitors:
    """Starts each request as a visitor's, and asks search engines to stay away unless its league wants them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        token = _reader.set(reader := _Reader(short_names=True, of_request=True))
        try:
            response = self.get_response(request)
        finally:
            _reader.reset(token)
        if not (reader.league and reader.league.public and reader.league.search_engines):
            response.headers.setdefault("X-Robots-Tag", "noindex, nofollow")
        if reader.short_names and isinstance(response, StreamingHttpResponse):
            response.streaming_content = _read_by(reader, iter(response))
        return response


def _read_by(reader: _Reader, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A streamed answer is made after its request has returned, in a thread that it shares with others."""
    while True:
        with _reading(reader):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
