"""One version of a game as a list of moves that can be edited, and then decided again."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, Self

from games.engine.corrections import edits as e
from games.engine.corrections.changes import Changes, DecidedMove, places, table_changes
from games.engine.corrections.kinds import kaps_brought_in, with_ids, with_kap
from games.engine.display.narrator import KapNames, narrate, with_names
from games.engine.log.entries import Step
from games.engine.rejections import Rejected
from games.engine.rules.decide import decide, play
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Move
from games.engine.rules.readback import move_of
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

NEW = "new-"


class KeyedMove(NamedTuple):
    key: str
    move: Move

    @property
    def step(self) -> str | None:
        return None if self.key.startswith(NEW) else self.key


def keyed(steps: list[Step], ids: list[str]) -> list[KeyedMove]:
    return [KeyedMove(step.id, move_of(step.events, ids)) for step in steps]


@dataclass(frozen=True, kw_only=True)
class Revision:
    """`steps` and `stored` are the version that it started from, and `items` its moves after the edits so far."""

    steps: list[Step]
    stored: list[KeyedMove]
    stored_table: Callable[[int], Table]  # after that many of them, from the nearest snapshot
    items: list[KeyedMove]
    ids: list[str]
    names: list[str]
    kap_names: KapNames  # given afterwards: shown on its tables, and never put into its moves
    inserted: int = 0

    @cached_property
    def kept(self) -> int:
        """How many of the first moves stand as they are stored."""
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(self.stored, self.items, strict=False)))

    @property
    def rewritten(self) -> list[tuple[str | None, Move]]:
        """The moves after those that are kept, as a plan takes them."""
        return [(item.step, item.move) for item in self.items[self.kept :]]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item.key: index for index, item in enumerate(self.items)}

    @cached_property
    def kaps(self) -> dict[str, Kap]:
        """As the moves bring them in, so without later names."""
        return {kap.id: kap for item in (*self.stored, *self.items) for kap in kaps_brought_in(item.move)}

    def index(self, key: str | None) -> int:
        """`None` is the end."""
        if key is None:
            return len(self.items)
        if key[:1] == "#" and key[1:].isdecimal() and 0 < int(key[1:]) <= len(self.stored):
            key = self.stored[int(key[1:]) - 1].key
        if key not in self.positions:
            raise Rejected("no_such_step", f"The game has no move with the step id {key!r}.")
        return self.positions[key]

    def origin(self, kap: str, before: int | None = None) -> int:
        """The index of the latest move that brings this Kap in."""
        for index, item in reversed(list(enumerate(self.items[:before]))):
            if any(each.id == kap for each in kaps_brought_in(item.move)):
                return index
        raise Rejected("unknown_kap", "No move up to that one brings this Kap into the game.")

    def edited(self, edit: e.MoveEdit) -> Self:
        match edit:
            case e.ChangeMove():
                index = self.index(edit.step)
                return self.spliced(index, index + 1, KeyedMove(self.items[index].key, edit.move))
            case e.InsertMove():
                index, number = self.index(edit.before), self.inserted + 1
                return replace(self.spliced(index, index, KeyedMove(f"{NEW}{number}", edit.move)), inserted=number)
            case e.RemoveMoves():
                gone = set(map(self.index, edit.steps))
                return replace(self, items=[item for index, item in enumerate(self.items) if index not in gone])
            case e.DropFrom():
                return self.spliced(self.index(edit.step), len(self.items))
            case e.ChangeKap():
                key, move = self.items[self.origin(edit.kap.id)]
                return self.edited(e.ChangeMove(key, with_kap(move, edit.kap)))
            case e.SwapKaps():
                return self._swapped(self.index(edit.step), edit.kap, edit.other)

    def _swapped(self, start: int, kap: str, other: str) -> Self:
        table, swapped = self.table_before(start), []
        if not {kap, other} <= table.kaps.keys():
            raise Rejected("unknown_kap", "Both Kaps have to be in the game before that move.")
        one_owner, parted = table.owners[kap] == table.owners[other], False
        for key, move in self.items[start:]:
            swapped.append(KeyedMove(key, with_ids(move, {kap: other, other: kap})))
            with suppress(Refusal):
                play(table, move)
            together = any(kap in place and other in place for _, place in places(table, self.names))
            if not one_owner or (together and (parted or swapped[-1].move != move)):
                break
            parted = not together
        return self.spliced(start, start + len(swapped), *swapped)

    def spliced(self, start: int, stop: int, *items: KeyedMove) -> Self:
        return replace(self, items=[*self.items[:start], *items, *self.items[stop:]])

    def first_table(self) -> Table:
        return self.stored_table(0)

    def table_before(self, index: int) -> Table:
        """An illegal move is passed over, so the table is what removing it would give."""
        table = self.stored_table(start) if (start := min(index, self.kept)) else self.first_table()
        table.ids = self.ids
        for item in self.items[self.kept : index]:
            with suppress(Refusal):
                play(table, item.move)
        return with_names(table, self.kap_names)

    def play_from(self, start: int = 0) -> Iterator[tuple[DecidedMove, Table]]:
        """Each move from `start` on, with the table after it. There is one table, which the next move changes."""
        table, names = self.table_before(start), self.names
        for index, (key, move) in enumerate(self.items[start:], start):
            try:
                events = self.steps[index].events if index < self.kept else decide(table, move)
            except Refusal as refusal:
                yield DecidedMove(key, index + 1, move, refusal=refusal), table
                continue
            narrated = next(narrate(table, [Step(key, events)], names, self.kap_names, index))
            on_table = table_changes(narrated, names)
            yield (
                DecidedMove(key, index + 1, move, events, narrated.sentence, narrated.sums, on_table),
                narrated.apply(),
            )

    def changes_from(self, recorded: "Revision") -> Changes:
        players = dict(zip(self.ids, self.names, strict=True))
        return Changes(recorded.kaps | self.kaps, {**recorded.kap_names, **self.kap_names}, players)

    def decided(self, start: int = 0) -> list[DecidedMove]:
        return [move for move, _ in self.play_from(start)]
