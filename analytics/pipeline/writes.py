"""Writes that are planned in full before their transaction begins, so that it holds nobody up."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, TypeVar
from uuid import uuid4

from django.conf import settings
from django.core.files import locks
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from analytics.models import StatsState
from games.store.log import sql

T = TypeVar("T")

PARAMETERS_AT_ONCE = 4000
LOCKS = 16


class Overtaken(Exception):
    """The state that a write was planned from has changed. Nothing was written."""


@contextmanager
def in_turn(league: int) -> Iterator[None]:
    """One machine's processes plan and write a league's batches in turn, so that they seldom overtake one another."""
    (folder := settings.DATA_DIR / "locks").mkdir(exist_ok=True)
    with (folder / f"statistics-{league % LOCKS}").open("wb") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def halving(items: Sequence[T], most: int) -> Iterator[Sequence[T]]:
    """Chunks whose sizes are powers of two, for statements with a row of parameters for each item.

    A connection keeps its latest statements compiled, with the values last bound to them. If their lengths varied
    freely, a long rebuild would fill that cache with large ones.
    """
    while items:
        size = 1 << min(len(items), most).bit_length() - 1
        yield items[:size]
        items = items[size:]


def marks(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


class Writes:
    """Few, long statements: with SQLite each one lets go of the GIL, which another thread may be slow to give back."""

    def __init__(self, state: StatsState) -> None:
        self.state = state
        self._statements: list[tuple[str, Sequence[Any]]] = []

    def run(self, statement: str, params: Sequence[Any]) -> None:
        self._statements.append((statement, params))

    def put(self, model: type[Model], rows: Sequence[Sequence[Any]]) -> None:
        """Inserts or replaces rows, given as the database takes them and in the order of the model's fields."""
        meta, quote = model._meta, connection.ops.quote_name
        columns = [quote(field.column) for field in meta.concrete_fields if field.column]
        key = [quote(field.column or "") for field in meta.pk_fields]
        update = ", ".join(f"{column} = excluded.{column}" for column in columns if column not in key)
        for some in halving(rows, PARAMETERS_AT_ONCE // len(columns)):
            values = ", ".join([marks(len(columns))] * len(some))
            self.run(
                f"INSERT INTO {meta.db_table} ({', '.join(columns)}) VALUES {values} "
                f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {update}",
                [value for row in some for value in row],
            )

    def put_values(self, model: type[Model], rows: Iterable[Sequence[Any]]) -> None:
        """Likewise, but given as the model's attributes would hold them."""
        fields = model._meta.concrete_fields
        database = connections[DEFAULT_DB_ALIAS]  # `connection` would look it up again for each value
        pairs = (zip(fields, row, strict=True) for row in rows)
        self.put(model, [[field.get_db_prep_save(value, database) for field, value in row] for row in pairs])

    def put_objects(self, model: type[Model], objects: Sequence[Model]) -> None:
        self.put_values(model, map(attrgetter(*(field.attname for field in model._meta.concrete_fields)), objects))

    def drop_games(self, model: type[Model], games: Sequence[int]) -> None:
        if games:
            self.run(f"DELETE FROM {model._meta.db_table} WHERE game_id IN {marks(len(games))}", games)

    def commit(self, **changes: object) -> None:
        """Also makes these changes to the state."""
        unchanged = StatsState.objects.filter(pk=self.state.pk, revision=self.state.revision)
        with transaction.atomic(savepoint=False), sql.cursor() as cursor:
            if locked := unchanged.update(revision=self.state.revision + 1, edition=uuid4().hex, **changes):
                for statement, params in self._statements:
                    cursor.execute(statement, params)
        if not locked:
            raise Overtaken
