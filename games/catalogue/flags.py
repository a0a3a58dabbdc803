"""Kaps that were played though their owner's registered tube does not hold them, for a referee to look at."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from games.catalogue.naming import later_names
from games.catalogue.picker import GameCatalogue
from games.engine.display.picker import design
from games.engine.log.line import Line
from games.engine.rules.events import BasestackSlammed, TableSet
from games.engine.rules.kaps import Kap
from games.store.log.models import Game


class Flipped(NamedTuple):
    move: int  # counted from 1
    step: str  # the move's lasting id
    seat: int
    kap: Kap


def outside_tube(game: Game, line: Line) -> list[Flipped]:
    """Includes each copy beyond the tube's count. A player who registered no tube is never flagged."""
    tubes = {seat: GameCatalogue(game).tube(seat) for seat in range(len(line.setup.players))}
    if all(tube is None for tube in tubes.values()):
        return []
    left = Counter({(seat, design(offer)): offer.left or 0 for seat, tube in tubes.items() for offer in tube or ()})
    names, flagged = later_names(game), []
    for each in _flipped(line):
        held = each.seat, design(each.kap, names.get(each.kap.id, ""))
        left[held] -= 1
        if tubes[each.seat] is not None and left[held] < 0:
            flagged.append(each)
    return flagged


def _flipped(line: Line) -> Iterator[Flipped]:
    for move, step in enumerate(line.steps, 1):
        match step.events[0]:
            case BasestackSlammed(seat=seat, flipped=kaps):
                yield from (Flipped(move, step.id, seat, kap) for kap in kaps)
            case TableSet(seats=repairs):
                yield from (Flipped(move, step.id, each.seat, kap) for each in repairs for kap in each.found)
