"""Finds a move by its lasting id, which a link or a dispute pins."""

import re
from typing import NamedTuple

from games.log import store
from games.log.models import Game
from games.projector import tables

_STEP = re.compile(r"([1-9][0-9]{0,8})(\.[0-9]{1,6})?")


class Pin(NamedTuple):
    """`move` is where the move is or, if it no longer `stands`, the last move before where it was."""

    move: int
    entry: int
    stands: bool


def find_step(game: Game, step: str) -> Pin | None:
    if not (parts := _STEP.fullmatch(step)) or (entry := int(parts[1])) > game.version:
        return None
    written = [
        move
        for change in store.changes(game, entry, entry)
        for move, each in enumerate(change.steps, change.after + 1)
        if each.id == step
    ]
    if not written:
        return None
    move = written[0]
    if move <= game.moves and tables.stretch(game, move - 1, move)[1][0].id == step:
        return Pin(move, entry, True)
    # Only a ruling can shift a move, and only then is the whole line read.
    ids = [] if game.ruled_through is None else [each.id for each in tables.line(game).steps]
    return Pin(ids.index(step) + 1, entry, True) if step in ids else Pin(min(move - 1, game.moves), entry, False)
