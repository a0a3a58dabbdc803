"""Django's answer to a request, in a form that can pass between processes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from django.http import FileResponse, HttpResponseBase

Environ = dict[str, Any]

BLOCK = 64 * 1024
SMALL = 4 * BLOCK  # a body up to this size is held in memory, whichever way it goes


class Stream(Protocol):
    """Use one from a single thread: it may hold that thread's database cursor."""

    def read(self) -> bytes:
        """The next block, which is empty at the end."""

    def close(self) -> None: ...


@dataclass
class Reply:
    """The body is `stream` if there is one, and otherwise `content`. `audience` comes from `venue.live.tagged`."""

    status: int
    headers: list[tuple[bytes, bytes]]
    content: bytes = b""
    stream: Stream | None = None
    is_file: bool = False
    audience: str | None = None

    def header(self, name: bytes) -> bytes:
        return next((value for each, value in self.headers if each.lower() == name), b"")


class ResponseStream:
    def __init__(self, response: Any) -> None:
        self.blocks, self.close = _blocks(response), response.close

    def read(self) -> bytes:
        return next(self.blocks, b"")


def answer(django: Callable[..., Any], environ: Environ) -> Reply:
    response = django(environ, lambda status, headers: None)
    reply = head_of(response)
    if reply.is_file:
        is_small = int(response.get("Content-Length") or (0 if response.status_code == 304 else SMALL + 1)) <= SMALL
    else:
        is_small = not response.streaming
    if is_small:
        reply.content = b"".join(response)
        response.close()  # in this thread, whose database connection it checks
    else:
        reply.stream = ResponseStream(response)
    return reply


def head_of(response: HttpResponseBase) -> Reply:
    headers = [*response.items(), *(("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())]
    return Reply(
        response.status_code,
        [(name.encode(), value.encode("latin-1")) for name, value in headers],
        is_file=isinstance(response, FileResponse),
        audience=getattr(response, "audience", None),
    )


def _blocks(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Joins small parts and splits large ones, as each block costs a change of thread and waits in memory."""
    pending = bytearray()
    for part in parts:
        pending += part
        while len(pending) >= BLOCK:
            yield bytes(pending[:BLOCK])
            del pending[:BLOCK]
    yield bytes(pending)
