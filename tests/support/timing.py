"""For benchmarks: contenders take turns, so that whatever else the machine is doing weighs on all alike."""

import os
import statistics
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from django.db import connection


def interleaved(contenders, rounds=200, clock=time.perf_counter):
    """Each contender's median seconds a call."""
    times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            start = clock()
            run()
            times[name].append(clock() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def measured(installation, *arguments):
    """Runs a command, and says what it took. The peak is polled, as `wait4` would count this process's memory too."""
    spent = os.times().children_user + os.times().children_system
    start, process, peak = time.perf_counter(), installation.spawn(*arguments), 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
        time.sleep(0.02)
    assert process.returncode == 0, installation.output[-2000:]
    spent = os.times().children_user + os.times().children_system - spent
    return f"{time.perf_counter() - start:.1f} s, {spent:.1f} s of CPU, {peak / 1024:.0f} MB"


@contextmanager
def transactions():
    """Gives a list of the seconds that each transaction takes, for which on SQLite every other writer waits."""
    times, set_autocommit, began = [], connection.set_autocommit, 0

    def timed(autocommit, **how):
        nonlocal began
        set_autocommit(autocommit, **how)
        if autocommit:
            times.append(time.perf_counter() - began)
        began = time.perf_counter()

    with patch.object(connection, "set_autocommit", timed):
        yield times
