"""Columns that a visitor's queries cannot reach."""

from typing import Any

from django.db import models
from django.db.models.expressions import Col

from games.leagues.readers import short_names


class HiddenFromWriter(RuntimeError):
    def __init__(self, what: object) -> None:
        super().__init__(f"{what} cannot be written while it is read as a visitor. Use `readers.as_member()`.")


class _Column(Col):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        field: Any = self.target
        if not short_names():
            return super().as_sql(compiler, connection)
        if not field.for_visitors:
            return "CAST('' AS text)", []
        return Col(self.alias, field.model._meta.get_field(field.for_visitors)).as_sql(compiler, connection)


class _ForMembers(models.Field):
    """For a visitor it is the field named `for_visitors`, or else empty, in whatever selects, filters or sorts."""

    stored_as: str

    def __init__(self, *args: Any, for_visitors: str = "", **kwargs: Any) -> None:
        self.for_visitors = for_visitors
        super().__init__(*args, **kwargs)

    def get_col(self, alias: str, output_field: Any = None) -> Col:
        return _Column(alias, self, output_field)

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        if short_names():
            raise HiddenFromWriter(self)
        return super().pre_save(model_instance, add)

    def deconstruct(self) -> Any:
        """The table is the same either way, so hiding a column takes no migration."""
        name, _, args, kwargs = super().deconstruct()
        return name, self.stored_as, args, kwargs


class MembersChar(_ForMembers, models.CharField):
    stored_as = "django.db.models.CharField"


class MembersText(_ForMembers, models.TextField):
    stored_as = "django.db.models.TextField"


class MembersEmail(_ForMembers, models.EmailField):
    stored_as = "django.db.models.EmailField"
