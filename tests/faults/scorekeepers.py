"""Sixteen clients that record games over HTTP and, like the entry page, send a request again until it is answered."""

import http.client
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from threading import Event

import msgspec

from games.engine.bots.simulate import simulate

CLIENTS = 16
TABLES = 12  # so four games at a time have two scorekeepers racing
MOST_GAMES = 2000
PATIENCE = 180


@cache
def _record(number):
    return msgspec.to_builtins(simulate(f"faults {number}", players=2 + number % 3, tube_size=14))


def _signed(move, client):
    """Racing clients name Kaps differently, so that the log shows whose move it took."""
    if move["move"] != "slam":
        return move
    return move | {"flipped": [kap | {"name": f"by {client}"} for kap in move["flipped"]]}


@dataclass
class Scorekeepers:
    ports: list[int]
    token: str
    league: str
    acknowledged: list = field(default_factory=list)  # game, version, move
    seconds: list = field(default_factory=list)
    failures: Counter = field(default_factory=Counter)  # by code
    stopping: Event = field(default_factory=Event)

    def __enter__(self):
        self.pool = ThreadPoolExecutor(CLIENTS)
        self.clients = [self.pool.submit(self._keep_score, client) for client in range(CLIENTS)]
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.pool.shutdown()
        self.check()

    def check(self):
        for client in self.clients:
            if client.done():
                client.result()

    def ask(self, method, path, body=None, key="", client=0):
        deadline, attempt = time.monotonic() + PATIENCE, client
        headers = {"Authorization": f"Token {self.token}", "Idempotency-Key": key, "Content-Type": "application/json"}
        while time.monotonic() < deadline:
            attempt += 1
            connection = http.client.HTTPConnection("127.0.0.1", self.ports[attempt % len(self.ports)], timeout=30)
            try:
                connection.request(method, f"/api/v1/{path}", body and json.dumps(body), headers)
                response = connection.getresponse()
                text = response.read()
                assert response.status != 500, text
                if response.status not in (429, 503):
                    return response.status, json.loads(text)
                self.failures[json.loads(text)["code"]] += 1
            except (OSError, http.client.HTTPException):
                self.failures["no answer"] += 1
            finally:
                connection.close()
            time.sleep(0.1)
        raise TimeoutError(f"{path} got no answer")

    def _keep_score(self, client):
        for number in range(client % TABLES, MOST_GAMES, TABLES):
            if self.stopping.is_set():
                return
            record = _record(number)
            status, made = self.ask("POST", f"leagues/{self.league}/games/", record | {"moves": []}, f"game-{number}")
            assert status == 201, made
            self._play(client, made["id"], made["version"], record["moves"])

    def _play(self, client, game, version, moves):
        while version <= len(moves) and not self.stopping.is_set():
            move, start = _signed(moves[version - 1], client), time.perf_counter()
            body = {"version": version, "move": move}
            status, answer = self.ask("POST", f"games/{game}/moves/", body, f"{client}-{version}", client)
            assert status in (201, 409), answer
            version = answer["version"]
            if status == 201:
                self.acknowledged.append((game, version, move))
                self.seconds.append(time.perf_counter() - start)
