"""A night of 60 tables and 300 spectators in a private league, each with an account and a connection of their own.

Every table has a running clock and an open entry page, and records a move every 2 to 6 seconds. Of the spectators, 240
watch a game and 60 the scoreboard, two of them on a wall. Each follows as its version's pages do. This version also
carries what 0.1.0 lacks: the entry pages' heartbeats, and a match night of 120 players on every scoreboard, on Tonight,
and on 60 phones' My night.

A move is seen when the whole answer that holds it has arrived, timed from before it was sent. The devices run on the
server's machine and compete with it. A browser's drawing and a real network are not included.
"""

import asyncio
import os
import random
import time
from collections import defaultdict

from msgspec import json, structs

from games.engine.bots.simulate import simulate
from games.engine.rules.record import write_record
from tests.benchmarks.releases import SEED, python, serving, side_by_side
from tests.support.streams import Device
from tests.support.timing import percentile

SECONDS = int(os.environ.get("BENCH_SECONDS", 25))
TABLES, AT_GAMES, AT_BOARD, WALLS = 60, 240, 60, 2
ALREADY_PLAYED, SETTLING, GRACE = 40, 15, 3
LEAGUE, API, CSRF = "/leagues/club/", "/api/v1/leagues/club/", "a" * 32

_PASSES = """
import json, django
django.setup()
from django.test import Client
from games.leagues.models import League
from games.people import passes
from games.store.service.callers import COMMAND_LINE
league, found = League.objects.get(), {}
for player in league.players.filter(name__startswith="Child")[:60]:
    client = Client(SERVER_NAME="localhost")
    client.get(passes.cards(league, COMMAND_LINE, player.pk)[0].path)
    found[str(player.pk)] = "sessionid=" + client.cookies["sessionid"].value
print(json.dumps(found))
"""


class Hall:
    def __init__(self, port, token, pushes):
        self.port, self.token, self.pushes, self.devices = port, token, pushes, []
        self.sent = defaultdict(dict)  # by game: when each move was sent
        self.took, self.requests = [], 0

    def device(self, cookie=None):
        self.devices.append(Device(self.port, {"Cookie": f"{cookie}; csrftoken={CSRF}"} if cookie else self.token))
        return self.devices[-1]

    async def call(self, device, method, path, body, **headers):
        self.requests += 1
        body = body if isinstance(body, bytes) else json.encode(body)
        status, _, answer = await device.ask(method, path, {"X-CSRFToken": CSRF, **headers}, body)
        assert status < 300, (path, answer)
        return json.decode(answer)

    async def follow(self, cookie, every, heard=lambda path, answer: None):
        """`every` has the seconds between 0.1.0's polls, by path."""
        await asyncio.sleep(random.uniform(0, SETTLING / 3))
        if not self.pushes:
            return await asyncio.gather(*(self.poll(cookie, *each, heard) for each in every.items() if each[1]))
        async for path, answer in self.device(cookie).follow(*every):
            heard(path, answer)
        raise AssertionError(f"The stream of {[*every]} ended.")

    async def poll(self, cookie, path, every, heard):
        device, headers = self.device(cookie), {}
        while True:
            self.requests += 1
            status, answered, body = await device.ask("GET", path, headers)
            assert status in (200, 304), status
            if status == 200:
                headers = {"If-None-Match": answered["etag"]}
                heard(path, json.decode(body))
            await asyncio.sleep(every)

    async def start(self, organiser, number):
        record = simulate(SEED + number, players=2, tube_size=40)
        begun = write_record(structs.replace(record, moves=record.moves[:ALREADY_PLAYED]))
        game = await self.call(organiser, "POST", f"{API}games/", begun)
        await self.call(organiser, "POST", f"/api/v1/games/{game['id']}/clock/", {"minutes": 30})
        await self.call(organiser, "PATCH", f"/api/v1/games/{game['id']}/clock/", {"running": True})
        return game["id"], game["version"], record.moves[ALREADY_PLAYED:]

    async def score(self, cookie, game, version, moves, until):
        phone, path = self.device(cookie), f"/api/v1/games/{game}/moves/"
        await asyncio.sleep(random.uniform(0, 4))
        for index, move in enumerate(moves):
            if (began := time.monotonic()) > until:
                return
            self.sent[game][ALREADY_PLAYED + index + 1] = began
            body = {"version": version + index, "move": move}
            await self.call(phone, "POST", path, body, **{"Idempotency-Key": index})
            self.took.append(time.monotonic() - began)
            await asyncio.sleep(min(random.uniform(2, 6), until + 0.01 - time.monotonic()))

    async def beat(self, cookie, game):
        phone = self.device(cookie)
        await asyncio.sleep(random.uniform(0, 10))
        while True:
            await self.call(phone, "POST", f"/games/{game}/score/contact", {"device": "phone", "scored": True})
            await asyncio.sleep(10)

    async def watch_game(self, cookie, game, seen):
        def heard(path, answer):
            for move in range(ALREADY_PLAYED, answer["moves"] + 1):
                seen.setdefault((game, move), time.monotonic())

        await self.follow(cookie, {f"/games/{game}/live/state/": 0.6}, heard)

    async def watch_board(self, cookie, every, changes):
        """Notes when each game's counts changed. Many moves change none of them."""
        last = {}

        def heard(path, answer):
            for game in answer.get("games", []):
                if last.get(game["id"], game["seats"]) != game["seats"]:
                    changes.append((game["id"], time.monotonic()))
                last[game["id"]] = game["seats"]

        await self.follow(cookie, {f"{LEAGUE}scoreboard/state/": every, f"{LEAGUE}scoreboard/night/": None}, heard)

    async def open_night(self, organiser, installation):
        await self.call(organiser, "POST", f"{API}night/", {"minutes": 30})
        for number in range(2 * TABLES):
            await self.call(organiser, "POST", f"{API}night/players/", {"name": f"Child {number}"})
        await self.call(organiser, "POST", f"{API}night/pairings/", {})
        await self.call(organiser, "PATCH", f"{API}night/clock/", {"running": True})
        return python(installation, _PASSES)


