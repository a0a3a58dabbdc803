"""Where a request runs, so that nothing that is read can keep a move waiting.

| lane | takes | runs in |
| --- | --- | --- |
| write | whatever may change something | this process |
| quick | files, and the reads in `QUICK` | this process, after a write that has just begun |
| page | every other read | the reader, where features take turns |

Writes stay out of the reader, where they would wait for the GIL with the database locked.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from django.conf import settings
from django.urls import Resolver404, resolve

from slamopolis.serving.replies import Environ, Reply

WRITE_THREADS, QUICK_THREADS, PAGE_THREADS = 4, 2, 4
READER_CALLERS = PAGE_THREADS + 2  # and the threads for exports and for files
EACH_FEATURE = 2  # pages drawn at once, so that a crowd at the statistics leaves threads for My night
HEAD_START = 0.015  # seconds
MOST_WAITING = 1000  # pages of one feature

# What a table or its spectators wait for. The cost of each has a small bound, whatever the size of the league.
QUICK = {
    *("healthz", "engine-file", "service-worker", "plotly-js"),
    *("score", "game-kaps", "api-game", "api-game-next", "api-offers"),
    *("game-version", "api-version", "api-clock", "live-state", "scoreboard-state"),
}
READ_BY_POST = {"practice-session"}  # it stores nothing, and a bot's move takes thought

Handler = Callable[[Environ], Reply]


class Overloaded(Exception):
    pass


class Abandoned(Exception):
    """The client left while its page was waiting to be drawn."""


class Route(NamedTuple):
    name: str | None
    feature: str  # the package of its view
    arguments: tuple[object, ...]


@lru_cache(2048)
def route(path: str) -> Route:
    try:
        match = resolve(path)
    except Resolver404:
        return Route(None, "", ())
    return Route(match.url_name, ".".join(match.func.__module__.split(".")[:2]), tuple(match.kwargs.values()))


class Lanes:
    def __init__(self, here: Handler, reader: Handler) -> None:
        self.here, self.reader = here, reader
        self.write_threads = ThreadPoolExecutor(WRITE_THREADS)
        self.quick_threads = ThreadPoolExecutor(QUICK_THREADS)
        self.page_threads = ThreadPoolExecutor(PAGE_THREADS)
        self.export_thread = ThreadPoolExecutor(1)  # so that pages never queue behind exports
        self.file_thread = ThreadPoolExecutor(1)  # nor behind a hall of phones that fetch the engine
        self.turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(EACH_FEATURE))
        self.quick_turns = asyncio.Semaphore(QUICK_THREADS)
        self.latest_write: tuple[asyncio.Future[Reply], float] | None = None
        self.waiting: dict[str, int] = defaultdict(int)

    async def answer(self, environ: Environ, left: Callable[[], Awaitable[None]] = asyncio.Future) -> Reply:
        """`left` returns once the client has gone."""
        path = environ["PATH_INFO"]
        if path.startswith(settings.STATIC_URL):
            return await self._quick(environ)
        name, feature, _ = route(path)
        reads = environ["REQUEST_METHOD"] in ("GET", "HEAD") or name in READ_BY_POST
        if not reads or not isinstance(environ["wsgi.input"], BytesIO):  # a large body is in a file
            return await self._write(environ)
        if name in QUICK:
            return await self._quick(environ)
        if self.waiting[feature] >= MOST_WAITING:
            raise Overloaded
        turn = self.turns[feature]
        gone = asyncio.ensure_future(left()) if turn.locked() else None
        self.waiting[feature] += 1
        try:
            async with turn:
                if gone and gone.done():
                    raise Abandoned
                return await asyncio.get_running_loop().run_in_executor(self.page_threads, self.reader, environ)
        finally:
            self.waiting[feature] -= 1
            if gone:
                gone.cancel()

    async def _write(self, environ: Environ) -> Reply:
        loop = asyncio.get_running_loop()
        write = loop.run_in_executor(self.write_threads, self.here, environ)
        self.latest_write = write, loop.time() + HEAD_START
        return await write

    async def _quick(self, environ: Environ) -> Reply:
        async with self.quick_turns:
            await self.give_way()
            return await asyncio.get_running_loop().run_in_executor(self.quick_threads, self.here, environ)

    async def give_way(self) -> None:
        """To a write that has just begun. Sharing the GIL with a hall's styles and scripts would slow it tenfold."""
        if self.latest_write:
            write, until = self.latest_write
            if not write.done() and (left := until - asyncio.get_running_loop().time()) > 0:
                await asyncio.wait([write], timeout=left)

    def thread_for(self, reply: Reply) -> ThreadPoolExecutor:
        """The one that reads and closes its stream."""
        return self.file_thread if reply.is_file else self.export_thread
