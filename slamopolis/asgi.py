"""Does all the waiting for clients on the event loop, so that a slow one never holds a request thread.

A request reaches Django's WSGI handler only once its whole body is here, and a long reply is fetched from Django a
block at a time, as the client takes it. Django's own ASGI handler served a sixth as many requests.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import FileResponse, HttpResponseBase

from slamopolis.limits import MB, body_limit, problem

Message = dict[str, Any]
Environ = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

THREADS = 4
BLOCK = 64 * 1024
FILE_PAUSE = 0.002  # seconds after each block of a large file, which keeps all of them under 260 Mbit/s
SMALL = 4 * BLOCK  # a body up to this size stays in memory and always finds room, so that moves get through
UPLOAD_SPACE = 1024 * MB  # on disk, for all larger bodies together
MAX_DOWNLOADS = 32  # exports, and replies of over a megabyte, that are held in memory for their clients

STALLED = 408, "request_timeout", "Not saved", "The rest of the request did not arrive. Nothing was saved. Try again."
NO_ROOM = 503, "busy", "Not saved", "The server has no room for this upload just now. Nothing was saved. Try again."
BUSY = 503, "busy", "Busy", "Too many downloads are under way. Try again in a minute."


class Refused(Exception):
    """Its arguments are those of `problem`."""


class Gateway:
    """An ASGI application around Django's WSGI handler. Only the event loop changes its counts."""

    def __init__(self, django: Callable[..., Any]) -> None:
        self.django = django
        self.request_threads = ThreadPoolExecutor(THREADS)
        self.export_thread = ThreadPoolExecutor(1)  # so that moves never queue behind exports
        self.file_thread = ThreadPoolExecutor(1)  # nor behind a hall of phones that fetch the engine
        self.uploads: dict[IO[bytes], int] = {}
        self.downloads = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        try:
            with ExitStack() as cleanup:
                if "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ:
                    body = cleanup.enter_context(SpooledTemporaryFile(SMALL, dir=str(settings.DATA_DIR)))
                    cleanup.callback(self.uploads.pop, body, None)
                    await self._read_body(environ, receive, body)
                loop = asyncio.get_running_loop()
                response, content = await loop.run_in_executor(self.request_threads, self._call_django, environ)
            if content is None:
                await self._send_in_blocks(environ, response, receive, send)
            else:
                await _send_whole(response, content, send)
        except Refused as refusal:
            response = problem(WSGIRequest(environ), *refusal.args)
            response["Retry-After"], response["Connection"] = settings.CLIENT_TIMEOUT, "close"
            await _send_whole(response, response.content, send)

    async def _read_body(self, environ: Environ, receive: Receive, body: IO[bytes]) -> None:
        """Stops once the body is known to be too large. `Limits` then refuses it by its length."""
        limit, declared = body_limit(environ.get("CONTENT_TYPE", "")), int(environ.get("CONTENT_LENGTH", -1))
        size, more = 0, True
        while more and size != declared and max(size, declared) <= limit:
            try:
                async with asyncio.timeout(settings.CLIENT_TIMEOUT):
                    message = await receive()
                if message["type"] == "http.disconnect":  # half a form must not be taken for a whole one
                    raise Refused(*STALLED)
                size, more = size + len(message["body"]), message["more_body"]
                if size > SMALL:
                    self.uploads[body] = size
                    if sum(self.uploads.values()) > UPLOAD_SPACE:
                        raise Refused(*NO_ROOM)
                body.write(message["body"])
                body.flush()
            except OSError as error:
                raise Refused(*STALLED if isinstance(error, TimeoutError) else NO_ROOM) from None
        body.seek(0)
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = body, str(max(size, declared))

    def _call_django(self, environ: Environ) -> tuple[Any, bytes | None]:
        """Gives the response, and its content if that is small."""
        response = self.django(environ, lambda status, headers: None)
        if isinstance(response, FileResponse):
            size = int(response.get("Content-Length") or (0 if response.status_code == 304 else MB))
        else:
            size = MB if response.streaming else len(response.content)
        content = b"".join(response) if size <= SMALL else None
        if content is not None or not response.streaming:
            response.close()  # in this thread, whose database connection it checks
        return response, content

    async def _send_in_blocks(self, environ: Environ, response: Any, receive: Receive, send: Send) -> None:
        is_file = isinstance(response, FileResponse)
        is_export = response.streaming and not is_file
        is_download = is_export or (not is_file and len(response.content) > MB)
        threads = self.file_thread if is_file else self.export_thread if is_export else self.request_threads
        loop, blocks = asyncio.get_running_loop(), _paced(_blocks(response)) if is_file else _blocks(response)
        disconnected = asyncio.create_task(_disconnection(receive))
        self.downloads += is_download
        try:
            if is_download and self.downloads > MAX_DOWNLOADS and environ["REQUEST_METHOD"] == "GET":
                raise Refused(*BUSY)
            await send(_start(response))
            with suppress(TimeoutError):  # Granian marks a reply that is left unfinished as broken
                while not disconnected.done():
                    block = await loop.run_in_executor(threads, next, blocks, b"")
                    async with asyncio.timeout(settings.CLIENT_TIMEOUT):
                        await send({"type": "http.response.body", "body": block, "more_body": bool(block)})
                    if not block:
                        break
        finally:
            self.downloads -= is_download
            disconnected.cancel()
            if response.streaming:
                threads.submit(response.close)


def _environ(scope: Message) -> Environ:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": BytesIO(),
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For
            continue
        key, text = name.decode().upper().replace("-", "_"), value.decode("latin-1")
        if key in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            environ[key] = text
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += f"; {text}" if key == "HTTP_COOKIE" else f",{text}"
        else:
            environ[key] = text
    if "HTTP_TRANSFER_ENCODING" in environ:
        environ.pop("CONTENT_LENGTH", None)  # the chunks decide the length
    return environ


def _start(response: HttpResponseBase) -> Message:
    headers = [*response.items(), *(("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())]
    encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": response.status_code, "headers": encoded}


async def _send_whole(response: HttpResponseBase, content: bytes, send: Send) -> None:
    await send(_start(response))
    await send({"type": "http.response.body", "body": content})


def _blocks(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Joins small parts and splits large ones, as each block costs a change of thread and waits in memory."""
    pending = bytearray()
    for part in parts:
        pending += part
        while len(pending) >= BLOCK:
            yield bytes(pending[:BLOCK])
            del pending[:BLOCK]
    yield bytes(pending)


def _paced(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """A proxy takes files as fast as they come, and sending would then take the whole processor."""
    for block in blocks:
        yield block
        time.sleep(FILE_PAUSE)


async def _disconnection(receive: Receive) -> None:
    """Granian's `send` does not say that the client has left, and an export for nobody should stop."""
    while (await receive())["type"] != "http.disconnect":
        pass
