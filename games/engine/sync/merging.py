"""Brings a phone's queue onto a log that others have added to, or finds that someone has to choose.

Three lines of moves are compared: the `base` that both sides had, `ours` on the phone and `theirs` on the server.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from games.engine.display.narrator import narrate
from games.engine.log.entries import Aside, Change, Entry
from games.engine.log.line import Line, line_of
from games.engine.messages import MOST_MOVES, AnyWrite, Record, SetAside, TimeUp, Undo
from games.engine.rejections import Rejected
from games.engine.rules.moves import Move
from games.engine.rules.readback import move_of
from games.engine.rules.table import SEAT_IDS
from games.engine.sync import late
from games.engine.sync.exchange import Facts
from games.engine.sync.ordering import Played, in_their_order, played
from games.engine.sync.queue import Queue

Choice = Literal["ours", "theirs", "both", "referee"]

_CHANGE_FIELDS = len(Change.__struct_fields__)


class Conflict(Struct):
    """Both lines in words, from where they part after `after` moves. `why_not_ours` is set if that is no choice."""

    after: int
    ours: list[str]
    theirs: list[str]
    ruled: bool
    choices: list[Choice]
    why_not_ours: str = ""


def same_change(one: Entry, other: Entry) -> bool:
    """Whoever wrote them, and when."""
    return astuple(one)[:_CHANGE_FIELDS] == astuple(other)[:_CHANGE_FIELDS]


class Merge:
    """`log` is the server's whole log and `facts` its latest. The first `common` entries are the same on both sides."""

    def __init__(self, queue: Queue, log: list[Entry], common: int, facts: Facts, now: datetime) -> None:
        self.queue, self.log, self.common, self.facts, self.now = queue, log, common, facts, now
        self.base, self.ours, self.theirs = played(log[:common]), played(queue.storage.log), played(log)
        if len(self.base) == _shared(self.base, self.ours) == _shared(self.base, self.theirs):
            self.ours = in_their_order(queue.storage.line, self.ours, self.theirs, _shared(self.ours, self.theirs))
        self.writes = queue.writes[max(common - queue.confirmed, 0) :]
        self.ruled = any(entry.correction and entry.correction.is_ruling for entry in log[common:])
        self.parting = _shared(self.ours, self.theirs)

    def silently(self, clock_changed: bool = False, refused: bool = False) -> Queue | None:
        """The merged queue, if the two sides agree. With `refused`, the server will not take the writes as they are."""
        if any(entry.setup for entry in self.log[self.common :]) and not _same(self.ours, self.base):
            return None
        for line in self._with_call_in_place(clock_changed), _agreed(self.base, self.ours, self.theirs):
            if line is not None:
                with suppress(Rejected):
                    return (None if refused else self._as_asked(line)) or self._leading_to(line)
        return self._after_amendment()

    def conflict(self, refusal: str = "") -> Conflict:
        """`refusal` is the server's, where it will not take our line for a reason that the phone does not see."""
        words = self._words(self.queue.storage.log, self.ours), self._words(self.log, self.theirs)
        conflict = Conflict(self.parting, *words, self.ruled, ["theirs", "referee"], refusal)
        if not refusal:
            with suppress(Rejected):
                self.chosen("both")
                conflict.choices.insert(0, "both")
            try:
                self.chosen("ours")
                conflict.choices.insert(0, "ours")
            except Rejected as rejection:
                conflict.why_not_ours = rejection.message
        return conflict

    def chosen(self, choice: Choice) -> Queue:
        """Their line stays in the log as undone moves, and ours as an aside."""
        if choice == "ours":
            if call := self._standing_call():
                return self._leading_to(self._with_standing_call(call))
            queue = self._leading_to(self.ours)
            if _call(self.theirs) and not _call(self.base) and not _call(self.ours):
                with suppress(Rejected):  # time is still up, unless our line has ended the game
                    queue.add(TimeUp(version=0, key="", at=self.now))
            return queue
        if choice == "both":
            added = self.ours[max(len(self.base), self.parting) :]
            if not (self.ruled and added and _shared(self.base, self.ours) == len(self.base)):
                raise Rejected("no_such_choice", "Only moves that a ruling has come between can be kept with it.")
            return self._leading_to(self.theirs + added)
        queue = self._start()
        self._set_aside(queue, [each.move for each in self.ours], choice == "referee", self.now)
        return queue

    # Lines that both sides can agree on

    def _with_call_in_place(self, clock_changed: bool) -> list[Played] | None:
        """The server's clock knew nothing of our moves, so it called time too early in the line."""
        call = _call(self.theirs[-1:])
        if not (call and call.entry.actor.kind == "clock" and _same(self.theirs[:-1], self.base)):
            return None
        if self._standing_call():
            return self._with_standing_call(call)
        if _call(self.ours) or clock_changed:
            return self.ours
        return self._with_call_at(call, self._played_before(call))

    def _played_before(self, call: Played) -> int:
        later = (place for place, each in enumerate(self.ours) if each.entry.at > call.entry.at)
        return next(later, len(self.ours))

    def _with_call_at(self, call: Played, place: int) -> list[Played]:
        play = _without_call(self.ours)
        return play if place == len(play) and self.queue.storage.line.finished else [*play[:place], call, *play[place:]]

    def _standing_call(self) -> Played | None:
        """Their call of time, if this phone's holder may not take it back."""
        call = _call(self.theirs)
        return call if call and Queue(self.log, self.facts, timedelta()).session.why_call_stands(call.step) else None

    def _with_standing_call(self, call: Played) -> list[Played]:
        """The clock's call falls where time ran out. Any other stays in its place, or as near as an undo leaves it."""
        if call.entry.actor.kind != "clock":
            return self._with_call_at(call, _shared(_without_call(self.ours), self.theirs))
        own, place = _call(self.ours), self._played_before(call)
        if own and self.ours.index(own) <= place:
            return self.ours
        return self._with_call_at(call, place)

    def _after_amendment(self) -> Queue | None:
        """An earlier move was corrected there, and the moves that we have added come out as they did."""
        added = self.ours[len(self.base) :]
        in_place = [each.step.id for each in self.theirs] == [each.step.id for each in self.base]
        if in_place and added and _shared(self.base, self.ours) == len(self.base) > _shared(self.base, self.theirs):
            with suppress(Rejected):
                queue = self._leading_to(self.theirs + added)
                outcomes = [step.events for step in queue.storage.line.steps[len(self.base) :]]
                return queue if outcomes == [each.step.events for each in added] else None
        return None

    # Writes that lead to a line

    def _start(self) -> Queue:
        """The server's log, with any line that we have set aside and not yet sent."""
        queue = Queue(self.log, self.facts, self.queue.server_ahead)
        for write in self.writes:
            if isinstance(write, SetAside):
                before = line_of(self.queue.storage.log[: write.version]).moves()[: write.aside.after]
                self._set_aside(queue, before + write.aside.moves, write.aside.for_referee, write.at)
        return queue

    def _set_aside(self, queue: Queue, moves: list[Move], for_referee: bool, at: datetime | None) -> None:
        after = _shared_moves(moves, [each.move for each in self.theirs])
        aside = Aside(after, moves[after:], for_referee)
        if all(entry.aside != aside for entry in self.log[self.common :]):
            queue.add(SetAside(aside, version=0, key="", at=at))

    def _as_asked(self, line: list[Played]) -> Queue | None:
        """Our writes as they were made, undos and corrections included, if they still lead to `line`."""
        queue = self._start()
        with suppress(Rejected):
            if _shared(line, self.theirs) < len(self.theirs) == len(self.base) + 1 and self.writes:
                queue.add(Undo(len(self.base), version=0, key="", at=self.writes[0].at))
            for write in self.writes:
                if not isinstance(write, SetAside):
                    queue.add(write)
            return queue if not queue.lifted and queue.storage.line.moves() == [each.move for each in line] else None
        return None

    def _leading_to(self, line: list[Played]) -> Queue:
        queue, moves = self._start(), [each.move for each in line]
        # The first undo leaves a call of time standing.
        while (kept := _shared_moves(moves, queue.storage.line.moves())) < len(queue.storage.line.steps):
            queue.set_time(self.now)
            if rejection := queue.session.why_undo_refused(kept):
                raise rejection
            at = line[kept].entry.at - self.queue.server_ahead if kept < len(line) else self.now
            queue.add(Undo(kept, version=0, key="", at=at))
        for record in self._records(line[kept:]):
            queue.add(record)
        if queue.lifted:
            raise late.too_late()
        return queue

    def _records(self, line: list[Played]) -> Iterator[AnyWrite]:
        """Grouped and dated as they were entered, so that undo and the pace stay as they were."""
        for entry, group in groupby(line, lambda each: each.entry):
            at = entry.at - self.queue.server_ahead
            if entry.actor.kind == "clock":
                yield TimeUp(version=0, key="", at=at)
                continue
            ids = [*self.facts.ids, *SEAT_IDS[len(self.facts.ids) :]]  # a ruling may have unseated someone
            moves = [move_of(each.step.events, ids) for each in group]
            for first in range(0, len(moves), MOST_MOVES):
                yield Record(moves[first : first + MOST_MOVES], version=0, key="", at=at)

    def _words(self, log: list[Entry], line: list[Played]) -> list[str]:
        facts, steps = self.facts if log is self.log else self.queue.facts, [each.step for each in line]
        table = Line(line_of(log).setup, steps).table(self.parting)
        return [move.sentence for move in narrate(table, steps[self.parting :], facts.names, facts.kaps.names)]


