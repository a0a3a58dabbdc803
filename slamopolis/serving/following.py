"""`/follow/?path=…&version=…`: server-sent events for all the addresses that one page follows.

Each follower is admitted by the address's own view, asked with its own cookies, and again whenever the poller has seen
anything that could end its access. When the poller sees a change, the view is asked once for each audience.

An event is `[index, differences]` from the last one for that address, and `[]` is a heartbeat. A refusal or a failure
ends the stream, and the page then asks for itself to learn why.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count
from math import inf
from time import monotonic
from typing import Any
from urllib.parse import parse_qs, unquote_to_bytes

from django.conf import settings
from msgspec import json

from games.venue.live import FOR_AUDIENCE, Stamp
from slamopolis.serving.lanes import Lanes, Overloaded, route
from slamopolis.serving.patches import differences
from slamopolis.serving.poller import SOURCES, Credentials, Poller, Topic
from slamopolis.serving.reader import ReaderFailed
from slamopolis.serving.replies import Environ, Reply

PATH = "/follow/"
MOST_ADDRESSES = 8
MOST_STREAMS = 5000
HEARTBEAT = 4  # seconds
ADMITTED_FOR = 5  # no news is sent on an older check of access,
ADMITTED_AT_MOST = 60  # unless nobody in the league has lost a role, a link or a password since
# An address with no source is asked again for each follower, this often.
EVERY, USUALLY_EVERY = {"tonight-version": 1.5, "out-of-touch": 5.0}, 3.0
FRESH_FOR = 1  # an answer holds running clocks

HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]

Write = Callable[[bytes], Awaitable[None]]


class Ended(Exception):
    pass


FAILURES = Ended, Overloaded, ChildProcessError, ReaderFailed


@dataclass(eq=False)
class Answer:
    """`value` is None where the follower had this version already."""

    etag: str
    audience: str
    value: Any = None
    made_at: float = field(default_factory=monotonic)
    number: int = field(default_factory=count().__next__)
    patches: dict[object, bytes] = field(default_factory=dict)

    @property
    def is_fresh(self) -> bool:
        return monotonic() < self.made_at + FRESH_FOR

    def since(self, last: "Answer") -> bytes:
        """Made once for all who were last sent the same answer."""
        key = None if last.value is None else last.number
        if key not in self.patches:
            self.patches[key] = json.encode(list(differences(last.value, self.value)))
        return self.patches[key]


def wanted(environ: Environ) -> list[tuple[str, str]]:
    """Each path, with the version that the page has. It is empty for a request that makes no sense."""
    query = parse_qs(environ["QUERY_STRING"], keep_blank_values=True)
    paths, versions = query.get("path", []), query.get("version", [])
    is_valid = environ["REQUEST_METHOD"] == "GET" and len(versions) == len(paths) <= MOST_ADDRESSES
    return list(zip(paths, versions, strict=True)) if is_valid else []


class Streams:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes, self.poller, self.open = lanes, Poller(lanes.quick_threads), 0

    async def run(self, environ: Environ, write: Write, left: Awaitable[None]) -> None:
        """Until the client has `left`, takes nothing more, or must ask for itself."""
        writing = asyncio.Lock()

        async def send(event: bytes) -> None:
            async with asyncio.timeout(settings.CLIENT_TIMEOUT), writing:
                await write(b"data: %s\n\n" % event)

        async def beat() -> None:
            while True:
                await send(b"[]")
                await asyncio.sleep(HEARTBEAT)

        followers = [Follower(self, environ, *each, send, index) for index, each in enumerate(wanted(environ))]
        tasks = [asyncio.ensure_future(each) for each in (left, beat(), *(each.run() for each in followers))]
        self.open += 1
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.open -= 1
            for task in tasks:
                task.cancel()
        for task in done:
            with suppress(*FAILURES, TimeoutError):
                task.result()


class Follower:
    """One address of one stream."""

    def __init__(self, streams: Streams, environ: Environ, path: str, version: str, send: Write, index: int) -> None:
        self.streams, self.send, self.index = streams, send, index
        path, _, query = path.partition("?")
        self.address = {"PATH_INFO": unquote_to_bytes(path).decode("latin-1"), "QUERY_STRING": query}
        self.environ = environ | self.address | {"HTTP_ACCEPT": "application/json", "HTTP_ACCEPT_ENCODING": ""}
        self.sent = Answer(f'"{version}"', "")
        self.admitted_under: Stamp | None = None
        self.audience, self.admitted_at, self.came_at = "", 0.0, inf
        self.share_of_time = random.uniform(0.6, 1)  # or phones that came together would all check at once
        self.whole_since: float | None = None

    async def run(self) -> None:
        name, _, arguments = route(self.address["PATH_INFO"])
        if name in SOURCES:
            with self.streams.poller.topic(SOURCES[name], arguments[0]) as topic:
                await self._follow(topic)
        every = EVERY.get(name or "", USUALLY_EVERY)
        while True:
            await self._tell(await self._ask(self.sent.etag))
            await asyncio.sleep(every * random.uniform(0.9, 1))

    async def _follow(self, topic: Topic) -> None:
        await topic.polled.wait()
        seen = topic.stamp
        is_behind = await self._check_access(seen) != self.sent.etag
        self.came_at = monotonic()
        while True:
            if topic.stamp == seen and not is_behind:
                with suppress(TimeoutError):
                    async with asyncio.timeout(random.uniform(2, 3)):
                        await topic.changed.wait()
            audience = self.audience
            while not self._is_admitted(topic.stamp):
                await self._check_access(topic.stamp)
            if topic.stamp != seen or is_behind or self.audience != audience:
                seen, is_behind = topic.stamp, False
                await self._share(topic)

    def _is_admitted(self, stamp: Stamp | None) -> bool:
        if (stamp and stamp.access) != (self.admitted_under and self.admitted_under.access):
            return False
        credentials = self._credentials(stamp)
        none_lost = credentials and credentials.whole_since == self.whole_since
        return monotonic() < self.admitted_at + (ADMITTED_AT_MOST if none_lost else ADMITTED_FOR) * self.share_of_time

    async def _check_access(self, stamp: Stamp | None) -> str:
        """Gives the present ETag."""
        # Credentials that were read before this follower came may not hold its own.
        credentials = self._credentials(stamp)
        self.whole_since = credentials.whole_since if credentials and credentials.at > self.came_at else None
        answer = await self._ask("*")  # which any version matches, so no answer is made
        self.audience, self.admitted_at, self.admitted_under = answer.audience, monotonic(), stamp
        return answer.etag

    def _credentials(self, stamp: Stamp | None) -> Credentials | None:
        return self.streams.poller.credentials.get(stamp.league) if stamp else None

    async def _share(self, topic: Topic) -> None:
        key = *self.address.values(), self.audience
        task = topic.shared.get(key)
        if not task or (task.done() and not (task.result() and task.result().is_fresh)):
            task = topic.shared[key] = asyncio.create_task(self._ask_for_all())
        answer = await asyncio.shield(task)
        if not answer or answer.audience != self.audience:  # as when whoever asked has lost access
            answer = await self._ask(self.sent.etag)
        await self._tell(answer)

    async def _ask_for_all(self) -> Answer | None:
        with suppress(*FAILURES):
            return await self._ask("", {FOR_AUDIENCE: self.audience})
        return None

    async def _ask(self, etag: str, more: Environ | None = None) -> Answer:
        environ = self.environ | {"HTTP_IF_NONE_MATCH": etag, "wsgi.input": BytesIO()} | (more or {})
        reply = await asyncio.shield(self._reply(environ))
        if reply.status == 304 and reply.audience is None and etag != "*":  # a view may say so without `tagged`
            return self.sent
        if reply.status not in (200, 304) or reply.audience is None:
            raise Ended
        value = json.decode(reply.content) if reply.status == 200 else None
        return Answer(reply.header(b"etag").decode("latin-1"), reply.audience, value)

    async def _reply(self, environ: Environ) -> Reply:
        reply = await self.streams.lanes.answer(environ)
        if reply.stream:  # the address is not one to follow
            self.streams.lanes.thread_for(reply).submit(reply.stream.close)
        return reply

    async def _tell(self, answer: Answer) -> None:
        if answer.value is not None and answer.etag != self.sent.etag:
            patch, self.sent = answer.since(self.sent), answer
            await self.send(b"[%d,%s]" % (self.index, patch))
