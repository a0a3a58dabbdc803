"""Follows a log entry by entry, and checks that each is one that the product could have written."""

import re
from collections.abc import Callable
from datetime import datetime

import msgspec

from games.engine.log.entries import (
    LOG_FORMAT,
    Correction,
    Entry,
    Placed,
    Setup,
    Step,
    decode_entry,
    encode_entry,
    hash_of,
    step_id,
)
from games.engine.log.errors import VerificationFailed
from games.engine.log.line import Line, folded, new_table
from games.engine.rules.decide import decide
from games.engine.rules.evolve import fold
from games.engine.rules.moves import EndTurn, Move, Override, Slam
from games.engine.rules.options import FIRST_OPTIONS, VERSIONS, Options, TubeSize
from games.engine.rules.readback import move_of
from games.engine.rules.record import MAX_MOVES
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

MAX_ENTRIES = 4 * MAX_MOVES
CHECKPOINT_EVERY = 32

# Called for each sound move, undone ones too, with its entry, its number, the set-up and the table before it.
Watcher = Callable[[Entry, int, Step, Setup, Table], None]

_encode_move, _decode_move = msgspec.json.Encoder().encode, msgspec.json.Decoder(Move).decode
_PLAIN = (Slam, EndTurn)  # most moves: they have only a seat and whole Kaps, whose limits an entry has too
_DIGEST = re.compile("[0-9a-f]{64}")
_SEATS = ["the first player", "the second player", "the third player", "the fourth player"]


def is_ruling(entry: Entry) -> bool:
    return bool(entry.correction and entry.correction.is_ruling)


def is_referees(entry: Entry) -> bool:
    """A ruling other than one that the players agreed among themselves."""
    return bool(entry.correction and entry.correction.is_ruling and entry.correction.kind != "agreed")


def cited_seals(entry: Entry) -> list[str]:
    if not (entry.setup or entry.correction):
        return []
    seated = entry.setup.players if entry.setup else []
    cited = [digest for each in seated for digest in (each.name, each.id)]
    cited.append(entry.setup.sealed_origin if entry.setup else None)
    cited.append(entry.correction.reason if entry.correction else None)
    return [digest for digest in cited if digest is not None]


