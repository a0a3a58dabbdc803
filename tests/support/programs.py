"""Finds the programs that some tests need."""

import os
import shutil
import socket
from pathlib import Path

import pytest


def need(program, package):
    """The program's path. Without it the test skips or, under CI, fails."""
    debian = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True), "/usr/sbin"]
    if found := shutil.which(program, path=os.pathsep.join([*debian, *os.get_exec_path()])):
        return found
    advice = f"{program} is not on the PATH. On Debian: apt-get install {package}"
    return pytest.fail(advice) if os.environ.get("CI") == "true" else pytest.skip(advice)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
