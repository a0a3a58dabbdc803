"""Nothing acknowledged is lost or doubled while parts are killed or the disk fills. `make faults` is the long form."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import pytest

from tests.faults import setups
from tests.faults.scorekeepers import CLIENTS, TABLES, Scorekeepers
from tests.support.installation import Installation, eventually
from tests.support.services import PostgreSQL
from tests.support.timing import percentile

KILLS = int(os.environ.get("FAULT_KILLS", 6))  # in each set-up
STRETCH = 50 * KILLS  # moves in each measured stretch


@pytest.fixture(params=["embedded", "production"])
def setup(request):
    return request.param


def open_for_play(installation, parts):
    installation.run("simulate", "--games", 1, "--seed", 1, "--out", "first")
    installation.run("import", "club", *(installation.folder / "first").iterdir(), "--create")
    token = installation.run("token", "club", "--role", "scorekeeper").stdout.strip()
    ports = [part.port for name, part in parts.items() if name.startswith("web")]
    return Scorekeepers(ports, token, "club")


def play_on(keepers, moves):
    """Waits for that many more moves, and says how they went."""
    first, start = len(keepers.seconds), time.perf_counter()
    eventually(lambda: keepers.check() or len(keepers.seconds) >= first + moves, 300)
    seconds = keepers.seconds[first:]
    rate = len(seconds) / (time.perf_counter() - start)
    return f"{rate:.0f} moves a second, 95% within {percentile(seconds, 0.95) * 1000:.0f} ms"


def assert_nothing_lost(installation, keepers):
    by_game = defaultdict(list)
    for game, version, move in sorted(keepers.acknowledged, key=lambda each: each[:2]):
        by_game[game].append((version, move))
    for game, acknowledged in by_game.items():
        _, record = keepers.ask("GET", f"games/{game}/record/")
        assert list(enumerate(record["moves"], 2)) == acknowledged

    # The workers must catch up by themselves: no command has asked them to.
    eventually(lambda: not keepers.ask("GET", "leagues/club/statistics/")[1]["behind"], 300)
    installation.run("verify", "--all")
    figures = json.loads(installation.run("stats", "club", "--json", "--chances").stdout)
    installation.run("rebuild")
    assert json.loads(installation.run("stats", "club", "--json", "--chances").stdout) == figures
    assert keepers.token not in installation.output


def test_killing_every_part(setup, installation, request, report):
    services = [request.getfixturevalue(name) for name in ("postgresql", "redis_server") if setup == "production"]
    parts, rng = getattr(setups, setup)(installation, *services), random.Random(7)
    with open_for_play(installation, parts) as keepers:
        play_on(keepers, 100)
        report(f"{CLIENTS} clients at {TABLES} games: {play_on(keepers, STRETCH)}")
        if "redis" in parts:
            parts["redis"].kill()
            report(f"with Redis down: {play_on(keepers, STRETCH)}")
            parts["redis"].start()
        for name in islice(cycle(parts), KILLS):
            play_on(keepers, rng.randint(20, 150))
            parts[name].kill()
            time.sleep(rng.random() / 2)
            parts[name].start()
        play_on(keepers, STRETCH)
    assert keepers.failures["no answer"]
    assert_nothing_lost(installation, keepers)
    report(
        f"{KILLS} kills, {len(keepers.acknowledged):,} moves, none lost or doubled; retried {dict(keepers.failures)}"
    )


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=200m,mode=755", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("Filling a real disk needs the right to mount a tmpfs: run as root on Linux")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk(setup, small_disk, tmp_path, request, report):
    installation, services = Installation(tmp_path, SLAMOPOLIS_DATA=str(small_disk / "data")), []
    if setup == "production":
        services = [PostgreSQL(small_disk / "postgresql").start(), request.getfixturevalue("redis_server")]
        request.addfinalizer(services[0].kill)
    request.addfinalizer(installation.stop)
    parts, ballast = getattr(setups, setup)(installation, *services), small_disk / "ballast"
    with open_for_play(installation, parts) as keepers:
        play_on(keepers, 100)
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            for _ in range(60_000):
                file.write(bytes(4096))
        eventually(lambda: keepers.check() or keepers.failures["database_unavailable"] > 2 * CLIENTS, 300)
        ballast.unlink()
        if services:
            services[0].start()  # PostgreSQL stops itself when it cannot write its journal
        play_on(keepers, 300)
    assert_nothing_lost(installation, keepers)
    report(f"{keepers.failures['database_unavailable']} writes were told that they failed; none lost or doubled")
