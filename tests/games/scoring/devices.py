"""A simulated phone: the real engine and the real server, with the page's storing and sending done here."""

import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from msgspec import to_builtins

from games.engine.phone import Phone
from games.engine.rules.record import read_record


class Device:
    def __init__(self, club, game, who="scorekeeper", clock_off_by=timedelta(), browser=None):
        self.client, self.url, self.off_by = browser or club.client(who), f"/games/{game.uuid}/score/sync", clock_off_by
        self.kept, self.writes, self.state, self.screen = {}, [], None, None
        self.reload()
        self.sync()

    def now(self, ago=0):
        return (datetime.now(UTC) + self.off_by - timedelta(seconds=ago)).isoformat()

    def call(self, call, **fields):
        reply = json.loads(self.phone.handle(json.dumps({"call": call, "now": self.now(), **fields})))
        if update := reply.get("update"):
            if "1" in update["kept"]:
                self.kept = {0: self.kept.get(0)}
            self.kept |= {int(number): text for number, text in update["kept"].items()}
            self.writes, self.state = self.writes[update["drop"] :] + update["add"], update
        self.screen = reply.get("screen", self.screen)
        return reply

    def reload(self):
        self.phone = Phone()
        self.call("open", kept=[text for _, text in sorted(self.kept.items())], writes=self.writes)

    def write(self, ask, ago=0, **fields):
        """Gives the refusal, if there is one."""
        write = {"ask": ask, "version": self.state["version"], "key": uuid4().hex, "at": self.now(ago)}
        reply = self.call("answer", ask=write | to_builtins(fields))
        self.screen = reply.get("answer", self.screen)
        return reply.get("refusal")

    def play(self, *moves, ago=0):
        for move in moves:
            assert not self.write("record", ago, moves=[move])

    def preview(self, move):
        return self.call("answer", ask={"ask": "preview", "version": 0, "move": move})["answer"]

    def send(self, most=None):
        """One request, with only its first `most` writes if it is cut short. Gives the answer, unread."""
        push = json.loads(self.call("send")["answer"])
        push["writes"] = push["writes"][:most]
        response = self.client.post(self.url, push, "application/json")
        assert response.status_code == 200, response.content
        return response.content.decode()

    def sync(self, clock_changed=False):
        for _ in range(6):
            self.call("receive", pull=self.send(), clock_changed=clock_changed)
            if not self.writes or self.conflict or self.state["blocked"]:
                return
        raise AssertionError("The phone and the server never come to rest.")

    def choose(self, choice):
        assert "refusal" not in self.call("choose", choice=choice)
        self.sync()

    @property
    def conflict(self):
        return self.state["conflict"]

    @property
    def moves(self):
        return read_record(self.call("export")["answer"].encode()).moves
