"""`make bench`: the shorter benchmarks at small sizes, or with BENCH=full every one at its full size.

`-k` picks from them all, and a size that is set in the environment stands. The comparison with the peer runs on a
throw-away PostgreSQL too, in a full run or when it is picked.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.services import PostgreSQL

FULL = os.environ.get("BENCH") == "full"
SMALL = {"BENCH_GAMES": "50", "BENCH_DASHBOARD_GAMES": "100", "BENCH_CHANCES": "30", "BENCH_SECONDS": "10"}
# They take minutes whatever the size.
LONG = ("analyst", "crowd", "everything", "hall", "phone", "review")
LONG_TESTS = ("test_two_workers_against_one", "test_the_browser")

PEER = Path(__file__).with_name("bench_peer.py")
NOTHING_SELECTED = 5


def run(files, database, *options, url=""):
    print(f"\n{', '.join(file.stem for file in files)} on {database}", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", "-o", "python_files=bench_*.py", *files, *options, *sys.argv[1:]]
    return subprocess.run(command, env=({} if FULL else SMALL) | dict(os.environ, DATABASE_URL=url)).returncode


def on_postgresql():
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(folder).start()
        try:
            # The peer insists on a password, which this server does not check.
            return run([PEER], "PostgreSQL", url=server.url.replace("@", ":unused@"))
        finally:
            server.kill()


files = sorted(set(PEER.parent.glob("bench_*.py")) - {PEER})
if FULL:  # a process and a database each, so that none inherits another's heap or scattered free pages
    statuses = [*(run([file], "SQLite") for file in [*files, PEER]), on_postgresql()]
elif "-k" in sys.argv:
    statuses = [run(files, "SQLite"), run([PEER], "SQLite"), on_postgresql()]
else:
    shorter = [file for file in files if file.stem.removeprefix("bench_") not in LONG]
    statuses = [run(shorter, "SQLite", "-k", f"not ({' or '.join(LONG_TESTS)})"), run([PEER], "SQLite")]
sys.exit(any(status not in (0, NOTHING_SELECTED) for status in statuses))
