"""Every entry of a game in words, undone ones too."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import ClassVar

from msgspec import Struct, structs

from games.catalogue.naming import kaps_of, later_names_by_step
from games.engine.corrections.changes import Changes, DecidedMove, table_changes
from games.engine.corrections.kinds import kaps_brought_in, title_of
from games.engine.display.narrator import narrate
from games.engine.log.entries import Actor, Entry, Setup, Step, decode_entry
from games.engine.log.history import is_ruling
from games.engine.rules.events import Confronted
from games.engine.rules.readback import move_of
from games.engine.rules.table import SEAT_IDS, Table
from games.leagues.readers import short_names
from games.store.log import repository
from games.store.log.files import body_of
from games.store.log.models import Game
from games.store.service.callers import Caller
from replays.audit import asides
from replays.audit.verification import Verification, verify_game
from replays.rulings.history import TITLES
from replays.shared.actors import agreed_by, labels


class AuditedMove(Struct):
    """One move as one entry recorded it. A correction that decides it again lists it again."""

    move: int
    step: str
    words: str
    dropped_by: int | None = None
    recorded_again: bool = False


class AuditedEntry(Struct):
    """`at` and `who` are null for an entry that cannot be read. From a fault on, entries are not `verified`.

    `changes` says each value that a ruling or a correction changed, before and after.
    For an `aside` it lists the moves that were set aside.
    `at` is when the server stored it. `phone_at` is by the phone's own clock. `offline_at` is when an entry that had to
    wait for a connection was entered, by the server's clock.
    """

    number: int
    hash: str
    verified: bool
    kind: str
    at: datetime | None
    who: str | None
    title: str = ""
    reason: str = ""
    moves: list[AuditedMove] = []
    changes: list[str] = []
    phone_at: datetime | None = None
    offline_at: datetime | None = None


class AuditedLog:
    """Made in the one pass that verifies the log, which has the table before each move in hand.

    The last sound one is kept, so that turning the pages of a long game does not decide every move again.
    """

    _last: ClassVar["AuditedLog | None"] = None

    def __init__(self, game: Game) -> None:
        self.game = game
        self._decided: dict[int, list[DecidedMove]] = defaultdict(list)
        self._seated: dict[int, tuple[Setup, list[str]]] = {}  # by the set-up's identity, which is quick to look up
        self._names_by_step = later_names_by_step(game, _stored_entries(game))
        self._kap_names: dict[str, str] = {}
        last = AuditedLog._last
        sound = last.found if last and self._names_as(last) else None
        self.found: Verification = verify_game(game, self._note_move, sound=sound)
        if last and self.found.history is last.found.history:
            self._decided = last._decided
        elif not self.found.faults:
            AuditedLog._last = self

    def _names_as(self, other: "AuditedLog") -> bool:
        """Whether it is of the same game, with the same names for its players and Kaps."""
        same = (self.game.uuid, self._names_by_step) == (other.game.uuid, other._names_by_step)
        return same and all(self._names(setup) == names for setup, names in list(other._seated.values()))

    def _names(self, setup: Setup) -> list[str]:
        if id(setup) not in self._seated:
            ids = [each.player for each in setup.players]
            players = self.game.league.players.select_related("merged_into").in_bulk(ids)
            self._seated[id(setup)] = setup, [players[key].person.name if key in players else "Someone" for key in ids]
        return self._seated[id(setup)][1]

    def _note_move(self, entry: Entry, number: int, step: Step, setup: Setup, table: Table) -> None:
        for kap in kaps_of(step):  # after an undo, its id may have been another Kap's
            self._kap_names.pop(kap.id, None)
        self._kap_names |= self._names_by_step.get(step.id, {})
        names = self._names(setup)
        # A shallow copy takes the later names, since the verifier goes on with `table`.
        move = next(narrate(structs.replace(table), [step], names, self._kap_names))
        words, on_table = move.sentence, table_changes(move, names)
        decided = DecidedMove(step.id, number, move_of(step.events, SEAT_IDS), step.events, words, on_table=on_table)
        self._decided[entry.number].append(decided)

    def entries(self, caller: Caller) -> list[AuditedEntry]:
        rows, sound = self.found.rows, self.found.history.entries
        read = [*sound, *(_readable(body_of(row)) for row in rows[len(sound) :])]
        who = labels(self.game, caller, (actor for entry in read if entry for actor in (entry.actor, *_agreed(entry))))
        entries = [
            _listed(row, entry, who, index < len(sound))
            for index, (row, entry) in enumerate(zip(rows, read, strict=True))
        ]
        self._describe(entries)
        return entries

    def _describe(self, entries: list[AuditedEntry]) -> None:
        line, listed_line, set_up, result = list[DecidedMove](), list[AuditedMove](), "", ""
        changes = Changes({}, {}, {})
        for listed, entry in zip(entries, self.found.history.entries, strict=False):
            decided, before = self._decided[entry.number], (set_up, result)
            if entry.setup:
                names = self._names(entry.setup)
                changes.players = dict(zip(SEAT_IDS, names, strict=False))
                tubes = f", with tubes of {entry.setup.tube_size}" if entry.setup.tube_size else ""
                set_up = f"Set up for {', '.join(names)}{tubes}."
            result = _result(entry) or result
            listed.title = _joined(_correction(entry), set_up if entry.setup else "", _result(entry))
            if entry.correction and entry.correction.reason:
                sealed = self.found.texts.get(entry.correction.reason)
                listed.reason = sealed.text if sealed else "(for members only)" if short_names() else "(erased)"
            for each in decided:
                later = self._names_by_step.get(each.key, {})
                for kap in kaps_brought_in(each.move):
                    changes.kaps[kap.id], changes.kap_names[kap.id] = kap, later.get(kap.id, "")
            if is_ruling(entry) or listed.kind == "correction":
                listed.changes = [f"Before this ruling: {_joined(*before)}"] if entry.setup or entry.result else []
                listed.changes += _ruling_changes(changes, line[entry.after :], decided, not is_ruling(entry))
            if (aside := entry.aside) and not self.found.faults:  # it is read from what is stored
                listed.title, words = asides.title(aside), asides.in_words(self.game, entry)
                listed.changes = [f"Move {number}: {each}" for number, each in enumerate(words, aside.after + 1)]
            for dropped in listed_line[entry.after :]:
                dropped.dropped_by = entry.number
            listed.moves = [AuditedMove(each.number, each.key, each.words) for each in decided]
            line[entry.after :], listed_line[entry.after :] = decided, listed.moves
        standing = {each.key for each in line}
        for move in (move for listed in entries for move in listed.moves if move.dropped_by):
            move.recorded_again = move.step in standing


def _ruling_changes(
    changes: Changes, dropped: list[DecidedMove], decided: list[DecidedMove], outcomes: bool
) -> Iterator[str]:
    """A ruling's `outcomes` are on the page that compares its versions, and a correction has no such page."""
    was = {each.key: each for each in dropped}
    for new in decided:
        old = was.pop(new.key, None)
        inserted = [] if old else [f"{title_of(new.move)} is inserted."]
        yield from (f"Move {new.number}: {each}" for each in inserted + changes.between(old, new))
        if outcomes and old and _winners(old) and _winners(old) != _winners(new):
            yield f"Move {new.number} turns out differently: {new.words}"
    for old in was.values():
        removed = [f"{title_of(old.move)} is removed.", *changes.between(old, None)]
        yield from (f"Move {old.number}, as it was: {each}" for each in removed)