async def night(hall, installation, cookies, spent):
    organiser, watchers = hall.device(), cookies["PLAYER"]
    phones = await hall.open_night(organiser, installation) if hall.pushes else {}
    games = [await hall.start(organiser, number) for number in range(TABLES)]
    tables = list(zip(cookies["SCOREKEEPER"], games, strict=True))
    watched = [(games[number % TABLES][0], {}) for number in range(AT_GAMES)]
    changes = []
    pages = [
        *(hall.watch_game(cookie, *each) for cookie, each in zip(watchers, watched, strict=False)),
        *(hall.watch_board(cookie, 0.6 if n < WALLS else 2, changes) for n, cookie in enumerate(watchers[AT_GAMES:])),
        *(hall.follow(c, {f"/games/{g}/version/": 0.6, f"/api/v1/games/{g}/clock/": 2}) for c, (g, *_) in tables),
    ]
    if hall.pushes:
        pages += [hall.beat(cookie, game) for cookie, (game, *_) in tables]
        pages += [hall.follow(cookie, {f"{LEAGUE}me/{player}/version/": None}) for player, cookie in phones.items()]
        pages.append(hall.follow(cookies["ORGANISER"][0], {f"{LEAGUE}tonight/version/": None}))
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(page) for page in pages]
        await asyncio.sleep(SETTLING)
        began, before, hall.requests = time.monotonic(), spent(), 0
        await asyncio.gather(*(hall.score(cookie, *game, began + SECONDS) for cookie, game in tables))
        seconds = time.monotonic() - began
        cores, rate = (spent() - before) / seconds, hall.requests / seconds
        await asyncio.sleep(GRACE)
        for task in tasks:
            task.cancel()
    for device in hall.devices:
        device.close()
    at_games = [seen.get((g, move), float("inf")) - at for g, seen in watched for move, at in hall.sent[g].items()]
    # A change on the scoreboard is put down to that game's latest move.
    at_board = [at - max(sent for sent in hall.sent[game].values() if sent < at) for game, at in changes]
    return cores, rate, at_games, at_board


def test_a_night_of_60_tables_and_300_spectators(tmp_path, report):
    versions, token, cookies = side_by_side(tmp_path, 20, PLAYER=AT_GAMES + AT_BOARD, SCOREKEEPER=TABLES, ORGANISER=1)
    used = []
    for name, installation in versions.items():
        random.seed(SEED)
        with serving(installation) as (port, spent):
            hall = Hall(port, token, pushes=name == "now")
            cores, rate, at_games, at_board = asyncio.run(night(hall, installation, cookies, spent))
        used.append(cores)
        seen = [
            f"{where} {sum(each <= 0.3 for each in delays) / len(delays):.1%} (95% in {percentile(delays, 0.95):.2f} s)"
            for where, delays in (("at a game", at_games), ("on the scoreboard", at_board))
        ]
        report(
            f"{name}, seed {SEED}: {cores:.2f} cores, {rate:.0f} requests a second; seen within 0.3 s (target 95%) "
            f"{', '.join(seen)}; {len(hall.took)} moves, the median in {percentile(hall.took, 0.5) * 1000:.0f} ms"
        )
    report(f"CPU against 0.1.0: {used[1] / used[0]:.2f}× (target 0.5)")