class History:
    """Going back costs a checkpoint and a short fold, however long the game has grown. They are made on demand."""

    line: Line
    _table: Table

    def __init__(self, watch: Watcher | None = None) -> None:
        self._watch = watch
        self.entries: list[Entry] = []
        self.hashes: list[str] = []
        self._checkpoints: list[Table] = []
        self._undone: list[tuple[int, list[Step]]] = []
        self._stands: dict[str, bool] = {}  # every step id so far, and whether it is in the line now
        self._ruled_through = 0
        self._refereed = False

    def add(self, body: bytes, claimed_hash: str) -> Entry:
        try:
            if hash_of(body) != claimed_hash:
                raise ValueError(_mismatch(body, claimed_hash))
            entry = _decoded(body)
            self._check_place(entry)
            if self._is_play(entry):
                self._play(entry, entry.steps[0])
            else:
                self._check_kind(entry)
                self._apply(entry)
        except ValueError as error:
            raise VerificationFailed(str(error), len(self.entries) + 1) from None
        self.entries.append(entry)
        self.hashes.append(claimed_hash)
        return entry

    def _check_place(self, entry: Entry) -> None:
        entries = self.entries
        if len(entries) >= MAX_ENTRIES:
            raise ValueError(f"a log holds {MAX_ENTRIES:,} entries at most")
        if entry.number != len(entries) + 1:
            raise ValueError(f"entry {entry.number} stands in its place")
        if entries and entry.game.int != entries[0].game.int:
            raise ValueError("it belongs to another game")
        if entry.previous != (self.hashes[-1] if entries else None):
            raise ValueError("it does not follow the entry before it")
        _check_time(entry.at)

    def _is_play(self, entry: Entry) -> bool:
        """One more move, and nothing else. Nearly every entry is, and it has only that move to be checked."""
        return (
            entry.number > 1
            and not (entry.setup or entry.correction or entry.aside)
            and entry.result is None
            and entry.void is None
            and entry.after == len(self.line.steps) < MAX_MOVES
            and len(entry.steps) == 1
            and entry.steps[0].id == str(entry.number)
            and not (self.line.void or self.line.result)
        )

    def _play(self, entry: Entry, step: Step) -> None:
        self.line.steps.append(step)
        self._undone.clear()
        self._stands[step.id] = True
        self._replay(entry, entry.after + 1, step)

    def _check_kind(self, entry: Entry) -> None:
        for digest in cited_seals(entry):
            _require(_DIGEST.fullmatch(digest), "it cites a sealed text by something other than its hash")
        if not self.entries:
            _require(entry.setup and not entry.steps, "a log starts with its set-up")
            _require(not entry.correction and entry.void is None, "a log cannot start with a correction")
            return
        moves, correction = len(self.line.steps), entry.correction
        _require(0 <= entry.after <= moves, "it keeps {} moves of {}", entry.after, moves)
        if entry.aside:
            others = (entry.after, entry.steps, entry.setup, entry.result, entry.void, correction)
            _require(others == (moves, [], None, None, None, None), "it sets a line aside, and changes the game too")
            _require(entry.aside.after <= moves, "the line that it sets aside does not part from the game")
            return
        if correction and (correction.kind == "agreed" or correction.agreed is not None):
            self._check_agreed(entry, correction)
        if correction and correction.is_ruling:
            _require(correction.overturns is None or self._is_ruling(correction.overturns), "it overturns no ruling")
            unchanged = (entry.after, entry.steps, entry.setup, entry.result, entry.void) == (
                moves,
                [],
                None,
                None,
                None,
            )
            _require(unchanged or correction.kind != "stand", "it claims to let the game stand, and changes it")
            return
        _require((entry.setup, entry.result, entry.void) == (None, None, None), "only a ruling can make that change")
        _require(not self.line.void, "only a ruling can change a void game")
        if not correction:
            _require(entry.after == moves, "it drops moves without being a correction")
            _require(entry.steps, "it records nothing")
            fresh = [step_id(entry.number, index) for index in range(len(entry.steps))]
            _require([step.id for step in entry.steps] == fresh, "its moves are wrongly numbered")
        elif correction.kind == "undo":
            undone = self.line.steps[entry.after :]
            _require(len(entry.steps) < len(undone), "an undo takes moves back, and adds none")
            kept_call = all(step.calls_time and step in undone for step in entry.steps)
            _require(kept_call, "an undo takes moves back, and adds none but their call of time")
            _require(entry.after >= self._ruled_through, "it undoes a ruling")
        elif correction.kind == "correct":
            _require(entry.after < moves, "it is a correction, and keeps every move")
            _require(entry.after >= self._ruled_through, "it corrects what a referee has ruled on")
        else:
            _require(self._undone[-1:] == [(entry.after, entry.steps)], "it redoes what was not undone")

    def _check_agreed(self, entry: Entry, correction: Correction) -> None:
        _require(correction.kind == "agreed", "only an agreed correction says who agreed")
        agreed, seated = correction.agreed or [], [each.player for each in self.line.setup.players]
        _require(sorted(each.player for each in agreed) == sorted(seated), "not every player of the game agreed to it")
        actors = {each.by for each in agreed if each.by.id and each.by.kind in ("account", "pass")}
        _require(len(actors) == len(seated) and entry.actor in actors, "its players did not each agree in person")
        _require((entry.setup, entry.void, correction.overturns) == (None, None, None), "only a referee can do that")
        _require(not self._refereed, "players cannot agree to change a game that a referee has ruled on")

    def _is_ruling(self, number: int) -> bool:
        return 0 < number <= len(self.entries) and is_ruling(self.entries[number - 1])

    def _apply(self, entry: Entry) -> None:
        if entry.setup:
            _check_setup(entry.setup)
            _require(entry.after == 0, "a new set-up keeps no moves")
        if not self.entries:
            assert entry.setup
            self.line = Line(entry.setup)
        _require(not entry.setup or entry.setup.rules == self.line.setup.rules, "it changes the game's rules version")
        ruling = is_ruling(entry)
        dropped = self.line.steps[entry.after :]
        if dropped or entry.setup:
            self._go_back(entry, dropped)
        self.line.extend(entry)
        self._check_result()
        _require(len(self.line.steps) <= MAX_MOVES, "a game holds {:,} moves at most", MAX_MOVES)
        for number, step in enumerate(entry.steps, entry.after + 1):
            self._check_id(step, entry)
            self._replay(entry, number, step)
        if ruling:
            self._ruled_through = len(self.line.steps)
            self._refereed |= is_referees(entry)
        if not entry.correction or entry.correction.kind not in ("undo", "redo"):
            self._undone.clear()
        elif entry.correction.kind == "undo":
            self._undone.append((entry.after, dropped))
        else:
            self._undone.pop()

    def _go_back(self, entry: Entry, dropped: list[Step]) -> None:
        for step in dropped:
            self._stands[step.id] = False
        if entry.setup:
            self._table = new_table(entry.setup)
            self._checkpoints = [self._table.copy()]
            return
        latest, steps, checkpoints = entry.after // CHECKPOINT_EVERY, self.line.steps, self._checkpoints
        del checkpoints[latest + 1 :]
        for moves in range(len(checkpoints) * CHECKPOINT_EVERY, entry.after + 1, CHECKPOINT_EVERY):
            checkpoints.append(folded(checkpoints[-1].copy(), steps[moves - CHECKPOINT_EVERY : moves]))
        self._table = folded(checkpoints[latest].copy(), steps[latest * CHECKPOINT_EVERY : entry.after])

    def _check_result(self) -> None:
        line = self.line
        if line.setup.tube_size is not None:
            _require(line.result is None, "a game with moves takes its result from them")
        else:
            _require(not line.steps, "a game of which only the result is known has no moves")
            _check_ranking(line.result or [], len(line.setup.players))

    def _check_id(self, step: Step, entry: Entry) -> None:
        first, dot, index = step.id.partition(".")
        new = first == str(entry.number) and (not dot or (index.isascii() and index.isdigit() and len(index) < 7))
        _require(new or step.id in self._stands, "one of its moves has an id that no entry gave")
        _require(not self._stands.get(step.id), "two moves have the id {}", step.id)
        self._stands[step.id] = True

    def _replay(self, entry: Entry, number: int, step: Step) -> None:
        try:
            move = move_of(step.events, self._table.ids)
            if type(move) not in _PLAIN:
                move = _decode_move(_encode_move(move))  # so that it is held to the limits of a record
        except (IndexError, ValueError):
            raise ValueError(f"move {number} is not a well-formed move") from None
        if type(move) not in _PLAIN and isinstance(move, Override):
            _require(is_referees(entry), "move {} can be made only by a ruling", number)
        try:
            events = decide(self._table, move)
        except Refusal as refusal:
            raise ValueError(f"move {number} is illegal: {refusal.message(_SEATS)}") from None
        if events != step.events:
            raise ValueError(f"the outcome recorded for move {number} is not what the rules give")
        if self._watch:
            self._watch(entry, number, step, self.line.setup, self._table)
        fold(self._table, events)


