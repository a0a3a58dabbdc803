"""Every page and list call at 100 times BENCH_GAMES games and twice as many players, against a tenth of each.

The games are simulated results, with a dozen recorded games. BENCH_KEEP names a folder in which the leagues are kept.
"""

import json
import os
import statistics
import subprocess
import sys
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlencode

from tests.addresses.walk import all_rules
from tests.benchmarks.releases import ROOT, SEED
from tests.benchmarks.sheets import import_results
from tests.support.installation import Installation

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
ONLY = os.environ.get("BENCH_ADDRESSES", "").split()
# The whole league is their answer.
WHOLE = ("export-zip", "export-sheet", "api-export", "api-export-sheet", "api-table", "backup")
FILTERED = ("dashboard", "player-stats", "insights", "drilldown", "api-league-records", "api-player-stats")
FILTERS = ("since=2024-02-10&until=2024-11-20", "size=3", "opponent={rival}")
# Near the end of the list, among the games that share the first night's time.
LATE = urlencode({"cursor": b64encode(b"p=2021-01-04+12:00:00Z&p=200")})


@contextmanager
def timer(folder, games):
    installation = Installation(folder, PYTHONPATH=str(ROOT), DJANGO_SETTINGS_MODULE="slamopolis.settings")
    if not installation.data.exists():
        import_results(installation, games, games // 50, SEED)
    command, pipe = [sys.executable, "-m", "tests.benchmarks.pages"], subprocess.PIPE
    with subprocess.Popen(command, env=installation.env, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def test_ten_times_the_games_and_players(tmp_path, report):
    folder = Path(os.environ.get("BENCH_KEEP", tmp_path))
    names = [name for name, rule in all_rules().items() if rule.get and name in (ONLY or {name} - {*WHOLE})]
    wanted = [(name, query) for name in names for query in ("", *(FILTERS if name in FILTERED else ()))]
    wanted += [("api-games", query) for query in ("player={rival}", "status=void") if "api-games" in names]
    wanted += [("api-statistics", "limit=50")] * ("api-statistics" in names)
    with ExitStack() as stack:
        small, large = (stack.enter_context(timer(folder / str(games), games)) for games in (10 * GAMES, 100 * GAMES))
        times, refused = {}, []
        for name, query in wanted:
            few, many = small("timed", name, query), large("timed", name, query)
            label = f"{name}?{query}" if query else name
            refused += [] if few else [label]
            times |= {label if how == "page" else f"{label} {how}": (few[how], many[how]) for how in few}
        for name in {"games", "api-games"} & {*names}:
            ends = large("first_and_last", name, LATE)
            last = f"the slowest of the last {ends['pages']}, {ends['last'] * 1e3:.1f} ms"
            report(f"{name}: the first page {ends['first'] * 1e3:.1f} ms; {last}")
    ratios = {label: many / few for label, (few, many) in times.items()}
    middle, grown = statistics.median(ratios.values()), [label for label in ratios if ratios[label] > 1.5]
    report(f"{100 * GAMES:,} games against {10 * GAMES:,}, CPU: median {middle:.2f}× of {len(ratios)} pages and calls")
    report(f"refused to the owner: {', '.join(refused) or 'none'}; over 1.5×: {len(grown)}")
    for label in sorted(ratios if ONLY else grown, key=lambda label: -times[label][1]):
        report(f"{label}: {ratios[label]:.1f}×, {times[label][0] * 1e3:.1f} to {times[label][1] * 1e3:.1f} ms")
