"""Every entry of a game in words, undone ones too."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec import structs

from games.catalogue.naming import kaps_of, later_names_by_step
from games.engine.display.narrator import narrate
from games.engine.log.entries import Entry, Setup, Step, decode_entry
from games.engine.log.history import is_ruling
from games.engine.rules.kaps import Kap
from games.engine.rules.readback import move_of
from games.engine.rules.table import SEAT_IDS, Table
from games.store.log import store
from games.store.log.models import Game
from games.store.log.stored import body_of
from replays.audit.examine import Examination, examine
from replays.rulings.changes import Changes, replacing
from replays.rulings.history import TITLES
from replays.rulings.kinds import title_of


@dataclass
class Told:
    """One move as one entry recorded it. A correction that decides it again tells it again."""

    move: int
    step: str
    words: str
    dropped_by: int | None = None
    recorded_again: bool = False


@dataclass
class Listed:
    """`entry` is None where the stored bytes cannot be read."""

    number: int
    hash: str
    entry: Entry | None
    verified: bool
    title: str = ""
    reason: str = ""
    moves: list[Told] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        if not self.entry or not self.entry.correction:
            return "start" if self.number == 1 else "move"
        return "ruling" if self.entry.correction.is_ruling else self.entry.correction.kind


class Trail:
    """Made in the one pass that verifies the log, which has the table before each move in hand.

    Only the moves of entries that are `worded` get their sentences, as a page shows few of a long log's.
    """

    def __init__(self, game: Game, worded: Callable[[Entry], object] = lambda entry: True) -> None:
        self.game, self._worded = game, worded
        self._told: dict[int, list[Told]] = defaultdict(list)
        self._setup: Setup | None = None
        self._names: list[str] = []
        self._named_by = later_names_by_step(game, _stored_entries(game))
        self._kaps: dict[str, Kap] = {}
        self._kap_names: dict[str, str] = {}
        self._wording = Changes(self._kaps, self._kap_names, {})
        self._latest: dict[str, tuple[Step, list[str]]] = {}  # each move as last recorded, and what it did on the table
        self._changes: dict[int, list[str]] = defaultdict(list)
        self.found: Examination = examine(game, self._tell)
        self._mark_dropped()

    def names_in(self, setup: Setup) -> list[str]:
        players = self.game.league.players.select_related("merged_into").in_bulk(each.player for each in setup.players)
        return [players[each.player].person.name if each.player in players else "Someone" for each in setup.players]

    def _tell(self, entry: Entry, move: int, step: Step, setup: Setup, table: Table) -> None:
        if setup is not self._setup:
            self._setup, self._names = setup, self.names_in(setup)
            self._wording.players = dict(zip(SEAT_IDS, self._names, strict=False))
        names, changes = self._names, self._wording
        for kap in kaps_of(step):
            self._kaps[kap.id] = kap
            self._kap_names.pop(kap.id, None)
        self._kap_names |= self._named_by.get(step.id, {})
        on_table, words = changes.on_table(table, step, names), ""
        if self._worded(entry):
            # On a shallow copy, since the verifier goes on with `table`.
            words = next(narrate(structs.replace(table), [step], names, self._kap_names)).sentence
            if is_ruling(entry):
                self._changes[entry.number] += [f"Move {move}: {line}" for line in self._ruled(step, on_table)]
        self._latest[step.id] = step, on_table
        self._told[entry.number].append(Told(move, step.id, words))

    def _ruled(self, step: Step, on_table: list[str]) -> list[str]:
        new, changes = move_of(step.events, SEAT_IDS), self._wording
        if step.id not in self._latest:
            added = on_table or [f"{changes.described(kap)} is added." for kap in kaps_of(step)]
            return [f"{title_of(new)} is inserted.", *added]
        earlier, was_on_table = self._latest[step.id]
        old = move_of(earlier.events, SEAT_IDS)
        return changes.between(old, new) + replacing(was_on_table, on_table) if old != new else []

    def _removed(self, told: Told) -> list[str]:
        step, on_table = self._latest[told.step]
        lines = [f"{title_of(move_of(step.events, SEAT_IDS))} is removed.", *replacing(on_table, [])]
        return [f"Move {told.move}, as it was: {line}" for line in lines]

    def _mark_dropped(self) -> None:
        line: list[Told] = []
        for entry in self.found.history.entries:
            for told in line[entry.after :]:
                told.dropped_by = entry.number
            if is_ruling(entry):
                kept = {step.id for step in entry.steps}
                self._changes[entry.number] += [
                    each for told in line[entry.after :] if told.step not in kept for each in self._removed(told)
                ]
            line[entry.after :] = self._told[entry.number]
        standing = {told.step for told in line}
        for moves in self._told.values():
            for told in moves:
                told.recorded_again = bool(told.dropped_by) and told.step in standing

    def listed(self) -> list[Listed]:
        sound = self.found.history.entries
        listed = [self._described(entry, row.hash) for entry, row in zip(sound, self.found.rows, strict=False)]
        rest = self.found.rows[len(sound) :]
        return listed + [Listed(row.number, row.hash, _readable(body_of(row)), verified=False) for row in rest]

    def _described(self, entry: Entry, entry_hash: str) -> Listed:
        listed = Listed(
            entry.number, entry_hash, entry, True, moves=self._told[entry.number], changes=self._changes[entry.number]
        )
        if not entry.correction and not entry.setup:
            return listed
        if entry.correction and entry.correction.reason:
            sealed = self.found.texts.get(entry.correction.reason)
            listed.reason = sealed.text if sealed else "(erased)"
        listed.title = " ".join(filter(None, (_correction(entry), self._set_up(entry), _result(entry))))
        if entry.correction and (entry.setup or entry.result):
            earlier = self.found.history.entries[entry.number - 2 :: -1]
            setup, result = (
                next(each for each in earlier if each.setup),
                next((each for each in earlier if each.result), None),
            )
            was = filter(None, (entry.setup and self._set_up(setup), result and _result(result)))
            listed.changes = [f"Before this ruling: {' '.join(was)}", *listed.changes]
        return listed

    def _set_up(self, entry: Entry) -> str:
        if not entry.setup:
            return ""
        tubes = f", with tubes of {entry.setup.tube_size}" if entry.setup.tube_size else ""
        return f"Set up for {', '.join(self.names_in(entry.setup))}{tubes}."


def _stored_entries(game: Game) -> Iterator[Entry]:
    yield from filter(None, (_readable(body_of(row)) for row in store.rows(game)))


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
    title = TITLES[correction.kind]
    return f"{title} (entry {correction.overturns})." if correction.overturns else f"{title}."


def _result(entry: Entry) -> str:
    places = [f"rank {each.rank}{'' if each.circle is None else f' with {each.circle}'}" for each in entry.result or ()]
    return f"Result, in that order: {', '.join(places)}." if places else ""