def _decoded(body: bytes) -> Entry:
    try:
        return decode_entry(body)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not a well-formed entry ({error})") from None


def _mismatch(body: bytes, claimed_hash: str) -> str:
    """A line that a JSON tool has laid out afresh fails too, but should not be taken for a forgery."""
    try:
        usual = encode_entry(_decoded(body))
    except ValueError:
        usual = body
    advice = "A hash covers the exact bytes, so verify the file as it was exported"
    if hash_of(usual) == claimed_hash:
        return f"another program has reformatted it. {advice}"
    reformatted = f", perhaps only because another program has reformatted it. {advice}"
    return f"its content does not match its hash{reformatted if usual != body else ''}"


def _require(holds: object, reason: str, *values: object) -> None:
    if not holds:
        raise ValueError(reason.format(*values) if values else reason)


def _check_time(time: datetime) -> None:
    # A record's years, 1900 to 2999, may spill over by a day in UTC.
    if not (time.tzinfo and 1899 <= time.year <= 3000):
        raise ValueError(f"{time.isoformat()} is not a plausible time with a zone")


def _check_setup(setup: Setup) -> None:
    _require(setup.format == LOG_FORMAT, f"it is in log format {setup.format}, which this program does not know")
    _require(setup.rules in VERSIONS, f"it uses rules version {setup.rules}, which this program does not know")
    _check_time(setup.played_at)
    _require(2 <= len(setup.players) <= 4, "a game has from two to four players")
    _require(len({seated.player for seated in setup.players}) == len(setup.players), "it seats one player twice")
    _require(len(setup.origin or "") <= 64 and "\0" not in (setup.origin or ""), "its origin is not a digest")
    _require(set(setup.options) >= FIRST_OPTIONS, "it does not state the rulebook's options")
    try:
        msgspec.convert((setup.options, setup.tube_size), tuple[Options, TubeSize | None])
    except msgspec.ValidationError as error:
        raise ValueError(f"its options or tube size are not the rulebook's ({error})") from None


def _check_ranking(result: list[Placed], players: int) -> None:
    """Circles need not follow ranks: a player who concedes ranks last with any number of Kaps."""
    ranks = [placed.rank for placed in result]
    _require(len(result) == players, "its result does not have one line for each player")
    _require(all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks), f"{ranks} is not a ranking")
    _require(all(0 <= (placed.circle or 0) < 2**31 for placed in result), "its result has an impossible score")
