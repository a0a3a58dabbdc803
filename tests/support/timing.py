"""For benchmarks: contenders take turns, so that whatever else the machine is doing weighs on all alike."""

import statistics
import time


def interleaved(contenders, rounds=200):
    """Each contender's median seconds a call."""
    times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]
