"""Finds a move by its lasting id, which a link or a dispute pins."""

import re
from typing import NamedTuple

from games.store.log import store
from games.store.log.models import Game
from games.store.projector import tables

NEARBY = 32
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
    # Only a ruling can shift a move, and seldom far, so the whole line is the last place to look.
    for reach in (0,) if game.ruled_through is None else (NEARBY, game.moves + move):
        start = min(max(move - 1 - reach, 0), game.moves)
        ids = [each.id for each in tables.stretch(game, start, move + reach)[1]]
        if step in ids:
            return Pin(start + ids.index(step) + 1, entry, True)
    return Pin(min(move - 1, game.moves), entry, False)