def _shared_moves(one: Sequence[Move], other: Sequence[Move]) -> int:
    differing = (place for place, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differing, min(len(one), len(other)))


def _shared(one: Sequence[Played], other: Sequence[Played]) -> int:
    """How many moves two lines start with alike."""
    return _shared_moves([each.move for each in one], [each.move for each in other])


def _same(one: Sequence[Played], other: Sequence[Played]) -> bool:
    return len(one) == len(other) == _shared(one, other)


def _call(line: Sequence[Played]) -> Played | None:
    return next((each for each in line if each.step.calls_time), None)


def _without_call(line: Sequence[Played]) -> list[Played]:
    return [each for each in line if not each.step.calls_time]


def _agreed(base: list[Played], ours: list[Played], theirs: list[Played]) -> list[Played] | None:
    """The longer line, if it starts with the shorter and brings back nothing that the other side has undone.

    Two phones need not have heard the call of time at the same move. The server's place for it stands.
    """
    if _same(theirs, base) or _same(ours, base):
        return theirs if _same(ours, base) else ours
    our_call, their_call = _call(ours), _call(theirs)
    if _call(base) and bool(our_call) != bool(their_call):
        return None
    base_play, our_play, their_play = map(_without_call, (base, ours, theirs))
    shared, we_kept, they_kept = (
        _shared(our_play, their_play),
        _shared(base_play, our_play),
        _shared(base_play, their_play),
    )
    if not ((shared == len(their_play) and they_kept >= we_kept) or (shared == len(our_play) and we_kept >= they_kept)):
        return None
    added = our_play[shared:]
    if our_call and not their_call and (our_call.entry.actor.kind != "clock" or shared == len(their_play)):
        added.insert(max(ours.index(our_call) - shared, 0), our_call)
    return theirs + added
