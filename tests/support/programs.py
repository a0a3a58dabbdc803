"""Finds the programs that some tests need."""

import os
import shutil
import socket
from pathlib import Path

import pytest


def need(program, package):
    """The program's path. Without it the test skips or, under CI, fails."""
    debian_postgresql = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    if found := (debian_postgresql[-1] if debian_postgresql else shutil.which(program)):
        return str(found)
    advice = f"{program} is not on the PATH. On Debian: apt-get install {package}"
    return pytest.fail(advice) if os.environ.get("CI") == "true" else pytest.skip(advice)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
