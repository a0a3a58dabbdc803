"""The engine's one way in from a browser's worker: JSON in and JSON out. The page stores, sends and draws."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count, takewhile
from typing import Any

from msgspec import Raw, Struct, json

from games.engine.display.picker import Offer
from games.engine.log.entries import Entry
from games.engine.messages import AnyAsk, AnyWrite, Look, PracticeAsk, Record, Screen
from games.engine.practice.session import PracticeSession
from games.engine.rejections import Rejected
from games.engine.rules.record import Malformed, decode, write_record
from games.engine.sync.exchange import Facts, Pull, Push
from games.engine.sync.merging import Choice, Conflict
from games.engine.sync.replica import Replica


class Call(Struct, tag_field="call", tag=str.lower, kw_only=True):
    now: datetime


class Open(Call):
    """`kept` is every `Kept` that the page was given, oldest first, and `writes` its queue."""

    kept: list[str]
    writes: list[AnyWrite]


class Answer(Call):
    ask: Raw


class Practise(Call):
    seed: int
    opponents: int
    tube_size: int
    ask: Raw
    level: int = 1


class Search(Call):
    text: str


class Send(Call):
    pass


class Receive(Call):
    pull: str
    clock_changed: bool = False


class Choose(Call):
    choice: Choice


class Export(Call):
    pass


class Kept(Struct, omit_defaults=True):
    """A part of what the server has said, for opening the game with no connection."""

    server_ahead: timedelta
    entries: list[Entry] = []
    facts: Facts | None = None


class Update(Struct):
    """What the page must store before it shows anything: `kept`, and then the changes to its queue.

    `kept` is by the number of its first entry, and 0 for the facts. Part 1 replaces all the parts of the log.
    """

    kept: dict[int, str]
    drop: int
    add: list[AnyWrite]
    version: int
    unsent: int
    conflict: Conflict | None
    blocked: str


class Reply(Struct, omit_defaults=True):
    """`screen` comes when the game has changed under the page, and `elsewhere` if that is others' doing alone."""

    answer: Any = None
    refusal: dict[str, int | str] | None = None
    update: Update | None = None
    screen: Screen | None = None
    elsewhere: bool = False


_decode_call = json.Decoder(Open | Answer | Practise | Search | Send | Receive | Choose | Export).decode


