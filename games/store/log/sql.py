"""Quick ways to run the few queries that every move makes. Building one in the ORM costs more than running it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import Model

M = TypeVar("M", bound=Model)


def cursor(binary: bool = False) -> CursorWrapper:
    """On PostgreSQL it binds parameters on the server, as Django's does not, so that statements get prepared."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        return connection.cursor()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    psycopg: Any = connection.Database  # type: ignore[attr-defined]
    binding = psycopg.Cursor(connection.connection)
    binding.format = psycopg.pq.Format.BINARY if binary else psycopg.pq.Format.TEXT  # text sends bytes as hex
    return connection.make_debug_cursor(binding) if connection.queries_logged else connection.make_cursor(binding)


def fetch(sql: str, params: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    """For numbers, text and bytes. Other types come back as the driver gives them."""
    with cursor(binary=True) as query:
        query.execute(sql, params)
        return list(query.fetchall())


class Lookup(Generic[M]):
    """`model.objects.select_related(related).filter(field=value).first()`, compiled once. The field is unique."""

    def __init__(self, model: type[M], field: str, related: str) -> None:
        self.model, self.field, self.related = model, field, related

    @cached_property
    def _compiled(self) -> Any:
        rows = self.model._base_manager.select_related(self.related)
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        select, _ = compiler.as_sql()
        field: Any = self.model._meta.get_field(self.field)
        converters = compiler.get_converters([column for column, _, _ in compiler.select])
        return f"{select} WHERE {self.model._meta.db_table}.{field.column} = %s", field, converters

    def __call__(self, value: object) -> M | None:
        (sql, field, converters), connection = self._compiled, connections[DEFAULT_DB_ALIAS]
        with cursor() as query:
            query.execute(sql, [field.get_db_prep_value(value, connection)])
            row = list(next(iter(query.fetchall()), ()))
        if not row:
            return None
        for index, (steps, column) in converters.items():
            for convert in steps:
                row[index] = convert(row[index], column, connection)
        relation: Any = self.model._meta.get_field(self.related)
        own = len(self.model._meta.concrete_fields)
        found = self.model.from_db(DEFAULT_DB_ALIAS, (), row[:own])
        relation.set_cached_value(found, relation.related_model.from_db(DEFAULT_DB_ALIAS, (), row[own:]))
        return found
