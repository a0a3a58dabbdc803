"""What an `EntrySession` needs from the place where a game is kept, and a storage that keeps one in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Protocol

from games.engine.log.entries import Actor, Aside, Correction, Entry, Step, step_id
from games.engine.log.history import CHECKPOINT_EVERY, MAX_ENTRIES
from games.engine.log.line import folded, line_of, new_table
from games.engine.rejections import Illegal, NotAllowed, Rejected, Stale
from games.engine.rules.decide import play
from games.engine.rules.moves import Move
from games.engine.rules.record import MAX_MOVES
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import SEAT_IDS, Table

GRACE = timedelta(minutes=5)


class Holds(NamedTuple):
    """What limits an undo from outside the log."""

    protected: int = 0  # the first moves, which are disputed or signed off
    may_rule: bool = False
    own_game: bool = False  # the scorekeeper is one of the players, and has no role
    time_is_up: bool = False  # the game's clock has run out


def why_held(after: int, protected: int, since_end: timedelta | None, may_rule: Callable[[], bool]) -> Rejected | None:
    if after < protected:
        return NotAllowed("ruling_needed", "That move is disputed or signed off, so only a ruling can change it.")
    if since_end and since_end > GRACE and not may_rule():
        return NotAllowed("referee_needed", "Five minutes after the end, only a referee who did not play can undo.")
    return None


class GameState(NamedTuple):
    version: int
    moves: int
    undone: int  # how many undos a redo could bring back
    ruled_through: int  # how many moves the latest ruling left standing
    void: bool
    result_only: bool
    archived: bool = False
    protected: int = 0
    own_game: bool = False


@dataclass
class MovePlan:
    """Keep the first `after` moves, then decide `moves`. A move with an id keeps it; one without is new."""

    after: int
    moves: Sequence[tuple[str | None, Move]] = ()
    correction: Correction | None = None
    aside: Aside | None = None

    def steps(self, table: Table, entry: int, names: Callable[[], list[str]]) -> Iterator[Step]:
        """Plays the moves on `table`, as entry number `entry`. `names` is called only to word a refusal."""
        if self.after + len(self.moves) > MAX_MOVES or entry > MAX_ENTRIES:
            raise Rejected("game_too_long", f"A game holds {MAX_MOVES:,} moves and {MAX_ENTRIES:,} entries at most.")
        new = 0
        for number, (known_id, move) in enumerate(self.moves, self.after + 1):
            try:
                yield Step(known_id or step_id(entry, new), play(table, move))
            except Refusal as refusal:
                raise Illegal(refusal, names() + list(table.ids), number) from None
            new += known_id is None


class Outcome(NamedTuple):
    """`table` is only to be read, and only until this thread next writes."""

    version: int
    table: Table
    repeated: bool = False


class Storage(Protocol):
    """One game, as one scorekeeper may change it."""

    @property
    def actor(self) -> Actor | None: ...

    def state(self) -> GameState: ...

    def names(self) -> list[str]:
        """The players', in seat order."""

    def table(self) -> Table:
        """The latest table, which must not be changed."""

    def stretch(self, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
        """A copy of the table after `start` moves, and the steps from there up to move `stop`."""

    def entries(self, first: int, last: int) -> list[Entry]: ...

    def why_undo_refused(self, after: int) -> Rejected | None:
        """A reason that the log does not show, such as a dispute."""

    def time_is_up(self) -> bool: ...

    def require_referee(self) -> None: ...

    def append(
        self, version: int, key: str | None, asked: object, plan: Callable[[], MovePlan], past_clock: bool = False
    ) -> Outcome:
        """Adds the planned entry if the game is still at `version` or, with `past_clock`, only the clock has written
        since. A storage behind a network knows a retry by `key` and `asked`, and gives it the first outcome."""


class MemoryStorage:
    """Starts from a game's entries and appends to them. Hashes and retries are left to the server.

    `holds` are the server's, where there is one. `now` is the server's time, where this machine's is not.
    """

    holds: Holds | None = None
    now: datetime | None = None

    def __init__(self, log: Sequence[Entry], names: list[str], actor: Actor, ids: Sequence[str] = SEAT_IDS) -> None:
        self.actor, self.players, self._ids = actor, names, ids
        self.log: list[Entry] = []
        self.line = line_of(log[:1])
        self._undone = self._ruled_through = 0
        self._checkpoints: list[Table] = []
        self._ended_at: datetime | None = None
        self.extend(log)

    def extend(self, entries: Sequence[Entry]) -> None:
        """With entries that were decided elsewhere."""
        for entry in entries:
            self._add(entry)
        self._table = self._table_at(len(self.line.steps))

    def state(self) -> GameState:
        line, holds = self.line, self.holds or Holds()
        state = len(self.log), len(line.steps), self._undone, self._ruled_through, line.void
        return GameState(*state, line.setup.tube_size is None, False, holds.protected, holds.own_game)

    def names(self) -> list[str]:
        return self.players

    def table(self) -> Table:
        return self._table

    def stretch(self, start: int, stop: int, version: int | None = None) -> tuple[Table, list[Step]]:
        later = self.log[version:] if version else []
        line = line_of(self.log[:version]) if later else self.line
        if any(entry.setup or entry.after < start for entry in later):
            return line.table(start, self._ids), line.steps[start:stop]
        return self._table_at(start), line.steps[start:stop]

    def entries(self, first: int, last: int) -> list[Entry]:
        return self.log[first - 1 : last]

    def why_undo_refused(self, after: int) -> Rejected | None:
        if not (holds := self.holds):
            return None
        since_end = (self.now or datetime.now(UTC)) - self._ended_at if self._ended_at else None
        return why_held(after, holds.protected, since_end, lambda: holds.may_rule)

    def time_is_up(self) -> bool:
        return bool(self.holds and self.holds.time_is_up)

    def require_referee(self) -> None:
        raise NotAllowed("referee_needed", "Only a referee can make a ruling.")

    def append(
        self, version: int, key: str | None, asked: object, plan: Callable[[], MovePlan], past_clock: bool = False
    ) -> Outcome:
        latest = self.log[-1]
        missed_only_the_clock = version == latest.number - 1 and latest.actor.kind == "clock"
        if version != latest.number and not (past_clock and missed_only_the_clock):
            raise Stale(latest.number)
        planned, number, now = plan(), latest.number + 1, self.now or datetime.now(UTC)
        table = self._table.copy() if planned.after == len(self.line.steps) else self._table_at(planned.after)
        change = planned.after, list(planned.steps(table, number, self.names)), None, None, None, planned.correction
        self._add(
            Entry(*change, planned.aside, game=latest.game, number=number, at=now, actor=self.actor, previous=None)
        )
        self._table = table
        return Outcome(number, table)

    def _add(self, entry: Entry) -> None:
        self.log.append(entry)
        self.line.extend(entry)
        if entry.setup:
            self._checkpoints = [new_table(entry.setup, self._ids)]
        del self._checkpoints[entry.after // CHECKPOINT_EVERY + 1 :]
        self._undone = entry.undone_after(self._undone)
        self._ended_at = (self._ended_at or entry.at) if self.line.finished else None
        if entry.correction and entry.correction.is_ruling:
            self._ruled_through = len(self.line.steps)

    def _table_at(self, moves: int) -> Table:
        """From the nearest checkpoint, so that a late move costs what an early one does."""
        steps, checkpoints, nearest = self.line.steps, self._checkpoints, moves // CHECKPOINT_EVERY
        while len(checkpoints) <= nearest:
            stop = len(checkpoints) * CHECKPOINT_EVERY
            checkpoints.append(folded(checkpoints[-1].copy(), steps[stop - CHECKPOINT_EVERY : stop]))
        return folded(checkpoints[nearest].copy(), steps[nearest * CHECKPOINT_EVERY : moves])
