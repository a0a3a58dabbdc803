"""The shape of a log entry, and its hash."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct, json

from games.engine.rules.events import Event, TimeCalled
from games.engine.rules.moves import Move
from games.engine.rules.options import Options

LOG_FORMAT = 1
LONGEST_WAIT = 10**9  # seconds

ZonedTime = Annotated[datetime, Meta(tz=True)]

RulingKind = Literal[
    "stand",
    "amend",
    "set_up",
    "go_back",
    "set_table",
    "penalty",
    "forfeit",
    "award_score",
    "void",
    "overturn",
    "agreed",
]


class Actor(Struct, frozen=True, omit_defaults=True, gc=False):
    """The id of a pass is its player's, so that the log says whose it was wherever it is read."""

    kind: Literal["account", "token", "link", "pass", "import", "clock"]
    id: UUID | None = None


class Seated(Struct, frozen=True, omit_defaults=True):
    """`name` is a seal's digest. So is `id`, present where a record called the player other than p1 to p4."""

    player: UUID
    name: str
    id: str | None = None


def covers_names(origin: str | None) -> bool:
    """A record's origin, and that of a sheet's game with no number. A guess at the names could be checked by it."""
    return bool(re.match("record:|result:n?t?c?:", origin or ""))


class Setup(Struct, frozen=True, omit_defaults=True):
    format: int
    rules: int
    played_at: datetime
    players: list[Seated]
    tube_size: int | None  # None for a game of which only the result is known
    options: dict[str, bool | int | str]  # all that there were; one added since takes its default
    simulated: bool = False
    origin: str | None = None  # a digest of what was imported, so that it is not imported twice
    # For a time that was written with no zone: the seconds by which the league's clocks were then ahead of UTC.
    local_offset: Annotated[int, Meta(ge=-86400, le=86400)] | None = None
    sealed_origin: str | None = None  # in place of an origin that `covers_names`

    @property
    def rule_options(self) -> Options:
        return Options(**self.options)  # type: ignore[arg-type]


class Step(Struct, frozen=True, gc=False):
    """One move. Its id is `entry` or `entry.n` of where it first appeared, and outlives corrections."""

    id: str
    events: list[Event]

    @property
    def calls_time(self) -> bool:
        return isinstance(self.events[0], TimeCalled)


class Placed(Struct, frozen=True):
    """One player's line of a result."""

    rank: int
    circle: int | None


class Agreement(Struct, frozen=True):
    """A seat's player said yes to a correction, signed in or by pass."""

    player: UUID
    by: Actor


class Correction(Struct, frozen=True, omit_defaults=True):
    kind: Literal["undo", "redo", "correct"] | RulingKind
    reason: str | None = None  # a seal's digest
    dispute: UUID | None = None
    overturns: int | None = None  # an entry's number
    agreed: list[Agreement] | None = None  # of kind `agreed`: a ruling by all the players, in place of a referee

    @property
    def is_ruling(self) -> bool:
        return self.kind not in ("undo", "redo", "correct")


class Aside(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A phone's line of moves that was not chosen. It parts from the game after `after` moves, and decides nothing.

    Its moves call the players p1 to p4.
    """

    after: Annotated[int, Meta(ge=0)]
    moves: list[Move]
    for_referee: bool = False


class Change(Struct, omit_defaults=True, gc=False):
    """What an entry does: keep the first `after` moves, then add `steps`. That covers play, undo and rulings alike."""

    after: int
    steps: list[Step] = []
    setup: Setup | None = None  # starts the game afresh, so `after` is 0
    result: list[Placed] | None = None
    void: bool | None = None
    correction: Correction | None = None
    aside: Aside | None = None

    def undone_after(self, undone: int) -> int:
        """How many undos a redo could bring back after this change, if it was `undone` before."""
        if not self.correction or self.correction.kind not in ("undo", "redo"):
            return 0
        return undone + (1 if self.correction.kind == "undo" else -1)


class Entry(Change, kw_only=True, omit_defaults=True, gc=False):
    game: UUID
    number: int
    at: datetime
    actor: Actor
    previous: str | None
    phone_at: ZonedTime | None = None  # by the phone's own clock, which may be wrong and so decides nothing
    waited: Annotated[float, Meta(ge=0, le=LONGEST_WAIT)] | None = None  # seconds, if it was entered offline

    @property
    def entered_at(self) -> datetime:
        """When it was entered at the table, by the server's clock."""
        return self.at - timedelta(seconds=self.waited) if self.waited else self.at


def step_id(entry: int, index: int = 0) -> str:
    return f"{entry}.{index}" if index else str(entry)


def first_entry_of(step: Step) -> int:
    return int(step.id.partition(".")[0])


def hash_of(body: bytes) -> str:
    return sha256(body).hexdigest()


def seal_digest(salt: str, text: str) -> str:
    return sha256(f"{salt}:{text}".encode()).hexdigest()


encode_entry = json.Encoder().encode
decode_entry = json.Decoder(Entry).decode
_decode_entries = json.Decoder(Entry).decode_lines


def decode_entries(bodies: Iterable[bytes]) -> list[Entry]:
    return _decode_entries(b"\n".join(bodies))
