"""The reader: a process of low priority that draws pages, so that none of them holds the GIL that a move needs.

Each thread that calls it has a pipe of its own, with a thread of the reader's at the other end.
"""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing import get_context
from threading import Lock, Thread, get_ident
from typing import Any

from django.utils.module_loading import import_string

from games.common import background
from slamopolis.serving.replies import Environ, Reply, Stream, answer

NICENESS = 5  # behind moves, and ahead of the worker, for which nobody is waiting
SWITCH_INTERVAL = 0.001  # seconds. A light request waits this long for a heavy one's GIL after each of its queries.

log = logging.getLogger(__name__)


class ReaderFailed(Exception):
    pass


class _Process:
    def __init__(self, callers: int, set_up: Callable[[], None]) -> None:
        spawn = get_context("spawn")
        ours, theirs = zip(*(spawn.Pipe() for _ in range(callers)), strict=True)
        self.spare = list(ours)
        self.pipes: dict[int, Any] = {}
        self.process = spawn.Process(target=_serve, args=[theirs, set_up], daemon=True)
        self.process.start()
        for pipe in theirs:
            pipe.close()

    def call(self, action: str, subject: object) -> Any:
        if not (pipe := self.pipes.get(get_ident())):
            pipe = self.pipes[get_ident()] = self.spare.pop()
        try:
            pipe.send((action, subject))
            result = pipe.recv()
        except (EOFError, OSError):
            raise ChildProcessError("The reader has stopped.") from None
        if result is ReaderFailed:
            raise ReaderFailed
        return result


@dataclass
class _RemoteStream:
    process: _Process
    number: int

    def read(self) -> bytes:
        block: bytes = self.process.call("read", self.number)
        return block

    def close(self) -> None:
        with suppress(ChildProcessError):
            self.process.call("close", self.number)


class Reader:
    """For as many threads as `callers`. It calls `set_up` once Django is loaded, and is started again if it dies."""

    def __init__(self, callers: int, set_up: Callable[[], None]) -> None:
        self.start = partial(_Process, callers, set_up)
        self.current, self.restarting = self.start(), Lock()

    def __call__(self, environ: Environ) -> Reply:
        try:
            return self._answer(environ)
        except ChildProcessError:  # a read is safe to repeat
            return self._answer(environ)

    def _answer(self, environ: Environ) -> Reply:
        process = self.current
        try:
            begun: tuple[Reply, int | None] = process.call("answer", environ)
        except ChildProcessError:
            with self.restarting:
                if self.current is process:
                    log.warning("The process that draws pages has stopped, and is being started again.")
                    process.process.kill()
                    self.current = self.start()
            raise
        reply, number = begun
        reply.stream = None if number is None else _RemoteStream(process, number)
        return reply


def _serve(pipes: list[Any], set_up: Callable[[], None]) -> None:
    """Ends when the server does, however that ends, since the pipes then close."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the terminal
    django = import_string("slamopolis.wsgi.application")
    gc.freeze()
    sys.setswitchinterval(SWITCH_INTERVAL)
    background.lower_priority(NICENESS)
    set_up()
    streams: dict[int, Stream] = {}
    numbers = count()

    def begin(environ: Environ) -> tuple[Reply, int | None]:
        if not (reply := answer(django, environ)).stream:
            return reply, None
        number = next(numbers)
        streams[number], reply.stream = reply.stream, None
        return reply, number

    def act(action: str, subject: Any) -> object:
        try:
            if action == "answer":
                return begin(subject)
            if action == "read":
                return streams[subject].read()
            streams.pop(subject).close()
            return None
        except Exception:
            log.exception("A reply failed.")
            return ReaderFailed

    def attend(pipe: Any) -> None:
        with suppress(EOFError, OSError):
            while True:
                pipe.send(act(*pipe.recv()))

    threads = [Thread(target=attend, args=[pipe], daemon=True) for pipe in pipes]
    for thread in threads:
        thread.start()
    threads[0].join()  # the last pipe to be handed out, and so the least likely to be busy
