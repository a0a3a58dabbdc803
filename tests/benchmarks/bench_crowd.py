"""A move, while 60 members keep opening dashboards with filters that nobody has used before.

They begin together with empty caches, so each also fetches the styles and scripts. The scorekeeper is a process of its
own, and sends a move every 30 to 70 ms, idle or not. All of them run on the server's machine and compete with it.
"""

import asyncio
import os
import random
import re
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from multiprocessing import get_context

from msgspec import json, structs

from games.engine.bots.simulate import simulate
from games.engine.rules.record import write_record
from tests.benchmarks.releases import SEED, serving, side_by_side
from tests.support.streams import Device
from tests.support.timing import percentile

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
PEOPLE, IDLE_SECONDS, BUSY_SECONDS = 60, 8, 15
STATISTICS = "/leagues/club/statistics/"


async def score(port, token, seed, seconds):
    phone, record, took = Device(port, token), simulate(seed, players=4, tube_size=100), []
    start = write_record(structs.replace(record, moves=[]))
    game = json.decode((await phone.ask("POST", "/api/v1/leagues/club/games/", body=start))[2])
    until = time.monotonic() + seconds
    for index, move in enumerate(record.moves):
        await asyncio.sleep(random.uniform(0.03, 0.07))
        if time.monotonic() > until:
            return took
        body, began = json.encode({"version": game["version"] + index, "move": move}), time.perf_counter()
        status, _, answer = await phone.ask(
            "POST", f"/api/v1/games/{game['id']}/moves/", {"Idempotency-Key": index}, body
        )
        took.append(time.perf_counter() - began)
        assert status == 201, answer
    return took


def scorekeeper(*arguments):
    return asyncio.run(score(*arguments))


async def browse(device, addresses, until, waits):
    """Each page's status and seconds go into `waits`."""
    fetched = set()
    while time.monotonic() < until:
        began = time.perf_counter()
        status, _, page = await device.ask("GET", next(addresses))
        waits.append((status, time.perf_counter() - began))
        for file in set(re.findall(r'"(/(?:static|assets)/[^"]+)"', page.decode())) - fetched:
            fetched.add(file)
            waits.append(((await device.ask("GET", file, {"Accept-Encoding": "gzip"}))[0], None))
        await asyncio.sleep(0.2)
    device.close()


def dashboards(players, first_day):
    while True:
        since, player = first_day + timedelta(days=random.randrange(120)), random.choice(players)
        page = random.choice(["", "", "kaps/", "insights/", f"players/{player}/"])
        more = random.choice(["", "&size=2", f"&opponent={random.choice([*set(players) - {player}])}"])
        yield f"{STATISTICS}{page}?since={since}&until={since + timedelta(days=random.randrange(30, 900))}{more}"


async def evening(port, token, cookies, first_day, pool):
    loop, organiser = asyncio.get_running_loop(), Device(port, token)
    listed = json.decode((await organiser.ask("GET", "/api/v1/leagues/club/players/"))[2])
    addresses = dashboards([player["id"] for player in listed["results"]], first_day)
    await loop.run_in_executor(pool, scorekeeper, port, token, SEED, 5)  # while the worker starts
    idle = await loop.run_in_executor(pool, scorekeeper, port, token, SEED + 1, IDLE_SECONDS)
    scoring = loop.run_in_executor(pool, scorekeeper, port, token, SEED + 1, BUSY_SECONDS)
    await asyncio.sleep(0.5)
    until, waits, others = time.monotonic() + BUSY_SECONDS, [], []
    *crowd, other = [Device(port, {"Cookie": cookie}) for cookie in cookies]
    await asyncio.gather(
        *(browse(each, addresses, until, waits) for each in crowd),
        browse(other, iter(lambda: "/leagues/club/games/", None), until, others),
    )
    organiser.close()
    return idle, await scoring, waits, others


def test_a_move_while_a_crowd_opens_dashboards(tmp_path, report):
    versions, token, cookies = side_by_side(tmp_path, GAMES, PLAYER=PEOPLE + 1)
    first = json.decode(min((tmp_path / "old" / "games").iterdir()).read_bytes())
    first_day = date.fromisoformat(first["played_at"][:10])
    for name, installation in versions.items():
        random.seed(SEED)
        with serving(installation) as (port, _), ProcessPoolExecutor(1, get_context("spawn")) as pool:
            idle, busy, waits, others = asyncio.run(evening(port, token, cookies["PLAYER"], first_day, pool))
        usual, pages = percentile(idle, 0.5), [seconds for _, seconds in waits if seconds]
        report(
            f"{name}, seed {SEED}: an idle move {usual * 1000:.1f} ms (95% within {percentile(idle, 0.95) / usual:.1f}×"
            f", slowest {max(idle) / usual:.1f}×); of {len(busy)} moves in the crowd, 95% within "
            f"{percentile(busy, 0.95) / usual:.1f}× (target 3) and the slowest {max(busy) / usual:.1f}× (target 10); "
            f"{len(pages)} dashboards, the slowest in {max(pages):.1f} s; the list of games in "
            f"{percentile([seconds for _, seconds in others if seconds], 0.5):.2f} s; "
            f"{sum(status != 200 for status, _ in waits + others)} requests refused"
        )
