"""Entering a game: moves, the moves that follow by themselves, undo and redo, and the screen that shows them.

It is the same code whether the game is in the database, at the practice table or in a browser's memory.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from games.engine.corrections.correcting import Corrector
from games.engine.corrections.edits import MoveEdit
from games.engine.display.narrator import narrate, with_names
from games.engine.display.picker import KapSource, KnownKaps
from games.engine.display.previews import Preview, preview
from games.engine.display.prompts import Prompt, forced, prompt
from games.engine.display.scene import faces, named_kaps, scene
from games.engine.log.entries import Aside, Correction, Entry, Step, first_entry_of
from games.engine.messages import (
    Answer,
    AnyAsk,
    AnyWrite,
    Correct,
    Earlier,
    Inspect,
    Look,
    MoveLine,
    MoveLines,
    Pick,
    Picker,
    Record,
    Redo,
    Screen,
    SetAside,
    TimeUp,
    Try,
    TryCorrection,
    Undo,
)
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.decide import play
from games.engine.rules.moves import CallTime, Move, Override
from games.engine.rules.readback import move_of
from games.engine.rules.record import MAX_MOVES
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table
from games.engine.storage import MovePlan, Outcome, Storage

MAX_AT_ONCE = 64
RECENT_MOVES = 12
EARLIER_MOVES = 50
MOST_NEWS = 6
TIME_STANDS = "time_stands"


class _Narration(NamedTuple):
    """Some moves in words, the Kaps that last moved, and the table after them."""

    lines: list[MoveLine]
    changed: list[str]
    table: Table

    @property
    def sentences(self) -> list[str]:
        return [line.text for line in self.lines]


class EntrySession:
    """A write names the `version` that its sender last saw, and a `key` by which a retry is known."""

    def __init__(self, storage: Storage, kaps: KapSource | None = None) -> None:
        self.storage, self.kaps = storage, kaps or KnownKaps()

    @cached_property
    def names(self) -> list[str]:
        return self.storage.names()

    def answer(self, ask: AnyAsk) -> Answer:
        """The entry page's one way in."""
        match ask:
            case Try():
                return self.preview(ask.move)
            case Pick():
                return Picker(self.kaps.offers(self.storage.table(), ask.seat))
            case Earlier():
                stop = max(min(ask.before - 1, self.storage.state().moves), 0)
                return MoveLines(self._narrated(max(stop - EARLIER_MOVES, 0), stop).lines)
            case Inspect():
                return self.corrector().choices(ask.kap, ask.move)
            case TryCorrection():
                return self.corrector().preview(ask.edits, ask.move)
            case Record():
                return self._enter(ask)
            case Look():
                pass
            case _:
                self.write(ask)
        return self.look(ask.version)

    # Writing

    def write(self, ask: AnyWrite) -> Outcome:
        """A phone queues these, and the server decides them again."""
        match ask:
            case Record():
                return self.record(ask.version, ask.key, ask.moves, ask.automatic)
            case Undo():
                return self.undo(ask.version, ask.key, ask.to)
            case Redo():
                return self.redo(ask.version, ask.key)
            case Correct():
                return self.correct(ask.version, ask.key, ask.edits)
            case TimeUp():
                return self.record(ask.version, ask.key, [CallTime()])
            case SetAside():
                return self.set_aside(ask.version, ask.key, ask.aside)

    def record(self, version: int, key: str | None, moves: Sequence[Move], automatic: bool = False) -> Outcome:
        """The moves make one entry, which one undo takes back. With `automatic`, so do those that need no decision."""

        def plan() -> MovePlan:
            self._require_open()
            if not 0 < len(moves) <= MAX_AT_ONCE:
                raise Rejected("too_many_moves", f"One request records from 1 to {MAX_AT_ONCE} moves.")
            if any(isinstance(move, Override) for move in moves):
                self.storage.require_referee()
                raise Rejected("reason_needed", "That move is a ruling, so it needs a reason.")
            played = self._with_automatic(moves) if automatic else moves
            return MovePlan(self.storage.state().moves, [(None, move) for move in played])

        return self.storage.append(version, key, moves, plan, past_clock=True)

    def undo(self, version: int, key: str | None = None, to: int | None = None) -> Outcome:
        """Goes back to the table after `to` moves, or to before the latest request's moves.

        Time that has been called stays called, unless the call is all that is undone.
        """

        def plan() -> MovePlan:
            after = self._before_latest() if to is None else to
            if rejection := self.why_undo_refused(after):
                raise rejection
            undone = self.storage.stretch(after, MAX_MOVES)[1] if self.storage.table().time_called else []
            if len(undone) == 1 and undone[0].calls_time and (rejection := self.why_call_stands(undone[0])):
                raise rejection
            kept = [(step.id, CallTime()) for step in undone if step.calls_time and len(undone) > 1]
            return MovePlan(after, kept, Correction("undo"))

        return self.storage.append(version, key, ("undo", to), plan)

    def redo(self, version: int, key: str | None = None) -> Outcome:
        def plan() -> MovePlan:
            self._require_open()
            if not self.storage.state().undone:
                raise Rejected("nothing_to_redo", "There is no undone move to bring back.")
            undo = self._latest_undo()
            if rejection := self._why_redo_refused(undo):
                raise rejection
            table, steps = self.storage.stretch(undo.after, MAX_MOVES, undo.number - 1)
            return MovePlan(
                undo.after, [(step.id, move_of(step.events, table.ids)) for step in steps], Correction("redo")
            )

        return self.storage.append(version, key, "redo", plan)

    def correct(self, version: int, key: str | None, edits: Sequence[MoveEdit]) -> Outcome:
        """Edits recorded moves, as far back as an undo could go. An illegal move anywhere refuses all of it."""
        return self.storage.append(version, key, ("correct", edits), lambda: self.corrector().plan(edits))

    def corrector(self) -> Corrector:
        self._require_open()
        return Corrector(self.storage, self.kaps, self.why_undo_refused, self.why_call_stands)

    def set_aside(self, version: int, key: str | None, aside: Aside) -> Outcome:
        """It changes nothing, so even a void or signed game takes it."""

        def plan() -> MovePlan:
            moves = self.storage.state().moves
            if aside.after > moves or aside.after + len(aside.moves) > MAX_MOVES or self.storage.state().result_only:
                raise Rejected("bad_aside", "That line of moves does not part from this game.")
            return MovePlan(moves, aside=aside)

        return self.storage.append(version, key, aside, plan)

    def why_undo_refused(self, after: int) -> Rejected | None:
        state = self.storage.state()
        if not 0 <= after < state.moves:
            return Rejected("nothing_to_undo", "There is no such move to undo.")
        if state.void or after < state.ruled_through:
            return NotAllowed("ruling_needed", "A referee has ruled on this, so only another ruling can change it.")
        if state.own_game and (table := self.storage.table()).finished:
            if self._latest_change().actor != self.storage.actor:
                return NotAllowed("agreement_needed", "Someone else ended this game. Ask for a change on My night.")
            if not table.time_called and self.storage.time_is_up():
                return NotAllowed(
                    "agreement_needed", "Time is up, so the game stays over. Ask for a change on My night."
                )
        return self.storage.why_undo_refused(after)

    def why_call_stands(self, call: Step) -> Rejected | None:
        """A player may take back only their own call of time, and only until the game's clock runs out."""
        if not self.storage.state().own_game:
            return None
        if self._first_entry(call).actor == self.storage.actor and not self.storage.time_is_up():
            return None
        return NotAllowed(TIME_STANDS, "Time has been called. To play on past this round, ask the referee.")

    def clocks_call(self) -> Entry | None:
        """The entry in which the clock called time, if that is the latest move."""
        entry = self._first_entry(call) if (call := self._last_if_call()) else None
        return entry if entry and entry.actor.kind == "clock" else None

    def _why_redo_refused(self, undo: Entry) -> Rejected | None:
        """A call of time that the undo kept goes back to its old place, which is an undo of its own."""
        return self.why_undo_refused(undo.after) if undo.steps else None

    def _first_entry(self, step: Step) -> Entry:
        return self.storage.entries(first_entry_of(step), first_entry_of(step))[0]

    def _latest_change(self) -> Entry:
        """Whoever has only set a line aside since did not end the game."""
        numbers = range(self.storage.state().version, 0, -1)
        return next(entry for number in numbers for entry in self.storage.entries(number, number) if not entry.aside)

    def automatic_moves(self, table: Table) -> Iterator[Move]:
        """Each is played on `table` before the next is asked for."""
        while move := forced(table):
            yield move

    def _with_automatic(self, moves: Sequence[Move]) -> list[Move]:
        table, played = self.storage.table().copy(), list(moves)
        with suppress(Refusal):  # the storage decides them again, and words the refusal
            for move in moves:
                play(table, move)
            for move in self.automatic_moves(table):
                played.append(move)
                play(table, move)
        return played

    def _why_closed(self) -> Rejected | None:
        state = self.storage.state()
        if state.void:
            return Rejected("game_void", "A referee has voided this game.")
        if state.result_only:
            return Rejected("result_only", "Only this game’s result was entered, so it has no moves to score.")
        if state.archived:
            return NotAllowed("league_archived", "This league is archived, so its games cannot change.")
        return None

    def _require_open(self) -> None:
        if rejection := self._why_closed():
            raise rejection

    def _before_latest(self) -> int:
        """Where a plain undo goes back to. It passes over a call of time, unless this scorekeeper has just made it."""
        moves = self.storage.state().moves
        if call := self._last_if_call():
            entry = self._first_entry(call)
            moves -= entry.actor != self.storage.actor or entry.after != moves - 1 or bool(self.why_call_stands(call))
        return self._start_of_request(moves)

    def _last_if_call(self) -> Step | None:
        if not self.storage.table().time_called:
            return None
        moves = self.storage.state().moves
        _, [last] = self.storage.stretch(moves - 1, moves)
        return last if last.calls_time else None

    def _start_of_request(self, move: int) -> int:
        """How many moves came before the request that recorded move number `move`."""
        if move < 1:
            return -1
        _, [step] = self.storage.stretch(move - 1, move)
        start = max(move - 1 - int(step.id.partition(".")[2] or 0), 0)
        # A correction may have taken some of that request's moves out, or put others between them.
        steps = self.storage.stretch(start, move)[1] if start < move - 1 else [step]
        return move - sum(1 for _ in takewhile(lambda each: first_entry_of(each) == first_entry_of(step), steps[::-1]))

    def _latest_undo(self) -> Entry:
        """The latest one that no redo has cancelled."""
        redone, last = 0, self.storage.state().version
        while True:
            for entry in reversed(self.storage.entries(max(last - 32, 1), last)):
                assert entry.correction
                redone += 1 if entry.correction.kind == "redo" else -1
                if redone < 0:
                    return entry
                last -= 1

    # Showing

    def look(self, since: int) -> Screen:
        """The screen, with news of what has happened since version `since`."""
        moves = self.storage.state().moves
        recent = self._narrated(max(moves - RECENT_MOVES, 0), moves)
        return self._screen(recent, self._news(since) or recent.sentences[-1:])

    def preview(self, move: Move) -> Preview:
        if rejection := self._why_closed():
            raise Rejected("game_closed", rejection.message)
        return preview(self.named_table(), self.names, move)

    def prompt(self, table: Table) -> Prompt | None:
        return None if self._why_closed() else prompt(table, self.names)

    def named_table(self) -> Table:
        """The latest table, with the names that its Kaps were given later. It must not be changed."""
        table = self.storage.table()
        return with_names(table, self.kaps.later_names(table))

    def _enter(self, ask: Record) -> Screen:
        """Narrates only the new moves, as this runs at every tap."""
        start, before = self.storage.state().moves, self.storage.table().copy()
        outcome = self.record(ask.version, ask.key, ask.moves, automatic=True)
        if outcome.repeated or outcome.version > ask.version + 1:  # a retry, or the clock called time just before
            return self.look(ask.version)
        [entry] = self.storage.entries(outcome.version, outcome.version)
        new = self._narration(before, entry.steps, start)
        return self._screen(new, new.sentences)

    def _screen(self, narration: _Narration, news: list[str]) -> Screen:
        state, table, closed = self.storage.state(), narration.table, self._why_closed()
        may_undo = not closed and not self.why_undo_refused(state.moves - 1)
        call = self._last_if_call() if may_undo else None
        may_redo = not closed and state.undone > 0
        return Screen(
            state.version,
            state.moves,
            list(table.ids),
            scene(table, self.names),
            self.prompt(table),
            narration.lines,
            news,
            narration.changed,
            undo=not self.why_undo_refused(self._before_latest()) if call else may_undo,
            undo_call=bool(call and not self.why_call_stands(call)),
            back=(max(state.ruled_through, state.protected), state.moves - (2 if call else 1)) if may_undo else None,
            redo=may_redo and not (table.time_called and self._why_redo_refused(self._latest_undo())),
            closed=closed.message if closed else "",
        )

    def _narrated(self, start: int, stop: int, version: int | None = None) -> _Narration:
        return self._narration(*self.storage.stretch(start, stop, version), start)

    def _narration(self, table: Table, steps: list[Step], start: int) -> _Narration:
        lines, changed = [], list[str]()
        for move in narrate(table, steps, self.names, self.kaps.later_names(self.storage.table()), start):
            text, after = move.sentence, move.apply()
            kaps = faces(after, (kap for kap in named_kaps(move.events) if kap in after.kaps))
            lines.append(MoveLine(move.number, text, kaps))
            changed = move.changed or changed
        return _Narration(lines, changed, table)

    def _news(self, since: int) -> list[str]:
        """The entries after version `since`, in words, going back no further than a ruling."""
        version, since = self.storage.state().version, max(since, 1)
        if since >= version:
            return []
        first = max(since, version - MOST_NEWS) + 1
        news: list[str] = []
        for entry in reversed(self.storage.entries(first, version)):
            if entry.setup or (entry.correction and entry.correction.is_ruling):
                agreed = entry.correction and entry.correction.kind == "agreed"
                return ["The players have agreed a change." if agreed else "A referee has made a ruling.", *news]
            news.insert(0, self._in_words(entry))
        return news if first == since + 1 else ["…", *news]

    def _in_words(self, entry: Entry) -> str:
        if entry.correction and entry.correction.kind == "correct":
            corrected = self._narrated(entry.after, entry.after + 1, entry.number).sentences
            return " ".join([f"Corrected from move {entry.after + 1}.", *corrected])
        if entry.aside:
            return f"A phone’s other moves were {'sent to the referee' if entry.aside.for_referee else 'set aside'}."
        if entry.correction and entry.correction.kind == "undo":
            table, steps = self.storage.stretch(entry.after, entry.after + MOST_NEWS, entry.number - 1)
            undone = self._narration(table, [step for step in steps if step not in entry.steps], entry.after).sentences
            rest = " And all that followed." * (len(undone) > 2) + " Time is still called." * bool(entry.steps)
            return f"Undone: {undone[0]}{rest}"
        words = " ".join(self._narrated(entry.after, entry.after + len(entry.steps), entry.number).sentences)
        return f"Redone: {words}" if entry.correction else words
