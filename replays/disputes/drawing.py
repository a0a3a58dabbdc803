"""One move on the drawn table, as the pages of disputes and rulings show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import to_builtins

from games.catalogue.naming import later_names
from games.engine.display.narrator import KapNames, narrate
from games.engine.display.scene import changed_kaps, scene
from games.engine.log.entries import Step
from games.engine.rules.events import BasestackSlammed, Event, TableSet
from games.engine.rules.narration import Arithmetic
from games.engine.rules.table import Table
from games.store.log.models import Game
from games.store.projector import reading, tables


@dataclass
class DrawnMove:
    words: str
    sums: Arithmetic | None
    table: Table
    after: bool
    drawing: dict[str, Any]


def drawing(table: Table, names: Sequence[str], events: Sequence[Event] = ()) -> dict[str, Any]:
    """For `json_script`, and then disputes/drawings.js."""
    return {"scene": to_builtins(scene(table, names)), "changed": changed_kaps(events)}


def draw_move(table: Table, step: Step, names: Sequence[str], kap_names: KapNames) -> DrawnMove:
    """It draws the table before the move, unless the move's Kaps are there only afterwards. `table` is used up."""
    if not step.events:  # an illegal move of a draft
        return DrawnMove("", None, table, False, drawing(table, names))
    move = next(narrate(table, [step], names, kap_names))
    words, sums = move.sentence, move.sums
    if after := isinstance(move.events[0], BasestackSlammed | TableSet):
        move.apply()
    return DrawnMove(words, sums, table, after, drawing(table, names, move.events))


def draw_stored_move(game: Game, number: int, version: int) -> tuple[str, DrawnMove, list[str]]:
    """The step id of a version's move, that move, and the names of whoever was seated then."""
    names = [player.person.name for player in reading.players_in(tables.setup_of(game, version))]
    table, [step] = tables.stretch(game, number - 1, number, version)
    return step.id, draw_move(table, step, names, later_names(game, version=version)), names
