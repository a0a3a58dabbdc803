"""A seeded bracket. The winners of tables 1 and 2 meet at the next round's table 1, and so on."""

from collections.abc import Sequence
from typing import TypeVar

P = TypeVar("P")


def first_round(players: Sequence[P]) -> list[list[P]]:
    """The top two seeds can meet only in the final, the top four only from the semi-finals. Top seeds get the byes."""
    order = [0]
    while len(order) < len(players):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return [[players[seed] for seed in order[at : at + 2] if seed < len(players)] for at in range(0, len(order), 2)]


def stage_name(tables: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(tables, f"Last {2 * tables}")
