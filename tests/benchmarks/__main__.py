"""`make bench`: every benchmark on SQLite, then the comparison with the peer on a throw-away PostgreSQL too."""

import os
import subprocess
import sys
import tempfile

from tests.support.services import PostgreSQL


def run(heading, target, **environment):
    print(f"\n{heading}", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", "-o", "python_files=bench_*.py", target, *sys.argv[1:]]
    return subprocess.run(command, env=os.environ | environment).returncode


statuses = [run("On SQLite", "tests/benchmarks", DATABASE_URL="")]
with tempfile.TemporaryDirectory() as folder:
    server = PostgreSQL(folder).start()
    try:
        # The peer insists on a password, which this server does not check.
        url = server.url.replace("@", ":unused@")
        statuses.append(run("On PostgreSQL", "tests/benchmarks/bench_peer.py", DATABASE_URL=url))
    finally:
        server.kill()
NOTHING_SELECTED = 5
sys.exit(any(status not in (0, NOTHING_SELECTED) for status in statuses))