class Phone:
    def __init__(self) -> None:
        self.replica: Replica | None = None
        self._practice: tuple[str, PracticeSession] | None = None
        self._stored_writes: list[AnyWrite] = []
        self._stored_entries = 0

    def handle(self, text: str) -> str:
        try:
            reply = self._reply(_decode_call(text))
        except Rejected as rejection:
            reply = Reply(refusal=rejection.as_dict())
        except Malformed as error:
            reply = Reply(refusal={"code": "malformed", "message": f"The request cannot be read: {error}"})
        return json.encode(reply).decode()

    def _reply(self, call: Call) -> Reply:
        match call, self.replica:
            case Open(), _:
                return self._open(call)
            case Practise(), _:
                return Reply(self._practise(call))
            case Send(), replica:
                push = replica.push(call.now) if replica else Push(0, None, call.now, [], "")
                return Reply(json.encode(push).decode())
            case Receive(), _:
                return self._receive(call)
            case Answer(), Replica() as replica:
                ask = _ask(call.ask)
                return Reply(
                    replica.answer(ask, call.now), update=self._update() if isinstance(ask, AnyWrite) else None
                )
            case Search(), Replica() as replica:
                found: list[Offer] = replica.facts.kaps.search(call.text)
                return Reply(found)
            case Choose(), Replica() as replica:
                replica.choose(call.choice)
                self._stored_entries = 0
                return self._changed(call.now, self._parts())
            case Export(), Replica() as replica:
                return Reply(write_record(replica.record()).decode())
        raise Rejected("not_open", "This phone does not have the game yet.")

    def _open(self, call: Open) -> Reply:
        """With too little kept, the game opens once the server has sent its log."""
        self.replica, self._stored_writes = None, call.writes
        parts = [json.decode(part, type=Kept) for part in call.kept]
        entries = {entry.number: entry for part in parts for entry in part.entries}
        log = [entries[number] for number in takewhile(entries.__contains__, count(1))]
        facts = next((part.facts for part in parts if part.facts), None)
        if not (facts and log and len(log) >= (call.writes[0].version if call.writes else 0)):
            return Reply()
        self._start(log, facts, parts[-1].server_ahead)
        return self._changed(call.now, {})

    def _start(self, log: Sequence[Entry], facts: Facts, server_ahead: timedelta) -> Replica:
        self.replica = Replica(log, facts, self._stored_writes, server_ahead)
        self._stored_writes, self._stored_entries = list(self.replica.queue.writes), self.replica.queue.confirmed
        return self.replica

    def _receive(self, call: Receive) -> Reply:
        pull, replica = json.decode(call.pull, type=Pull), self.replica
        if pull.entries and pull.entries[0].number == 1 and not replica:
            assert pull.facts
            self._start(pull.entries, pull.facts, pull.now - call.now)
            self._stored_entries = 0
            return self._changed(call.now, self._parts(pull.facts))
        assert replica
        queue, version, waiting = replica.queue, replica.queue.version, bool(replica.queue.writes)
        replica.pull(pull, call.now, call.clock_changed)
        if pull.entries and pull.entries[0].number == 1:
            self._stored_entries = 0
        kept = self._parts(pull.facts and replica.queue.facts)
        if replica.queue is queue and queue.version == version and not pull.facts:
            return Reply(update=self._update(kept))
        elsewhere = not waiting and replica.queue.confirmed > version
        return self._changed(call.now, kept, version if elsewhere else None)

    def _changed(self, now: datetime, kept: dict[int, str], since: int | None = None) -> Reply:
        assert self.replica
        screen = self.replica.answer(Look(version=since or self.replica.queue.version), now)
        assert isinstance(screen, Screen)
        return Reply(update=self._update(kept), screen=screen, elsewhere=since is not None)

    def _parts(self, facts: Facts | None = None) -> dict[int, str]:
        assert self.replica
        queue, first = self.replica.queue, self._stored_entries
        parts = {0: Kept(queue.server_ahead, facts=facts)} if facts else {}
        if entries := queue.storage.log[first : queue.confirmed]:
            parts[first + 1] = Kept(queue.server_ahead, entries)
        self._stored_entries = queue.confirmed
        return {number: json.encode(part).decode() for number, part in parts.items()}

    def _update(self, kept: dict[int, str] | None = None) -> Update:
        """A queue loses writes at its start and gains them at its end, or is replaced whole."""
        assert self.replica
        replica, queue, stored = self.replica, self.replica.queue, self._stored_writes
        first = queue.writes[0] if queue.writes else None
        drop = next((place for place, write in enumerate(stored) if write is first), len(stored))
        add, self._stored_writes = queue.writes[len(stored) - drop :], list(queue.writes)
        return Update(kept or {}, drop, add, queue.version, queue.unsent_moves, replica.conflict, replica.blocked)

    def _practise(self, call: Practise) -> object:
        """The session is kept from ask to ask, and made again from the memo only after a reload."""
        ask: PracticeAsk = decode(bytes(call.ask), PracticeAsk)  # type: ignore[arg-type]
        if not self._practice or self._practice[0] != ask.memo:
            self._practice = ask.memo, PracticeSession(call.seed, call.opponents, call.tube_size, ask.memo, call.level)
        session = self._practice[1]
        if isinstance(answer := session.respond(ask), Screen):
            self._practice = answer.memo, session
        return answer


def warm_up() -> None:
    """Plays a move at a table of its own, as the first move in a new worker takes some 40 times as long."""
    session = PracticeSession(seed=0, opponents=1, tube_size=20)
    screen = session.answer(Look(version=0))
    assert isinstance(screen, Screen) and screen.prompt and screen.prompt.slam
    miss = Record(version=screen.version, key="warm-up", moves=screen.prompt.slam.miss.moves)
    json.encode(session.answer(_ask(Raw(json.encode(miss)))))


def _ask(text: Raw) -> AnyAsk:
    return decode(bytes(text), AnyAsk)  # type: ignore[arg-type]
