"""The server's log, and after it the writes that the server does not have yet."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import uuid4

from msgspec.structs import replace

from games.engine.log.entries import Actor, Entry
from games.engine.messages import MOST_MOVES, AnyWrite, Record, Screen, TimeUp, Undo
from games.engine.rejections import Rejected
from games.engine.rules.readback import move_of
from games.engine.session import TIME_STANDS, EntrySession
from games.engine.storage import MemoryStorage
from games.engine.sync import late
from games.engine.sync.exchange import Facts


def new_key() -> str:
    return uuid4().hex


class Queue:
    """Each write has made one entry of `storage`, so the first `confirmed` entries are the server's.

    `server_ahead` is how far the server's clock is ahead of the phone's, by which writes are dated.
    """

    def __init__(self, log: Sequence[Entry], facts: Facts, server_ahead: timedelta) -> None:
        self.storage = MemoryStorage(log, facts.names, facts.actor, facts.ids)
        self.writes: list[AnyWrite] = []
        self.server_ahead = server_ahead
        self.lifted: Entry | None = None  # the clock's call, while a player's moves are being put before it
        self.learn(facts)

    def learn(self, facts: Facts) -> None:
        self.facts, self.storage.players, self.storage.holds = facts, facts.names, facts.holds
        self.session = EntrySession(self.storage, facts.kaps)

    @property
    def version(self) -> int:
        return len(self.storage.log)

    @property
    def confirmed(self) -> int:
        return self.version - len(self.writes)

    @property
    def unsent_moves(self) -> int:
        """An undo counts as one."""
        return sum(1 if entry.correction else len(entry.steps) or 1 for entry in self.storage.log[self.confirmed :])

    def enter(self, write: AnyWrite) -> Screen:
        """A new write is queued with what it came to, so that no later release can read it otherwise."""
        self._attribute(write)
        screen, entry = self.session.answer(write), self.storage.log[-1]
        assert isinstance(screen, Screen)
        if isinstance(write, Record):
            moves = [move_of(step.events, self.facts.ids) for step in entry.steps]
            write = replace(write, moves=moves) if len(moves) <= MOST_MOVES else replace(write, automatic=True)
        elif isinstance(write, Undo):
            write = replace(write, to=entry.after)
        self._keep(write)
        return screen

    def restore(self, writes: Sequence[AnyWrite]) -> None:
        """Writes that were allowed when they were entered. A hold that came later is for the server to bring up."""
        self.storage.holds = None
        for write in writes:
            self._decide(write)
        self.storage.holds = self.facts.holds

    def add(self, write: AnyWrite) -> None:
        """At this queue's version and under a new key, as it is no retry of the write that it is made from."""
        write = replace(write, version=self.version, key=new_key())
        if self.lifted:
            late.require_in_time(self.lifted, write, write.at and write.at + self.server_ahead)
        try:
            self._decide(write)
        except Rejected as refusal:
            if not (refusal.code == TIME_STANDS and isinstance(write, Undo) and (call := self.session.clocks_call())):
                raise
            self.restore([write])
            self.lifted = call
        if late.is_settled(self.storage.table()):
            self.lifted = None

    def confirm(self, entries: Sequence[Entry]) -> None:
        """`entries` come next in the server's log, and do what those in their places here do."""
        first, written = self.confirmed, entries[: len(self.writes)]
        self.storage.log[first : first + len(written)] = written
        self.writes = self.writes[len(written) :]
        if others := entries[len(written) :]:
            self.storage.extend(others)

    def set_time(self, now: datetime | None) -> None:
        self.storage.now = now and now + self.server_ahead

    def _decide(self, write: AnyWrite) -> None:
        self._attribute(write)
        self.session.write(write)
        self._keep(write)

    def _attribute(self, write: AnyWrite) -> None:
        self.storage.actor = Actor("clock") if isinstance(write, TimeUp) else self.facts.actor
        self.set_time(write.at)

    def _keep(self, write: AnyWrite) -> None:
        self.storage.actor = self.facts.actor
        self.writes.append(replace(write, version=self.version - 1))
