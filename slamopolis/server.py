"""Runs the site on Granian."""

import os
import socket
from functools import partial
from importlib import import_module
from typing import Any

import click
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from slamopolis import children
from slamopolis.commands.support import BadInput

THREADS = 4


def require_free(host: str, port: int) -> None:
    """Granian binds with SO_REUSEPORT, so a second server would silently share the first one's visitors."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}, port {port}: {error.strerror}. Try --host or --port.") from None


def run(host: str, port: int, greeting: str) -> None:
    connection.close()  # this process only supervises from here on
    server = Granian(
        "slamopolis.wsgi",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=THREADS,
        blocking_threads_idle_timeout=600,  # a new thread starts with no connection and no kept tables
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_load, os.getpid(), greeting))


def _load(parent: int, greeting: str, module: str) -> Any:
    children.end_with(parent)
    application = import_module(module).application
    click.echo(greeting, err=True)  # only now, so that its links work as soon as they are seen
    return application
