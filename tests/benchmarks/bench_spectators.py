"""Spectators ask as the live page does, each on a connection of their own, while a simulated game is recorded.

A move counts as seen when the whole answer that holds it has arrived, timed from before the scorekeeper sent it. The
spectators run on the server's machine and compete with it. A browser's drawing and a real network are not included.
"""

import asyncio
import os
import random
import re
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from msgspec import Struct, json, structs

from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.leagues.roles import Role
from tests.support.cast import new_token
from tests.support.club_server import serve_club
from tests.support.timing import percentile

SPECTATORS = int(os.environ.get("BENCH_SPECTATORS", 200))
MOVES = int(os.environ.get("BENCH_MOVES", 30))
ALREADY_PLAYED = 200
SECONDS_A_MOVE = (0.5, 1.5)
GRACE = 5


class Seen(Struct):
    moves: int


class Phone:
    def __init__(self, port):
        self.port, self.reader, self.writer = port, None, None

    async def ask(self, method, path, headers, body=b""):
        if not self.writer:
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        headers = headers | {"Host": "localhost", "Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.writer.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body)
        first, *rest = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().lower().split("\r\n")
        status, answered = int(first.split()[1]), dict(line.split(": ", 1) for line in rest)
        length = 0 if status == 304 else int(answered["content-length"])
        return status, answered, await self.reader.readexactly(length)


async def watch(phone, path, headers, every, seen):
    """Notes in `seen` when each move first arrived."""
    await asyncio.sleep(random.random() * every)
    while True:
        status, answered, body = await phone.ask("GET", path, headers)
        assert status in (200, 304), status
        if status == 200:
            headers = headers | {"If-None-Match": answered["etag"]}
            for move in range(ALREADY_PLAYED, json.decode(body, type=Seen).moves + 1):
                seen.setdefault(move, time.perf_counter())
        await asyncio.sleep(every)


async def score(phone, game, moves, token):
    """When each move was sent, and how long each took to record."""
    sent, took, path = {}, [], reverse("api-moves", args=[game.uuid])
    for index, move in enumerate(moves):
        await asyncio.sleep(random.uniform(*SECONDS_A_MOVE))
        headers = {"Authorization": f"Token {token}", "Idempotency-Key": index, "Content-Type": "application/json"}
        start = sent[ALREADY_PLAYED + index + 1] = time.perf_counter()
        status, _, body = await phone.ask(
            "POST", path, headers, json.encode({"version": game.version + index, "move": move})
        )
        assert status == 201, body
        took.append(time.perf_counter() - start)
    return sent, took


async def evening(port, game, moves, token, cookies):
    every = int(re.search(r"EVERY_MS = (\d+)", Path(finders.find("slamopolis/follow.js")).read_text())[1]) / 1000
    phones, sightings = [Phone(port) for _ in range(SPECTATORS + 1)], [{} for _ in cookies]
    path = reverse("live-state", args=[game.uuid])
    async with asyncio.timeout(60 + 3 * len(moves)), asyncio.TaskGroup() as group:
        watching = [
            group.create_task(watch(phone, path, headers, every, seen))
            for phone, headers, seen in zip(phones, cookies, sightings, strict=False)
        ]
        while not all(sightings):
            await asyncio.sleep(0.1)
        sent, took = await score(phones[-1], game, moves, token)
        await asyncio.sleep(GRACE)
        for task in watching:
            task.cancel()
    for phone in phones:
        phone.writer.close()
    return [seen.get(move, float("inf")) - at for seen in sightings for move, at in sent.items()], took


@pytest.mark.parametrize("audience", ["visitors", "signed-in members"])
def test_spectators(transactional_db, club, installation, report, audience):
    random.seed(1)
    record, public = simulate(1, players=4, tube_size=60), audience == "visitors"
    League.objects.update(public=public)
    game = club.store(structs.replace(record, moves=record.moves[:ALREADY_PLAYED]))
    cookies = [
        {} if public else {"Cookie": f"sessionid={club.client('player').cookies['sessionid'].value}"}
        for _ in range(SPECTATORS)
    ]
    port, token = urlsplit(serve_club(installation)).port, new_token(club.league, Role.SCOREKEEPER)
    delays, took = asyncio.run(evening(port, game, record.moves[ALREADY_PLAYED:][:MOVES], token, cookies))
    share = sum(delay <= 1 for delay in delays) / len(delays)
    report(
        f"{SPECTATORS} {audience}, {len(took)} moves: {share:.1%} seen within "
        f"1 s (target 95%); median {percentile(delays, 0.5):.2f} s, 95th percentile {percentile(delays, 0.95):.2f} s; "
        f"recording a move meanwhile took {percentile(took, 0.5) * 1000:.0f} ms (median)"
    )
