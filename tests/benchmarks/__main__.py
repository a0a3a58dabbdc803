"""`make bench`: every benchmark on SQLite, and the comparison with the peer on a throw-away PostgreSQL too.

Each file has a process and a database of its own, so that none inherits another's heap or scattered free pages.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.services import PostgreSQL

PEER = Path(__file__).with_name("bench_peer.py")
NOTHING_SELECTED = 5


def run(file, database, url=""):
    print(f"\n{file.stem} on {database}", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", "-o", "python_files=bench_*.py", file, *sys.argv[1:]]
    return subprocess.run(command, env=os.environ | {"DATABASE_URL": url}).returncode


statuses = [run(file, "SQLite") for file in [*sorted(set(PEER.parent.glob("bench_*.py")) - {PEER}), PEER]]
with tempfile.TemporaryDirectory() as folder:
    server = PostgreSQL(folder).start()
    try:
        # The peer insists on a password, which this server does not check.
        statuses.append(run(PEER, "PostgreSQL", server.url.replace("@", ":unused@")))
    finally:
        server.kill()
sys.exit(any(status not in (0, NOTHING_SELECTED) for status in statuses))