def _winners(move: DecidedMove) -> list[str | None]:
    return [event.winner for event in move.events if isinstance(event, Confronted)]


def _listed(row: repository.Row, entry: Entry | None, who: dict[Actor, str], verified: bool) -> AuditedEntry:
    kind = "start" if row.number == 1 else "move"
    if entry and entry.correction:
        kind = "ruling" if is_ruling(entry) else entry.correction.kind
        kind = "correction" if kind == "correct" else kind
    if not entry:
        return AuditedEntry(row.number, row.hash, verified, kind, None, None)
    by = agreed_by(_agreed(entry), who) or who[entry.actor]
    listed = AuditedEntry(row.number, row.hash, verified, "aside" if entry.aside else kind, entry.at, by)
    listed.phone_at, listed.offline_at = entry.phone_at, None if entry.waited is None else entry.entered_at
    return listed


def _agreed(entry: Entry) -> list[Actor]:
    return [each.by for each in (entry.correction and entry.correction.agreed) or ()]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _stored_entries(game: Game) -> Iterator[Entry]:
    """A generator, so that the log is read twice only for a game that has later names."""
    yield from filter(None, (_readable(body_of(row)) for row in repository.rows(game)))


def _readable(body: bytes) -> Entry | None:
    try:
        return decode_entry(body)
    except (ValueError, RecursionError):
        return None


def _correction(entry: Entry) -> str:
    if not (correction := entry.correction):
        return ""
    if correction.kind == "undo":
        return f"Went back to {f'move {entry.after}' if entry.after else 'the start'}."
    if correction.kind == "redo":
        return "Brought back what was undone."
    if correction.kind == "correct":
        return f"Corrected from move {entry.after + 1}."
    title = TITLES[correction.kind]
    return f"{title} (entry {correction.overturns})." if correction.overturns else f"{title}."


def _result(entry: Entry) -> str:
    places = [f"rank {each.rank}{'' if each.circle is None else f' with {each.circle}'}" for each in entry.result or ()]
    return f"Result, in that order: {', '.join(places)}." if places else ""
