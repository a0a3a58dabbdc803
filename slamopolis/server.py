"""Runs the site on Granian."""

import gc
import os
import socket
import sys
from functools import partial
from typing import Any

import click
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.net import SocketSpec  # type: ignore[attr-defined]
from granian.server.mp import MPServer

from games.common import background
from slamopolis.commands.support import BadInput
from slamopolis.lan import Listening
from slamopolis.serving.lanes import READER_CALLERS
from slamopolis.serving.reader import SWITCH_INTERVAL, Reader

if sys.platform != "win32":
    import resource

OPEN_FILES = 10_240  # the most that macOS allows


def require_free(host: str, port: int) -> None:
    """Granian binds with SO_REUSEPORT, so a second server would silently share the first one's visitors."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}, port {port}: {error.strerror}. Try --host or --port.") from None


class _LinuxServer(MPServer):
    _shd: Any

    def _init_shared_socket(self) -> None:
        """Granian has no timeout for writing, so Linux is asked to end a connection whose client takes nothing.
        Connections inherit that from the listening socket, which Granian otherwise makes out of our reach."""
        self._ssp, self._shd = None, SocketSpec(self.bind_addr, self.bind_port, self.backlog).build()
        self._sfd = self._shd.get_fd()
        self._sso = socket.socket(fileno=self._sfd)
        self._sso.set_inheritable(True)
        if sys.platform == "linux":
            self._sso.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, settings.CLIENT_TIMEOUT * 1000)


def run(listening: Listening, greeting: str) -> None:
    connection.close()  # this process only supervises from here on
    _allow_many_connections()
    server = (_LinuxServer if sys.platform == "linux" else MPServer)(
        "slamopolis.asgi.Gateway",
        address=listening.bind,
        port=listening.port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,  # telling it from HTTP/2 would wait for a client's first bytes for ever
        http1_settings=HTTP1Settings(header_read_timeout=settings.CLIENT_TIMEOUT * 1000, max_buffer_size=2**17),
        websockets=False,
        runtime_mode=RuntimeModes.st,  # measurably less work for each request
        respawn_failed_workers=True,
        workers_kill_timeout=2,  # stopping waits this long, as streams of news never end by themselves
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_load, os.getpid(), listening, greeting))


def _allow_many_connections() -> None:
    """macOS starts a program with room for 256 open files, and each connection is one."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < OPEN_FILES else OPEN_FILES, hard))


def _load(parent: int, listening: Listening, greeting: str, gateway: str) -> Any:
    background.end_with(parent)
    reader = Reader(READER_CALLERS, listening.allow)
    django = import_string("slamopolis.wsgi.application")  # first, as it sets Django up in this new process
    listening.allow()
    application = import_string(gateway)(django, reader)
    gc.freeze()  # a full collection would otherwise stop a move for as long as twenty take
    sys.setswitchinterval(SWITCH_INTERVAL)
    click.echo(greeting, err=True)  # only now, so that its links work as soon as they are seen
    return application
