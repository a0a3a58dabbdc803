"""Writes and removes a draw's fixtures as plain rows.

The largest round robin has 16,256. Making a model of each would hold SQLite's write lock for seconds.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count, filterfalse
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from games.seasons.models import Fixture, FixtureSeat, Round, TableCode

_FIXTURE = 'INSERT INTO seasons_fixture (id, round_id, "table", waiting) VALUES (%s, %s, %s, %s)'
_SEAT = """INSERT INTO seasons_fixtureseat (fixture_id, round_id, entrant_id, position, absent)
    VALUES (%s, %s, %s, %s, FALSE)"""


class Drawn(NamedTuple):
    id: str
    round: int  # its number
    table: int
    entrants: list[int]


def drawn_in(rounds: QuerySet[Round]) -> list[Drawn]:
    seated = defaultdict[str, list[int]](list)
    seats = FixtureSeat.objects.filter(round__in=rounds)
    for fixture, entrant in seats.values_list(Cast("fixture", TextField()), "entrant"):
        seated[fixture].append(entrant)
    fixtures = Fixture.objects.filter(round__in=rounds).order_by()
    rows = fixtures.values_list(Cast("id", TextField()), "round__number", "table")
    return [Drawn(id, round, table, seated[id]) for id, round, table in rows]


def store(rounds: Sequence[Round], plan: Sequence[Sequence[Sequence[int]]], old: Sequence[Drawn] = ()) -> None:
    """`plan` has each round's tables of entrants. A fixture of `old` that is in it keeps its table and its codes.

    A whole draw is numbered in order, so that the same players always get the same tables.
    """
    before = {(each.round, frozenset(each.entrants)): each for each in old}
    fixtures, seats, turned = [], [], []
    for each, tables in zip(rounds, plan, strict=True):
        kept = {}
        for at, table in enumerate(tables, 1):
            fixture = before.get(key := (each.number, frozenset(table)))
            if fixture and (rounds[0].number > 1 or fixture.table == at):
                kept[at] = before.pop(key).table
                turned += [fixture.id] if fixture.entrants != list(table) else []
        numbers = filterfalse(set(kept.values()).__contains__, count(1))
        for table in (table for at, table in enumerate(tables, 1) if at not in kept):
            fixtures.append((id := uuid4().hex, each.pk, next(numbers), not table))
            seats += [(id, each.pk, entrant, position) for position, entrant in enumerate(table)]
    _remove([fixture.id for fixture in before.values()])
    FixtureSeat.objects.filter(fixture__in=turned).update(position=1 - F("position"))
    with connection.cursor() as cursor:
        cursor.executemany(_FIXTURE, fixtures)
        cursor.executemany(_SEAT, seats)


def remove_rounds(rounds: QuerySet[Round]) -> None:
    _remove(list(Fixture.objects.filter(round__in=rounds).order_by().values_list(Cast("id", TextField()), flat=True)))
    rounds.delete()


def _remove(fixtures: Collection[str]) -> None:
    TableCode.objects.filter(fixture__in=[UUID(id) for id in fixtures]).delete()
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM seasons_fixtureseat WHERE fixture_id = %s", [(id,) for id in fixtures])
        cursor.executemany("DELETE FROM seasons_fixture WHERE id = %s", [(id,) for id in fixtures])
