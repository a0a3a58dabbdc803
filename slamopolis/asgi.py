"""Does all the waiting for clients on the event loop, so that a slow one never holds a request thread.

A request reaches Django's WSGI handler only once its whole body is here, in the lane that `serving.lanes` picks. A long
reply is fetched from Django a block at a time, as the client takes it. Django's own ASGI handler served a sixth as many
requests.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest

from slamopolis.limits import MB, body_limit, problem
from slamopolis.serving import following
from slamopolis.serving.lanes import Abandoned, Handler, Lanes, Overloaded
from slamopolis.serving.reader import ReaderFailed
from slamopolis.serving.replies import BLOCK, SMALL, Environ, Reply, answer, head_of

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

FILE_PAUSE = 0.002  # seconds after each block of a large file, which keeps all of them under 260 Mbit/s
UPLOAD_SPACE = 1024 * MB  # on disk, for all bodies that are not `SMALL`. Those always find room, so moves get through.
MAX_DOWNLOADS = 32  # exports, and replies of over a megabyte, that are held in memory for their clients

STALLED = 408, "request_timeout", "Not saved", "The rest of the request did not arrive. Nothing was saved. Try again."
NO_ROOM = 503, "busy", "Not saved", "The server has no room for this upload just now. Nothing was saved. Try again."
BUSY = 503, "busy", "Busy", "Too many downloads are under way. Try again in a minute."
CROWDED = 503, "busy", "Busy", "Too many people are asking just now. Try again in a minute."
FAILED = 503, "unavailable", "Not available", "The page could not be drawn. Try again."
NOTHING_TO_FOLLOW = 400, "bad_request", "Bad request", "Give a version for each path, and at most 8 paths."


class Refused(Exception):
    """Its arguments are those of `problem`."""


class Gateway:
    """An ASGI application around Django's WSGI handler. Only the event loop changes its counts."""

    def __init__(self, django: Callable[..., Any], reader: Handler | None = None) -> None:
        here = partial(answer, django)
        self.lanes = Lanes(here, reader or here)
        self.streams = following.Streams(self.lanes)
        self.uploads: dict[IO[bytes], int] = {}
        self.downloads = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        try:
            if environ["PATH_INFO"] == following.PATH:
                return await self._follow(environ, receive, send)
            reply = await self._answer(environ, receive)
            if reply.stream or len(reply.content) > SMALL:
                await self._send_in_blocks(environ, reply, receive, send)
            else:
                await _send_whole(reply, send)
        except Refused as refusal:
            response = problem(WSGIRequest(environ), *refusal.args)
            response["Retry-After"], response["Connection"] = settings.CLIENT_TIMEOUT, "close"
            reply = head_of(response)
            reply.content = response.content
            await _send_whole(reply, send)

    async def _answer(self, environ: Environ, receive: Receive) -> Reply:
        with ExitStack() as cleanup:
            if "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ:
                body = cleanup.enter_context(SpooledTemporaryFile(SMALL, dir=str(settings.DATA_DIR)))
                cleanup.callback(self.uploads.pop, body, None)
                await self._read_body(environ, receive, body)
            try:
                return await self.lanes.answer(environ, partial(_disconnection, receive))
            except (Overloaded, Abandoned):
                raise Refused(*CROWDED) from None
            except (ChildProcessError, ReaderFailed):
                raise Refused(*FAILED) from None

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
        environ["wsgi.input"] = body if size > SMALL else BytesIO(body.read())
        environ["CONTENT_LENGTH"] = str(max(size, declared))

    async def _follow(self, environ: Environ, receive: Receive, send: Send) -> None:
        if not following.wanted(environ):
            raise Refused(*NOTHING_TO_FOLLOW)
        if self.streams.open >= following.MOST_STREAMS:
            raise Refused(*CROWDED)
        await send(_start(Reply(200, following.HEADERS)))
        await self.streams.run(environ, lambda events: send(_body(events, more=True)), _disconnection(receive))
        with suppress(TimeoutError):
            async with asyncio.timeout(settings.CLIENT_TIMEOUT):
                await send(_body(b""))

    async def _send_in_blocks(self, environ: Environ, reply: Reply, receive: Receive, send: Send) -> None:
        # A script that is compressed once for everyone takes no memory for each of a hall's phones.
        is_asset = b"immutable" in reply.header(b"cache-control") and bool(reply.header(b"content-encoding"))
        is_download = not (reply.is_file or is_asset) and (bool(reply.stream) or len(reply.content) > MB)
        disconnected = asyncio.create_task(_disconnection(receive))
        self.downloads += is_download
        try:
            if is_download and self.downloads > MAX_DOWNLOADS and environ["REQUEST_METHOD"] == "GET":
                raise Refused(*BUSY)
            await send(_start(reply))
            # Granian marks a reply that is left unfinished as broken.
            with suppress(TimeoutError, ChildProcessError, ReaderFailed):
                async for block in self._blocks(reply, paced=reply.is_file or is_asset):
                    async with asyncio.timeout(settings.CLIENT_TIMEOUT):
                        await send(_body(block, more=bool(block)))
                    if disconnected.done():
                        break
        finally:
            self.downloads -= is_download
            disconnected.cancel()
            if reply.stream:
                self.lanes.thread_for(reply).submit(reply.stream.close)

    async def _blocks(self, reply: Reply, paced: bool) -> AsyncIterator[bytes]:
        """The last is empty."""
        read = reply.stream.read if reply.stream else partial(BytesIO(reply.content).read, BLOCK)
        run, block = asyncio.get_running_loop().run_in_executor, b"begun"
        while block:
            await self.lanes.give_way()
            if paced:
                block = await run(self.lanes.file_thread, _after_a_pause, read)
            else:
                block = await run(self.lanes.export_thread, read) if reply.stream else read()
            yield block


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


def _start(reply: Reply) -> Message:
    return {"type": "http.response.start", "status": reply.status, "headers": reply.headers}


def _body(content: bytes, more: bool = False) -> Message:
    return {"type": "http.response.body", "body": content, "more_body": more}


async def _send_whole(reply: Reply, send: Send) -> None:
    await send(_start(reply))
    await send(_body(reply.content))


def _after_a_pause(read: Callable[[], bytes]) -> bytes:
    """A proxy takes files as fast as they come, and sending would then take the whole processor."""
    time.sleep(FILE_PAUSE)
    return read()


async def _disconnection(receive: Receive) -> None:
    """Granian's `send` does not say that the client has left, and an export for nobody should stop."""
    while (await receive())["type"] != "http.disconnect":
        pass
