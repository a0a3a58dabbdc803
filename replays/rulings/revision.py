"""A stored game's revision, with what only a ruling may change."""

from dataclasses import dataclass, field
from functools import cached_property, partial

from games.catalogue.naming import later_names
from games.engine.corrections.revision import Revision, keyed
from games.engine.log.entries import Placed, Setup
from games.engine.log.line import Line, new_table
from games.engine.rules.table import Table
from games.leagues.models import Player
from games.store.log.models import Game, Seal
from games.store.projector import projection, reading, rebuild, tables


@dataclass(frozen=True, kw_only=True)
class GameRevision(Revision):
    """`line` is the stored version that it started from, whatever has been edited since."""

    line: Line
    setup: Setup
    players: list[Player]
    result: list[Placed] | None
    void: bool
    seals: list[Seal] = field(default_factory=list)
    names: list[str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", [player.person.name for player in self.players])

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
        return 0 if self.set_up_anew else super().kept

    def first_table(self) -> Table:
        return new_table(self.setup)


def revision_of(game: Game, version: int | None = None) -> GameRevision:
    line = tables.line(game, version)
    ids = projection.player_ids(line.setup, rebuild.sealed_texts(game))
    items = keyed(line.steps, ids)
    return GameRevision(
        steps=line.steps,
        stored=items,
        stored_table=partial(tables.table_at, game, version=version or game.version),
        items=items,
        ids=ids,
        kap_names=later_names(game, version=version),
        line=line,
        setup=line.setup,
        players=reading.players_in(line.setup),
        result=line.result,
        void=line.void,
    )
