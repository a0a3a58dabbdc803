"""One version of a game as a list of moves that can be edited, and then decided again."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple

from games.catalogue.naming import later_names
from games.engine.display.narrator import narrate, with_names
from games.engine.log.entries import Placed, Setup, Step
from games.engine.log.line import Line, new_table
from games.engine.rejections import Rejected
from games.engine.rules.decide import decide, play
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Move
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table
from games.leagues.models import Player
from games.store.log.models import Game, Seal
from games.store.projector import projection, reading, rebuild, tables
from replays.rulings.changes import Changes, DecidedMove, table_changes
from replays.rulings.kinds import kaps_brought_in

NEW = "new-"


class KeyedMove(NamedTuple):
    key: str
    move: Move

    @property
    def step(self) -> str | None:
        return None if self.key.startswith(NEW) else self.key


@dataclass(frozen=True)
class Revision:
    """`line` is the stored version that it started from, whatever has been edited since."""

    line: Line
    stored: list[KeyedMove]
    stored_table: Callable[[int], Table]  # after that many of them, from the nearest snapshot
    items: list[KeyedMove]
    setup: Setup
    ids: list[str]
    players: list[Player]
    result: list[Placed] | None
    void: bool
    kap_names: dict[str, str]  # given afterwards: shown on its tables, and never put into its moves
    seals: list[Seal] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [player.person.name for player in self.players]

    @property
    def set_up_anew(self) -> bool:
        return self.setup != self.line.setup

    @property
    def ranked_by_score(self) -> bool:
        """Whether it is a bare result whose ranks follow from its scores."""
        scores = [each.circle for each in self.result or () if each.circle is not None]
        ranks = [1 + sum(other > score for other in scores) for score in scores]
        return bool(self.result) and ranks == [each.rank for each in self.result or ()]

    @cached_property
    def kept(self) -> int:
        """How many of the first moves stand as they are stored."""
        pairs = () if self.set_up_anew else zip(self.stored, self.items, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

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
        if key not in self.positions:
            raise Rejected("no_such_step", f"The game has no move with the step id {key!r}.")
        return self.positions[key]

    def spliced(self, start: int, stop: int, *items: KeyedMove) -> "Revision":
        return replace(self, items=[*self.items[:start], *items, *self.items[stop:]])

    def table_before(self, index: int) -> Table:
        """An illegal move is passed over, so the table is what removing it would give."""
        table = self.stored_table(start) if (start := min(index, self.kept)) else new_table(self.setup)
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
                events = self.line.steps[index].events if index < self.kept else decide(table, move)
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
        return Changes(recorded.kaps | self.kaps, recorded.kap_names | self.kap_names, players)

    def decided(self, start: int = 0) -> list[DecidedMove]:
        return [move for move, _ in self.play_from(start)]


def revision_of(game: Game, version: int | None = None) -> Revision:
    line = tables.line(game, version)
    ids = projection.player_ids(line.setup, rebuild.sealed_texts(game))
    items = [KeyedMove(step.id, move) for step, move in zip(line.steps, line.moves(ids), strict=True)]
    table_at, players = partial(tables.table_at, game, version=version or game.version), reading.players_in(line.setup)
    kap_names = later_names(game, version=version)
    return Revision(line, items, table_at, items, line.setup, ids, players, line.result, line.void, kap_names)
